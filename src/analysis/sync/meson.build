analysis_sources += files(
  'fp-convex-hull.c',
  'fp-distributor.c',
  'fp-evaluation.c',
  'fp-match-broadcast.c',
  'fp-match-datagram.c',
  'fp-match-tcp.c',
  'fp-packet-join.c',
  'fp-reconcile.c',
  'fp-reduction.c',
  'fp-regression.c',
  'fp-round-trips.c',
  'fp-synchronize.c',
)
