#include "readers/chrome/fp-chrome-slices.h"

#include "base/fp-index.h"
#include "timeline/fp-call-iter.h"

/* How many open slices an end's name is compared with, so that a wrong name stays cheap. */
#define MAX_NAME_SEARCH 256

static int
compare_starts (gconstpointer a, gconstpointer b, gpointer unused)
{
  const FpChromeSlice *first = a;
  const FpChromeSlice *second = b;

  return FP_COMPARE (first->range.from, second->range.from);
}

static int
compare_outermost_first (gconstpointer a, gconstpointer b, gpointer unused)
{
  const int order = compare_starts (a, b, NULL);

  return order != 0 ? order
                    : FP_COMPARE (((const FpChromeSlice *)b)->range.to,
                                  ((const FpChromeSlice *)a)->range.to);
}

/* Stable, and free for the many files that are in order. */
static void
sort (FpChromeSlices *slices, GCompareDataFunc compare)
{
  for (gsize i = 1; i < slices->len; i++)
    if (compare (&slices->data[i - 1], &slices->data[i], NULL) > 0)
      {
        g_qsort_with_data (slices->data, slices->len, sizeof (FpChromeSlice), compare, NULL);
        return;
      }
}

/* Each group's open slices are a list through `outer`. An end closes the innermost of its name, or
 * failing that the innermost. Returns the slice, or FP_NONE. */
static guint32
take_open (FpIndex *innermost,
           guint32 *outer,
           const FpChromeSlice *slices,
           const FpChromeSlice *end)
{
  const guint32 top = fp_index_lookup (innermost, end->group, 0);

  if (top == FP_NONE || top == 0)
    return FP_NONE;

  guint32 inner = top;
  for (int i = 0; end->frame != FP_NONE && slices[top - 1].frame != end->frame && outer[inner] != 0
                  && i < MAX_NAME_SEARCH;
       i++, inner = outer[inner])
    if (slices[outer[inner] - 1].frame == end->frame)
      {
        const guint32 found = outer[inner];

        outer[inner] = outer[found];
        return found - 1;
      }
  fp_index_insert (innermost, end->group, 0, outer[top]);
  return top - 1;
}

static void
pair_ends (FpBuilder *builder, FpChromeSlices *slices, FpTime end, FpChromeSliceFaults *faults)
{
  /* These two count slices from 1, and 0 ends a list. */
  g_autofree guint32 *outer = g_new (guint32, slices->len + 1);
  g_auto (FpIndex) innermost = { 0 };
  gsize n_kept = 0;

  sort (slices, compare_starts);
  for (gsize i = 0; i < slices->len; i++)
    {
      FpChromeSlice slice = slices->data[i];

      if (slice.kind == FP_SLICE_END)
        {
          const guint32 open = take_open (&innermost, outer, slices->data, &slice);

          if (open == FP_NONE)
            {
              faults->stray_ends++;
              continue;
            }
          slices->data[open].range.to = slice.range.from;
          slices->data[open].args
              = fp_builder_merge_args (builder, slices->data[open].args, slice.args);
          faults->unfinished--;
          continue;
        }
      if (slice.kind != FP_SLICE_WHOLE)
        {
          slice.range.to = end;
          faults->unfinished++;
        }
      if (slice.kind == FP_SLICE_BEGIN)
        {
          const guint32 top = fp_index_lookup (&innermost, slice.group, 0);

          outer[n_kept + 1] = top != FP_NONE ? top : 0;
          fp_index_insert (&innermost, slice.group, 0, n_kept + 1);
        }
      slices->data[n_kept++] = slice;
    }
  slices->len = n_kept;
}

typedef struct
{
  FpTime end;
  FpStackId stack;
} OpenSlice;

typedef struct
{
  guint index;
  guint32 group;
  FpTime busy_until;
  FP_COLUMN (OpenSlice) open;
  GSequenceIter *place;
} Lane;

typedef struct
{
  FpBuilder *builder;
  guint32 thread;
  GPtrArray *lanes;
  GSequence *by_end; /* the lane that is free first comes first */
  FpIndex lane_by_group;
} Nesting;

static void
free_lane (gpointer data)
{
  Lane *lane = data;

  FP_COLUMN_CLEAR (lane->open);
  g_free (lane);
}

static int
compare_lanes (gconstpointer a, gconstpointer b, gpointer unused)
{
  return FP_COMPARE (((const Lane *)a)->busy_until, ((const Lane *)b)->busy_until);
}

static FpStackId
get_stack (const Lane *lane)
{
  return lane->open.len > 0 ? FP_COLUMN_LAST (lane->open).stack : FP_EMPTY_STACK;
}

