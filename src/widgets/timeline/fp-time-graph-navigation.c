/* Where an FpTimeView looks: its model, zoom, mark, selection and folds. */
#include "widgets/fp-job.h"
#include "widgets/timeline/fp-time-graph-view-private.h"

#define REVEAL_ROWS 3

void
fp_time_view_scroll_to_selection (FpTimeView *self)
{
  FpTimeScene *scene = &self->scene;

  self->must_reveal = scene->height == 0;
  if (self->must_reveal || scene->selection.kind == FP_ITEM_NONE)
    return;

  const gint64 top = fp_time_rows_find (self->rows, scene->selection.row) * scene->row_height;
  const int margin
      = MIN (REVEAL_ROWS * scene->row_height, MAX (scene->plot.height - scene->row_height, 0) / 2);
  scene->scroll = MIN (MAX (scene->scroll, top + scene->row_height + margin - scene->plot.height),
                       top - margin);
}

/* The selection in another model of the same recording. Only a thread's carries over. */
static FpTimeItem
find_counterpart (const FpTimeScene *scene, const FpTimeModel *model)
{
  FpTimeItem item = scene->selection;

  if (item.kind == FP_ITEM_NONE || model->path_only || scene->model->path_only
      || scene->model->tracks.data[item.row.track].kind != FP_TRACK_THREAD)
    return (FpTimeItem){ FP_ITEM_NONE };
  item.row.track = model->thread_tracks[scene->model->tracks.data[item.row.track].id];
  return item.row.track != FP_NONE ? item : (FpTimeItem){ FP_ITEM_NONE };
}

static FpTime
carry_time (const FpTimeScene *scene, const FpTimeModel *model, FpTime time)
{
  const guint32 host = scene->model->tracks.data[scene->selection.row.track].host;

  return fp_clock_to_reference (
      &model->recording->hosts.data[host].clock,
      fp_clock_from_reference (&scene->model->recording->hosts.data[host].clock, time));
}

/* After a change of clocks, the view stays on the same events of the selected or the top row. */
static FpRange
carry_view (const FpTimeScene *scene, const FpTimeModel *model)
{
  const FpTimeModel *old = scene->model;
  gint64 first, end;

  fp_time_scene_get_rows (scene, &first, &end);
  if (first >= end)
    return model->range;

  const FpTimeRow row = scene->selection.kind != FP_ITEM_NONE
                            ? scene->selection.row
                            : fp_time_rows_get (scene->rows, first);
  const FpRange view = fp_recording_carry_range (old->recording, model->recording,
                                                 old->tracks.data[row.track].host, scene->view);
  return view.from < view.to ? fp_time_range_clamp (view, model->range) : model->range;
}

void
fp_time_view_set_model (FpTimeView *self, FpTimeModel *model)
{
  FpTimeScene *scene = &self->scene;
  FpTimeRows *old = self->rows;
  const gboolean has_both = old != NULL && model != NULL;
  const gboolean is_alike = has_both && scene->model->recording == model->recording
                            && scene->model->range.from == model->range.from
                            && scene->model->range.to == model->range.to;
  const gboolean keeps_place
      = is_alike
        || (has_both && !model->path_only
            && fp_recording_has_same_captures (scene->model->recording, model->recording));
  FpTimeItem selection
      = keeps_place ? find_counterpart (scene, model) : (FpTimeItem){ FP_ITEM_NONE };

  /* By its middle, as either clock may round an end into the next item. */
  if (!is_alike && selection.kind > FP_ITEM_ROW)
    {
      self->cursor = carry_time (
          scene, model, selection.range.from + (selection.range.to - selection.range.from) / 2);
      selection = fp_time_item_find (model, selection.row, self->cursor);
    }
  if (!keeps_place)
    {
      scene->view = model != NULL ? model->range : FP_RANGE_ALL;
      scene->scroll = 0;
    }
  else if (!is_alike)
    scene->view = carry_view (scene, model);
  scene->rows = self->rows
      = model != NULL ? fp_time_rows_new (model, keeps_place ? old : NULL) : NULL;
  scene->model = model;
  fp_canvas_hide_menu (FP_CANVAS (self));
  fp_time_view_arrange (self);
  fp_time_view_select (self, &selection, self->cursor);
  FP_CLEAR_LATER (&old, fp_time_rows_free);
}

void
fp_time_view_set_view (FpTimeView *self, FpRange view)
{
  self->scene.view = fp_time_range_clamp (view, self->scene.model->range);
  fp_time_view_update (self);
}

void
fp_time_view_scroll_to (FpTimeView *self, gint64 scroll)
{
  self->scene.scroll = scroll;
  fp_time_view_update (self);
}

void
fp_time_view_set_mark (FpTimeView *self, FpRange mark)
{
  self->scene.mark = mark.from < mark.to ? mark : FP_RANGE_ALL;
  fp_time_view_update (self);
}

void
fp_time_view_commit_mark (FpTimeView *self, FpRange mark)
{
  fp_time_view_set_mark (self, mark);
  g_signal_emit_by_name (self, "range-marked");
}

/* Pans to put `time` in the middle, unless it is in view. */
static void
pan_to (FpTimeView *self, FpTime time)
{
  FpTimeScene *scene = &self->scene;
  const gint64 span = scene->view.to - scene->view.from;

  if (time < scene->view.from || time >= scene->view.to)
    scene->view = fp_time_range_clamp ((FpRange){ time - span / 2, time - span / 2 + span },
                                       scene->model->range);
}

