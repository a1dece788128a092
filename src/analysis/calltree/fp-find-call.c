#include "calltree/fp-find-call.h"

#include "timeline/fp-call-iter.h"

typedef struct
{
  const FpRecording *recording;
  const guint8 *matches; /* for each FpFunctionId */
  int direction;
  FpCallPlace from;
  /* A depth of 0 stands for none yet. */
  FpCallPlace nearest; /* beyond `from` */
  FpCallPlace first;   /* of all, in that direction */
} Search;

static gboolean
comes_before (const FpCallPlace *a, const FpCallPlace *b, int direction)
{
  const int orders[] = { FP_COMPARE (a->call.range.from, b->call.range.from),
                         FP_COMPARE (a->call.thread, b->call.thread), FP_COMPARE (a->lane, b->lane),
                         FP_COMPARE (a->step, b->step), FP_COMPARE (a->depth, b->depth) };

  for (guint i = 0; i < G_N_ELEMENTS (orders); i++)
    if (orders[i] != 0)
      return orders[i] != direction;
  return FALSE;
}

static void
consider (Search *self, const FpCallPlace *place)
{
  if (self->first.depth == 0 || comes_before (place, &self->first, self->direction))
    self->first = *place;
  if (comes_before (&self->from, place, self->direction)
      && (self->nearest.depth == 0 || comes_before (place, &self->nearest, self->direction)))
    self->nearest = *place;
}

static void
search_lane (Search *self, FpThreadId thread, guint32 index, GCancellable *cancellable)
{
  const FpThreadInfo *info = &self->recording->threads.data[thread];
  const FpHost *host = &self->recording->hosts.data[info->host];
  const FpStack *stacks = host->capture->stacks.data;
  const FpFunctionId *functions
      = fp_functions_get_by_frame (self->recording->functions, info->host);
  const FpLane *lane = &info->data->lanes.data[index];
  g_auto (FpCallIter) iter = { 0 };

  fp_call_iter_init (&iter, host->capture, lane, 0, lane->steps.len);
  for (gsize i = 0; fp_call_iter_next (&iter) && !fp_poll_cancelled (i, cancellable, NULL); i++)
    if (iter.is_start && self->matches[functions[stacks[iter.stack].frame]])
      {
        const FpTime start = fp_clock_to_reference (&host->clock, fp_call_iter_get_time (&iter));
        consider (self,
                  &(FpCallPlace){
                      { { start, start }, thread }, index, iter.step, stacks[iter.stack].depth });
      }
}

static FpTime
find_end (const FpRecording *recording, const FpCallPlace *place)
{
  const FpThreadInfo *info = &recording->threads.data[place->call.thread];
  const FpHost *host = &recording->hosts.data[info->host];
  const FpLane *lane = &info->data->lanes.data[place->lane];
  g_auto (FpCallIter) iter = { 0 };

  fp_call_iter_init (&iter, host->capture, lane, place->step + 1, lane->steps.len);
  while (fp_call_iter_next (&iter))
    if (!iter.is_start && host->capture->stacks.data[iter.stack].depth == place->depth)
      break;
  return fp_clock_to_reference (&host->clock, fp_call_iter_get_time (&iter));
}

gboolean
fp_find_call (const FpRecording *recording,
              const GArray *threads,
              const GRegex *regex,
              int direction,
              FpCallPlace *place,
              GCancellable *cancellable)
{
  const guint n_functions = fp_functions_get_count (recording->functions);
  g_autofree guint8 *matches = g_new (guint8, n_functions);
  Search search = { recording, matches, direction, *place };

  for (FpFunctionId id = 0; id < n_functions; id++)
    matches[id] = g_regex_match (regex, fp_functions_get (recording->functions, id)->name, 0, NULL);
  for (guint i = 0; i < threads->len; i++)
    {
      const FpThreadId thread = g_array_index (threads, FpThreadId, i);

      for (guint32 lane = 0; lane < recording->threads.data[thread].data->lanes.len; lane++)
        search_lane (&search, thread, lane, cancellable);
    }
  if (search.first.depth == 0 || g_cancellable_is_cancelled (cancellable))
    return FALSE;
  *place = search.nearest.depth > 0 ? search.nearest : search.first;
  place->call.range.to = find_end (recording, place);
  return TRUE;
}