static void
close_until (const Nesting *nesting, Lane *lane, FpTime time)
{
  while (lane->open.len > 0 && FP_COLUMN_LAST (lane->open).end <= time)
    {
      const FpTime end = lane->open.data[--lane->open.len].end;
      fp_builder_add_step (nesting->builder, nesting->thread, lane->index, end, get_stack (lane),
                           FP_STEP_EXIT);
    }
}

static gboolean
fits (const Nesting *nesting, Lane *lane, const FpChromeSlice *slice)
{
  close_until (nesting, lane, slice->range.from);
  return lane->open.len == 0
         || (lane->group == slice->group && slice->range.to <= FP_COLUMN_LAST (lane->open).end);
}

/* Inside its group's latest overlapping slice, or on the first lane, or on any that is free. */
static Lane *
choose_lane (Nesting *nesting, const FpChromeSlice *slice)
{
  Lane **lanes = (Lane **)nesting->lanes->pdata;
  const guint32 latest = fp_index_lookup (&nesting->lane_by_group, slice->group, 0);

  if (latest != FP_NONE && fits (nesting, lanes[latest], slice) && lanes[latest]->open.len > 0)
    return lanes[latest];
  if (nesting->lanes->len > 0)
    {
      Lane *first_free = g_sequence_get (g_sequence_get_begin_iter (nesting->by_end));

      if (fits (nesting, lanes[0], slice))
        return lanes[0];
      if (fits (nesting, first_free, slice))
        return first_free;
    }

  Lane *lane = g_new0 (Lane, 1);
  lane->index = nesting->lanes->len;
  lane->place = g_sequence_append (nesting->by_end, lane);
  g_ptr_array_add (nesting->lanes, lane);
  return lane;
}

static void
add_slice (Nesting *nesting, const FpChromeSlice *slice)
{
  Lane *lane = choose_lane (nesting, slice);
  const FpStackId stack = fp_builder_push_frame (nesting->builder, get_stack (lane), slice->frame);

  if (lane->open.len == 0)
    {
      lane->group = slice->group;
      lane->busy_until = slice->range.to;
      g_sequence_sort_changed (lane->place, compare_lanes, NULL);
      if (lane->index > 0 || slice->group > 0)
        fp_index_insert (&nesting->lane_by_group, slice->group, 0, lane->index);
    }
  FP_COLUMN_APPEND (lane->open, (OpenSlice){ slice->range.to, stack });
  fp_builder_add_step (nesting->builder, nesting->thread, lane->index, slice->range.from, stack,
                       FP_STEP_ENTRY);
  if (slice->args != FP_NONE)
    fp_builder_add_call_args (nesting->builder, nesting->thread, slice->range.from,
                              (FpCallArgsRow){ stack, slice->args });
}

/* ftrace's markers may have made calls on the thread already, and all must nest together. */
static void
take_back_calls (const FpCapture *capture, const FpLane *lane, FpTime end, FpChromeSlices *slices)
{
  FP_COLUMN (gsize) open = { 0 }; /* slices, by depth */
  g_auto (FpCallIter) iter = { 0 };

  fp_call_iter_init (&iter, capture, lane, 0, lane->steps.len);
  while (fp_call_iter_next (&iter) && !iter.is_cut)
    if (iter.is_start)
      {
        FP_COLUMN_APPEND (open, slices->len);
        FP_COLUMN_APPEND (*slices, (FpChromeSlice){ { fp_call_iter_get_time (&iter), end },
                                                    capture->stacks.data[iter.stack].frame,
                                                    .args = FP_NONE });
      }
    else if (open.len > 0)
      slices->data[open.data[--open.len]].range.to = fp_call_iter_get_time (&iter);
  FP_COLUMN_CLEAR (open);
}

void
fp_chrome_nest_slices (FpBuilder *builder,
                       guint32 thread,
                       FpChromeSlices *slices,
                       FpTime end,
                       FpChromeSliceFaults *faults)
{
  g_autoptr (GPtrArray) lanes = g_ptr_array_new_with_free_func (free_lane);
  g_autoptr (GSequence) by_end = g_sequence_new (NULL);
  Nesting nesting = { builder, thread, lanes, by_end };
  const FpCapture *capture = fp_builder_get_capture (builder);
  const FpThread *data = &capture->threads.data[thread];

  pair_ends (builder, slices, end, faults);
  for (gsize i = 0; slices->len > 0 && i < data->lanes.len; i++)
    take_back_calls (capture, &data->lanes.data[i], end, slices);
  if (slices->len > 0)
    fp_builder_remove_steps (builder, thread);
  sort (slices, compare_outermost_first);
  for (gsize i = 0; i < slices->len && !fp_builder_has_failed (builder); i++)
    add_slice (&nesting, &slices->data[i]);
  for (guint i = 0; i < lanes->len; i++)
    close_until (&nesting, lanes->pdata[i], FP_TIME_MAX);
  fp_index_clear (&nesting.lane_by_group);
  FP_COLUMN_CLEAR (*slices);
}
