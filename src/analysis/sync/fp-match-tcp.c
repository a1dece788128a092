/* A message is a segment whose header is the same at both ends, and whose bytes were sent once and
 * received once. Segments that were repeated, merged or split make no message, but their sequence
 * numbers still tell who sent them. */
#include "sync/fp-matcher.h"

#include <glib/gi18n.h>

/* A jump back by more than a window is a new connection on the same ports or socket. */
#define MAX_WINDOW (1 << 25)
#define CONNECTION_GAP (G_GINT64_CONSTANT (1) << 33)

/* The first send of some bytes. Positions are sequence numbers that never wrap. */
typedef struct
{
  gint64 start;
  gint64 end;
  gint64 repeated_until; /* the end of what was sent again from within it */
  guint32 packet;
} Segment;

/* What one host sent on one flow. */
typedef struct
{
  FP_COLUMN (Segment) segments; /* in order of position */
  guint32 syn;                  /* the sequence number of the last SYN */
  guint32 written_plus_one;     /* the last packet that a thread sent */
  gsize n_acknowledged;         /* segments */
  gint64 heard;                 /* the position that its receiver is at */
} Stream;

typedef struct
{
  /* Of a send: the packet with which a thread began it, and its segment. Each may be FP_NONE. */
  guint32 origin;
  guint32 segment;
  gboolean is_repeated;
  FpPacketRef partner; /* the message's other end. Its host is FP_NONE where there is none */
} Note;

typedef struct
{
  Stream *streams; /* by the capture's flows */
  Note *notes;     /* by its packets. Only those that were added are set */
} Host;

typedef struct
{
  FpMatching *matching;
  FpPacketRefs packets;
  Host *hosts;
  FpPacketRef
      *writers; /* by shared flow: a packet that a thread sent on it, if the host is not FP_NONE */
  guint64 n_messages;
  guint64 n_exchanges;
  guint64 n_retransmissions;
  guint64 n_duplicates;
} Tcp;

static const FpPacket *
get_packet (const Tcp *tcp, FpPacketRef ref)
{
  return fp_matching_get_packet (tcp->matching, ref);
}

static Note *
get_note (const Tcp *tcp, FpPacketRef ref)
{
  return &tcp->hosts[ref.host].notes[ref.packet];
}

static Stream *
get_stream (const Tcp *tcp, FpPacketRef ref)
{
  return &tcp->hosts[ref.host].streams[get_packet (tcp, ref)->flow];
}

/* The sequence numbers that it takes up, as far as the trace tells. */
static gint64
get_extent (const FpPacket *packet)
{
  return packet->length == FP_NONE ? 0
                                   : (gint64)packet->length + !!(packet->flags & FP_TCP_SYN)
                                         + !!(packet->flags & FP_TCP_FIN);
}

static gint64
unwrap (guint32 sequence, gint64 near)
{
  return near + (gint32)(sequence - (guint32)near);
}

/* The first that ends after `position`. */
static gsize
find_segment (const Stream *stream, gint64 position)
{
  gsize first = 0;

  for (gsize end = stream->segments.len; first < end;)
    {
      const gsize middle = first + (end - first) / 2;

      if (stream->segments.data[middle].end <= position)
        first = middle + 1;
      else
        end = middle;
    }
  return first;
}

static gpointer
start (FpMatching *matching)
{
  const FpSyncDraft *draft = matching->draft;
  Tcp *tcp = g_new0 (Tcp, 1);

  tcp->matching = matching;
  tcp->hosts = g_new (Host, draft->sync->hosts.len);
  for (gsize i = 0; i < draft->sync->hosts.len; i++)
    tcp->hosts[i] = (Host){ g_new0 (Stream, draft->captures[i]->network.flows.len) };
  tcp->writers = g_new (FpPacketRef, matching->flows.len);
  for (gsize i = 0; i < matching->flows.len; i++)
    tcp->writers[i].host = FP_NONE;
  return tcp;
}

/* Data that leaves in an interrupt was queued by the thread that last wrote, and a handshake goes
 * on for the thread that began it. Any other acknowledgement is the kernel's own. */