void
fp_time_view_point_at (FpTimeView *self, FpTime time)
{
  self->needle = time;
  pan_to (self, time);
  fp_time_view_update (self);
}

double
fp_time_view_get_pointer_fraction (FpTimeView *self)
{
  const graphene_point_t *pointer = fp_canvas_get_pointer (FP_CANVAS (self));

  return pointer != NULL
             ? CLAMP (((double)pointer->x - self->scene.plot.x) / self->scene.plot.width, 0, 1)
             : 0.5;
}

void
fp_time_view_zoom (FpTimeView *self, double factor)
{
  const FpTimeScene *scene = &self->scene;
  const FpTime focus = self->needle != FP_TIME_MIN ? self->needle : self->cursor;
  const gboolean has_focus = (scene->selection.kind > FP_ITEM_ROW || self->needle != FP_TIME_MIN)
                             && focus >= scene->view.from && focus <= scene->view.to;
  const double anchor
      = has_focus ? (double)(focus - scene->view.from) / (double)(scene->view.to - scene->view.from)
                  : fp_time_view_get_pointer_fraction (self);

  fp_time_view_set_view (self,
                         fp_time_range_zoom (scene->view, factor, anchor, scene->model->range));
}

void
fp_time_view_select (FpTimeView *self, const FpTimeItem *item, FpTime time)
{
  self->scene.selection = *item;
  self->cursor = time;
  self->needle = FP_TIME_MIN;

  g_autofree char *text = fp_time_view_describe_selection (self);
  fp_canvas_tell (FP_CANVAS (self), text);
  fp_time_view_update (self);
  g_signal_emit_by_name (self, "selection-changed");
}

void
fp_time_view_reveal (FpTimeView *self, const FpTimeItem *item, FpTime time)
{
  self->scene.selection = *item;
  fp_time_rows_expose (self->rows, item->row);
  fp_time_view_arrange (self);
  fp_time_view_scroll_to_selection (self);
  pan_to (self, time);
  fp_time_view_select (self, item, time);
}

void
fp_time_view_move_down (FpTimeView *self, gint64 n_rows)
{
  const FpTimeScene *scene = &self->scene;
  const gboolean has_selection = scene->selection.kind != FP_ITEM_NONE;
  const gint64 count = fp_time_rows_get_count (self->rows);
  const gint64 index = n_rows
                       + (has_selection ? fp_time_rows_find (self->rows, scene->selection.row)
                                        : scene->scroll / scene->row_height - (n_rows > 0));
  const FpTime time = has_selection ? CLAMP (self->cursor, scene->view.from, scene->view.to - 1)
                                    : scene->view.from;

  if (count == 0)
    return;

  const FpTimeItem item = fp_time_item_find (
      scene->model, fp_time_rows_get (self->rows, CLAMP (index, 0, count - 1)), time);
  fp_time_view_reveal (self, &item, time);
}

/* With no selection, it starts in the first thread on screen. */
static FpTimeItem
find_start (FpTimeView *self)
{
  const FpTimeScene *scene = &self->scene;
  gint64 index, end;

  for (fp_time_scene_get_rows (scene, &index, &end);
       scene->selection.kind == FP_ITEM_NONE && index < end; index++)
    {
      const FpTimeRow row = fp_time_rows_get (self->rows, index);
      const FpTrack *track = &scene->model->tracks.data[row.track];

      if (row.kind != FP_ROW_HEAD || fp_time_model_get_states (scene->model, track).summary != NULL)
        return fp_time_item_of_row (row, scene->view.from - 1);
    }
  return scene->selection;
}

void
fp_time_view_step (FpTimeView *self, int direction)
{
  const FpTimeItem start = find_start (self);
  const FpTimeItem item = fp_time_item_step (self->scene.model, &start, direction);

  if (item.kind == FP_ITEM_NONE)
    {
      gtk_widget_error_bell (GTK_WIDGET (self));
      return;
    }
  fp_time_view_reveal (self, &item,
                       direction > 0 ? item.range.from
                                     : MIN (MAX (item.range.from, self->scene.view.from),
                                            MAX (item.range.to - 1, item.range.from)));
}

/* A selection that has been folded away moves to the row that stands for it. */
static void
on_folded (FpTimeView *self)
{
  const FpTimeItem *selection = &self->scene.selection;

  fp_time_view_arrange (self);
  fp_time_view_update (self);
  if (selection->kind == FP_ITEM_NONE)
    return;

  const FpTimeRow row
      = fp_time_rows_get (self->rows, fp_time_rows_find (self->rows, selection->row));
  const FpTimeItem item = fp_time_item_of_row (row, self->cursor);
  if (memcmp (&row, &selection->row, sizeof row) != 0)
    fp_time_view_select (self, &item, self->cursor);
}

void
fp_time_view_toggle (FpTimeView *self, FpTimeRow row)
{
  const gboolean is_closed = fp_time_rows_get_fold (self->rows, row.track) == FP_FOLD_CLOSED;

  fp_time_rows_set_fold (self->rows, row.track,
                         row.kind == FP_ROW_MORE ? FP_FOLD_DEEP
                         : is_closed             ? FP_FOLD_OPEN
                                                 : FP_FOLD_CLOSED);
  self->scene.scroll
      = MIN (self->scene.scroll, fp_time_rows_find (self->rows, row) * self->scene.row_height);
  on_folded (self);
}

void
fp_time_view_fold_all (FpTimeView *self, gboolean folded)
{
  fp_time_rows_fold_all (self->rows, folded);
  on_folded (self);
}
