#include "paint/timeline/fp-time-graph-rows.h"

#include "base/fp-index.h"

struct FpTimeRows
{
  FpTimeModel *model;
  FpIndex folds;  /* the changed ones, by what the track is of, so that they outlast a model */
  gint64 *starts; /* each track's first row, and then the count. A hidden track has no rows */
};

static guint64
get_key (const FpTrack *track)
{
  return (guint64)track->kind << 32 | track->host;
}

FpFold
fp_time_rows_get_fold (const FpTimeRows *rows, guint32 track)
{
  const FpTrack *data = &rows->model->tracks.data[track];
  const guint32 fold = fp_index_lookup (&rows->folds, get_key (data), data->id);

  if (fold != FP_NONE)
    return fold;
  return data->starts_folded ? FP_FOLD_CLOSED : FP_FOLD_OPEN;
}

gboolean
fp_time_rows_can_fold (const FpTimeRows *rows, guint32 track)
{
  const FpTrack *data = &rows->model->tracks.data[track];

  if (data->kind == FP_TRACK_THREAD)
    return data->thread->lanes.len > 0;
  return track + 1 < rows->model->tracks.len && data[1].parent == track;
}

static guint
count_head_rows (const FpTimeModel *model, const FpTrack *track)
{
  return 1
         + (track->kind == FP_TRACK_THREAD && !model->path_only
            && fp_time_model_get_thread (model, track)->instants.times.len > 0);
}

static guint32
count_lane_rows (const FpTrack *track, guint32 lane, FpFold fold)
{
  const guint32 depth = track->thread->lanes.data[lane].max_depth;

  return fold == FP_FOLD_DEEP ? depth : MIN (depth, FP_ROWS_SHALLOW_DEPTH + 1);
}

static gint64
count_rows (const FpTimeRows *rows, guint32 track)
{
  const FpTrack *data = &rows->model->tracks.data[track];
  const FpFold fold = fp_time_rows_get_fold (rows, track);
  gint64 count = count_head_rows (rows->model, data);

  if (data->kind == FP_TRACK_THREAD && fold != FP_FOLD_CLOSED)
    for (guint32 lane = 0; lane < data->thread->lanes.len; lane++)
      count += count_lane_rows (data, lane, fold);
  return count;
}

static gboolean
is_shown (const FpTimeRows *rows, guint32 track)
{
  return rows->starts[track + 1] > rows->starts[track];
}

static void
lay_out (FpTimeRows *rows)
{
  for (guint32 track = 0; track < rows->model->tracks.len; track++)
    {
      const guint32 parent = rows->model->tracks.data[track].parent;
      const gboolean shown
          = parent == FP_NONE
            || (is_shown (rows, parent) && fp_time_rows_get_fold (rows, parent) != FP_FOLD_CLOSED);

      rows->starts[track + 1] = rows->starts[track] + (shown ? count_rows (rows, track) : 0);
    }
}

FpTimeRows *
fp_time_rows_new (FpTimeModel *model, const FpTimeRows *previous)
{
  FpTimeRows *rows = g_new0 (FpTimeRows, 1);

  rows->model = fp_time_model_ref (model);
  rows->starts = g_new0 (gint64, model->tracks.len + 1);
  if (previous != NULL && previous->folds.slots != NULL)
    {
      rows->folds = previous->folds;
      rows->folds.slots
          = g_memdup2 (rows->folds.slots, (rows->folds.mask + 1) * sizeof (FpIndexSlot));
    }
  lay_out (rows);
  return rows;
}

void
fp_time_rows_free (FpTimeRows *rows)
{
  fp_time_model_unref (rows->model);
  fp_index_clear (&rows->folds);
  g_free (rows->starts);
  g_free (rows);
}

FpTimeModel *
fp_time_rows_get_model (const FpTimeRows *rows)
{
  return rows->model;
}

gint64
fp_time_rows_get_count (const FpTimeRows *rows)
{
  return rows->starts[rows->model->tracks.len];
}

FpTimeRow
fp_time_rows_get (const FpTimeRows *rows, gint64 index)
{
  const guint32 track = fp_times_find_after (rows->starts, rows->model->tracks.len, index) - 1;
  const FpTrack *data = &rows->model->tracks.data[track];
  const FpFold fold = fp_time_rows_get_fold (rows, track);
  gint64 rest = index - rows->starts[track];
  guint32 lane = 0;

  if (rest < count_head_rows (rows->model, data))
    return (FpTimeRow){ track, rest == 0 ? FP_ROW_HEAD : FP_ROW_INSTANTS };
  for (rest -= count_head_rows (rows->model, data); rest >= count_lane_rows (data, lane, fold);
       lane++)
    rest -= count_lane_rows (data, lane, fold);

  const gboolean is_cut = rest + 1 == count_lane_rows (data, lane, fold)
                          && rest + 1 < data->thread->lanes.data[lane].max_depth;
  return (FpTimeRow){ track, is_cut ? FP_ROW_MORE : FP_ROW_CALLS, lane, rest + 1 };
}

gint64
fp_time_rows_find (const FpTimeRows *rows, FpTimeRow row)
{
  while (!is_shown (rows, row.track))
    row = (FpTimeRow){ rows->model->tracks.data[row.track].parent, FP_ROW_HEAD };

  const FpTrack *data = &rows->model->tracks.data[row.track];
  const FpFold fold = fp_time_rows_get_fold (rows, row.track);
  gint64 index = rows->starts[row.track];

  if (row.kind == FP_ROW_INSTANTS)
    return index + 1;
  if (row.kind == FP_ROW_HEAD || fold == FP_FOLD_CLOSED)
    return index;
  for (guint32 lane = 0; lane < row.lane; lane++)
    index += count_lane_rows (data, lane, fold);
  return index + count_head_rows (rows->model, data)
         + MIN (row.depth, count_lane_rows (data, row.lane, fold)) - 1;
}

static void
store_fold (FpTimeRows *rows, guint32 track, FpFold fold)
{
  const FpTrack *data = &rows->model->tracks.data[track];

  fp_index_insert (&rows->folds, get_key (data), data->id, fold);
}

void
fp_time_rows_set_fold (FpTimeRows *rows, guint32 track, FpFold fold)
{
  store_fold (rows, track, fold);
  lay_out (rows);
}

void
fp_time_rows_fold_all (FpTimeRows *rows, gboolean folded)
{
  for (guint32 track = 0; track < rows->model->tracks.len; track++)
    if (!folded || rows->model->tracks.data[track].kind == FP_TRACK_THREAD)
      store_fold (rows, track, folded ? FP_FOLD_CLOSED : FP_FOLD_OPEN);
  lay_out (rows);
}

void
fp_time_rows_expose (FpTimeRows *rows, FpTimeRow row)
{
  const FpTrack *tracks = rows->model->tracks.data;

  if (row.kind == FP_ROW_CALLS && fp_time_rows_get_fold (rows, row.track) != FP_FOLD_DEEP)
    store_fold (rows, row.track, row.depth > FP_ROWS_SHALLOW_DEPTH ? FP_FOLD_DEEP : FP_FOLD_OPEN);
  for (guint32 track = tracks[row.track].parent; track != FP_NONE; track = tracks[track].parent)
    store_fold (rows, track, FP_FOLD_OPEN);
  lay_out (rows);
}