static guint32
find_origin (Tcp *tcp, FpPacketRef ref)
{
  const FpPacket *packet = get_packet (tcp, ref);
  Stream *stream = get_stream (tcp, ref);

  if (packet->thread != FP_NONE)
    {
      stream->written_plus_one = ref.packet + 1;
      tcp->writers[fp_matching_get_flow_id (tcp->matching, ref)] = ref;
      return ref.packet;
    }

  const guint32 written = stream->written_plus_one - 1;
  return written != FP_NONE
                 && (get_extent (packet) > 0
                     || get_packet (tcp, (FpPacketRef){ ref.host, written })->flags & FP_TCP_SYN)
             ? written
             : FP_NONE;
}

static void
add_segment (Tcp *tcp, FpPacketRef ref)
{
  const FpPacket *packet = get_packet (tcp, ref);
  Stream *stream = get_stream (tcp, ref);
  Note *note = get_note (tcp, ref);
  const gint64 highest = stream->segments.len > 0 ? FP_COLUMN_LAST (stream->segments).end : 0;
  gint64 position = unwrap (packet->sequence, highest);

  if (stream->segments.len == 0 || position < highest - MAX_WINDOW
      || (packet->flags & FP_TCP_SYN && packet->sequence != stream->syn))
    position += CONNECTION_GAP;
  if (packet->flags & FP_TCP_SYN)
    stream->syn = packet->sequence;

  const gint64 end = position + get_extent (packet);
  if (position < highest)
    {
      Segment *first = &stream->segments.data[find_segment (stream, position)];

      first->repeated_until = MAX (first->repeated_until, end);
      note->is_repeated = TRUE;
      tcp->n_retransmissions++;
      if (end <= highest)
        return;
    }
  note->segment = stream->segments.len;
  FP_COLUMN_APPEND (stream->segments, (Segment){ MAX (position, highest), end, 0, ref.packet });
}

static void
add (gpointer state, FpPacketRef ref)
{
  Tcp *tcp = state;
  const FpPacket *packet = get_packet (tcp, ref);
  Host *host = &tcp->hosts[ref.host];

  if (host->notes == NULL)
    host->notes = g_new (Note, tcp->matching->draft->captures[ref.host]->network.packets.len);
  FP_COLUMN_APPEND (tcp->packets, ref);
  host->notes[ref.packet]
      = (Note){ packet->is_sent ? find_origin (tcp, ref) : FP_NONE, FP_NONE, FALSE, { FP_NONE } };
  if (packet->is_sent && fp_matching_get_flow (tcp->matching, ref)->ends != FP_ENDS_UNKNOWN
      && (packet->length == FP_NONE || get_extent (packet) > 0))
    add_segment (tcp, ref);
}

/* Of bytes that left twice, nobody knows which copy arrived. */
static void
mark_originals (const Host *host, gsize n_streams)
{
  for (gsize index = 0; index < n_streams; index++)
    {
      const Stream *stream = &host->streams[index];
      gint64 repeated_until = 0;

      for (gsize i = 0; i < stream->segments.len; i++)
        {
          const Segment *segment = &stream->segments.data[i];

          repeated_until = MAX (repeated_until, segment->repeated_until);
          host->notes[segment->packet].is_repeated |= repeated_until > segment->start;
        }
    }
}

static FpPacketKey
get_key (const FpMatching *matching, FpPacketRef ref)
{
  const FpPacket *packet = fp_matching_get_packet (matching, ref);
  const guint64 flow = fp_matching_get_flow (matching, ref)->ends == FP_ENDS_ADDRESSES
                           ? fp_matching_get_flow_id (matching, ref)
                           : FP_NONE;

  return (FpPacketKey){ { flow << 8 | packet->flags,
                          (guint64)packet->sequence << 32 | packet->acknowledgement,
                          (guint64)packet->length << 32 | packet->tag } };
}

static void
deliver (Tcp *tcp, FpPacketRef send, FpPacketRef reception)
{
  const guint32 origin = get_note (tcp, send)->origin;

  if (origin != FP_NONE)
    fp_matching_add_delivery (tcp->matching, (FpPacketRef){ send.host, origin }, reception);
}

static void
add_message (Tcp *tcp, FpPacketRef send, FpPacketRef reception)
{
  if (get_note (tcp, send)->is_repeated)
    return;
  fp_matching_add_message (tcp->matching, send, reception);
  tcp->n_messages++;
  get_note (tcp, send)->partner = reception;
  if (get_note (tcp, reception)->partner.host == FP_NONE)
    get_note (tcp, reception)->partner = send;
}

static gboolean
has_neighbour (const FpPacketRef *group, gsize n, gsize i, int step)
{
  return (step < 0 ? i > 0 : i + 1 < n) && group[step < 0 ? i - 1 : i + 1].host == group[i].host;
}

/* The one send that no reception on its host precedes. NULL if there is not just one. */
static const FpPacketRef *
find_source (const Tcp *tcp, const FpPacketRef *group, gsize n)
{
  const FpPacketRef *source = NULL;

  for (gsize i = 0; i < n; i++)
    if (get_packet (tcp, group[i])->is_sent && !has_neighbour (group, n, i, -1))
      {
        if (source != NULL)
          return NULL;
        source = &group[i];
      }
  return source;
}

/* Whether some host sent or received it twice. */
static gboolean
has_duplicates (const Tcp *tcp, const FpPacketRef *group, gsize n)
{
  for (gsize i = 1; i < n; i++)
    if (has_neighbour (group, n, i, -1)
        && (has_neighbour (group, n, i, 1)
            || get_packet (tcp, group[i])->is_sent == get_packet (tcp, group[i - 1])->is_sent))
      return TRUE;
  return FALSE;
}

/* One segment, as its sender, its receiver and any traced router between them saw it. */
static void
take_group (const FpPacketRef *group, gsize n, gpointer user_data)
{
  Tcp *tcp = user_data;
  const FpPacketRef *source = find_source (tcp, group, n);
  const gboolean is_duplicated = has_duplicates (tcp, group, n);
  const FpPacketRef *sink = NULL;

  tcp->n_duplicates += is_duplicated;
  for (gsize i = 0; source != NULL && i < n; i++)
    if (!get_packet (tcp, group[i])->is_sent)
      {
        if (get_packet (tcp, group[i])->length == FP_NONE
            || get_extent (get_packet (tcp, group[i])) == 0)
          deliver (tcp, *source, group[i]);
        if (!is_duplicated)
          add_message (tcp, *source, group[i]);
        if (!has_neighbour (group, n, i, 1))
          sink = &group[i];
      }
  for (gsize i = 0; sink != NULL && !is_duplicated && i < n; i++)
    if (get_packet (tcp, group[i])->is_sent && &group[i] != source && group[i].host != sink->host)
      add_message (tcp, group[i], *sink);
}

/* A reception is complete with its last byte, so it comes from the first send of that byte. */
static void
trace_bytes (Tcp *tcp, FpPacketRef reception)
{
  const FpPacket *packet = get_packet (tcp, reception);
  const FpPacketRef writer = tcp->writers[fp_matching_get_flow_id (tcp->matching, reception)];
  const FpPacketRef partner = get_note (tcp, reception)->partner;

  if (writer.host == FP_NONE || get_extent (packet) == 0)
    return;

  Stream *stream = get_stream (tcp, writer);
  if (stream->segments.len == 0
      || fp_matching_get_flow (tcp->matching, reception)->ends != FP_ENDS_ADDRESSES)
    {
      if (partner.host != FP_NONE)
        deliver (tcp, partner, reception);
      return;
    }

  const gint64 last = unwrap (packet->sequence, MAX (stream->heard, stream->segments.data[0].start))
                      + get_extent (packet) - 1;
  const gboolean is_matched
      = partner.host == writer.host && get_note (tcp, partner)->segment != FP_NONE;
  const gsize found = is_matched ? get_note (tcp, partner)->segment : find_segment (stream, last);
  if (is_matched || (found < stream->segments.len && stream->segments.data[found].start <= last))
    {
      stream->heard = stream->segments.data[found].start;
      deliver (tcp, (FpPacketRef){ writer.host, stream->segments.data[found].packet }, reception);
    }
}

/* An acknowledgement retires every segment before it, and makes an exchange with the last. */
static void
acknowledge (Tcp *tcp, FpPacketRef reception)
{
  const FpPacket *packet = get_packet (tcp, reception);
  const guint32 reverse = fp_matching_get_flow (tcp->matching, reception)->reverse;
  const FpPacketRef reply = get_note (tcp, reception)->partner;
  FpPacketRef data = { FP_NONE };

  if (reverse == FP_NONE || !(packet->flags & FP_TCP_ACK))
    return;
  for (Stream *stream = &tcp->hosts[reception.host].streams[reverse];
       stream->n_acknowledged < stream->segments.len; stream->n_acknowledged++)
    {
      const Segment *segment = &stream->segments.data[stream->n_acknowledged];

      if (segment->packet > reception.packet
          || unwrap (packet->acknowledgement, segment->start) <= segment->start)
        break;
      data = (FpPacketRef){ reception.host, segment->packet };
    }
  if (data.host == FP_NONE || reply.host == FP_NONE || reply.host == reception.host)
    return;

  const FpPacketRef arrival = get_note (tcp, data)->partner;
  if (arrival.host == reply.host && arrival.packet < reply.packet)
    {
      fp_matching_add_exchange (tcp->matching,
                                (const FpPacketRef[]){ data, arrival, reply, reception });
      tcp->n_exchanges++;
    }
}

/* What an earlier connection left unacknowledged stays so. */
static void
pass_send (Tcp *tcp, FpPacketRef send)
{
  const guint32 index = get_note (tcp, send)->segment;
  Stream *stream = get_stream (tcp, send);

  if (index != FP_NONE && index > 0
      && stream->segments.data[index].start - stream->segments.data[index - 1].end > MAX_WINDOW)
    stream->n_acknowledged = index;
}

static void
free_tcp (Tcp *tcp)
{
  const FpSyncDraft *draft = tcp->matching->draft;

  for (gsize i = 0; i < draft->sync->hosts.len; i++)
    {
      for (gsize j = 0; j < draft->captures[i]->network.flows.len; j++)
        FP_COLUMN_CLEAR (tcp->hosts[i].streams[j].segments);
      g_free (tcp->hosts[i].streams);
      g_free (tcp->hosts[i].notes);
    }
  FP_COLUMN_CLEAR (tcp->packets);
  g_free (tcp->hosts);
  g_free (tcp->writers);
  g_free (tcp);
}

static void
finish (gpointer state)
{
  Tcp *tcp = state;
  FpMatching *matching = tcp->matching;

  for (gsize i = 0; i < matching->draft->sync->hosts.len; i++)
    mark_originals (&tcp->hosts[i], matching->draft->captures[i]->network.flows.len);
  fp_join_packets (matching, &tcp->packets, get_key, take_group, tcp);
  for (gsize i = 0; i < tcp->packets.len; i++)
    {
      const FpPacketRef ref = tcp->packets.data[i];

      if (get_packet (tcp, ref)->is_sent)
        pass_send (tcp, ref);
      else
        {
          trace_bytes (tcp, ref);
          acknowledge (tcp, ref);
        }
    }
  fp_matching_add_count (matching, "messages", _ ("TCP segments seen at both ends"),
                         tcp->n_messages);
  fp_matching_add_count (matching, "exchanges", _ ("Segments paired with an acknowledgement"),
                         tcp->n_exchanges);
  fp_matching_add_count (matching, "retransmissions", _ ("Retransmissions left out"),
                         tcp->n_retransmissions);
  fp_matching_add_count (matching, "duplicates", _ ("Duplicated segments left out"),
                         tcp->n_duplicates);
  free_tcp (tcp);
}

const FpMatcher fp_tcp_matcher = { 1 << FP_PROTOCOL_TCP, start, add, finish };
