#include "config.h"

#include "paint/timeline/fp-time-graph-arrows.h"

#include "base/fp-text.h"

#include <glib/gi18n-lib.h>

#define LEAST_PITCH 2
#define N_NEIGHBOURS 4 /* beyond each side of the view, which may still cross it */
#define CROWD 4        /* arrows within CROWD_WIDTH */
#define CROWD_WIDTH 18
#define OVERHANG 12
#define PICK_DISTANCE 3

/* Of the list's links in each cell of the axis's grid, the first. */
static void
choose_from_list (const FpTimeAxis *axis,
                  const FpLinkList *list,
                  int pitch,
                  GHashTable *chosen,
                  const FpLink *links)
{
  const FpTime *times = list->times.data;
  const gsize n = list->times.len;
  gsize i = fp_times_gallop (times, n, 0, fp_time_axis_get_time (axis, 0));

  for (gsize before = i - MIN (i, N_NEIGHBOURS); before < i && pitch == LEAST_PITCH; before++)
    g_hash_table_add (chosen, (gpointer)&links[list->links.data[before]]);
  for (int x; i < n && (x = fp_time_axis_get_x (axis, times[i])) < axis->width;)
    {
      /* While there is room, so that the arrows that leave one place together all show. */
      const gsize end = fp_times_gallop (
          times, n, i + 1,
          fp_time_axis_get_time (axis,
                                 MIN (fp_time_axis_get_cell_end (axis, x, pitch), axis->width)));

      for (gsize j = i; j < MIN (end, i + (pitch == LEAST_PITCH ? N_NEIGHBOURS : 1)); j++)
        g_hash_table_add (chosen, (gpointer)&links[list->links.data[j]]);
      i = end;
    }
  for (gsize after = i; after < MIN (n, i + N_NEIGHBOURS) && pitch == LEAST_PITCH; after++)
    g_hash_table_add (chosen, (gpointer)&links[list->links.data[after]]);
}

/* Gives up once there are too many. */
static gboolean
choose (const FpTimeScene *scene, int pitch, GHashTable *chosen)
{
  const FpTimeLinks *links = &scene->model->links;
  const FpTimeAxis axis = fp_time_scene_get_axis (scene);
  guint32 previous = FP_NONE;
  gint64 index, end;

  g_hash_table_remove_all (chosen);
  fp_time_scene_get_rows (scene, &index, &end);
  for (; index < end && g_hash_table_size (chosen) <= FP_TIME_MAX_ARROWS; index++)
    {
      const guint32 track = fp_time_rows_get (scene->rows, index).track;
      const gboolean is_folded_host
          = scene->model->tracks.data[track].kind == FP_TRACK_HOST
            && fp_time_rows_get_fold (scene->rows, track) == FP_FOLD_CLOSED;

      if (track != previous)
        choose_from_list (&axis, &links->lists[track][is_folded_host], pitch, chosen,
                          links->all.data);
      previous = track;
    }
  return g_hash_table_size (chosen) <= FP_TIME_MAX_ARROWS;
}

/* Cuts a line to where one of its coordinates is in a range, as cairo's overflow. */
static gboolean
cut (double along[2], double other[2], double low, double high)
{
  if (MAX (along[0], along[1]) < low || MIN (along[0], along[1]) > high)
    return FALSE;
  for (guint i = 0; i < 2; i++)
    if (along[i] < low || along[i] > high)
      {
        const double edge = along[i] < low ? low : high;

        other[i] = other[!i] + (other[i] - other[!i]) * (edge - along[!i]) / (along[i] - along[!i]);
        along[i] = edge;
      }
  return TRUE;
}

static gboolean
place (const FpTimeScene *scene, FpTimeArrow *arrow)
{
  const cairo_rectangle_int_t *plot = &scene->plot;
  const FpLinkEnd *ends = arrow->link->ends;
  const FpTimeAxis axis = fp_time_scene_get_axis (scene);
  const FpTime left = fp_time_axis_get_time (&axis, 0);

  for (guint i = 0; i < 2; i++)
    {
      const FpTimeRow row
          = { ends[i].track, ends[i].depth > 0 ? FP_ROW_CALLS : FP_ROW_HEAD, 0, ends[i].depth };
      const gint64 top = fp_time_rows_find (scene->rows, row) * scene->row_height - scene->scroll;
      const int column = fp_time_axis_get_x (&axis, ends[i].time);
      const double beyond = (double)(ends[i].time - left) / (double)axis.span * axis.width;

      arrow->x[i] = plot->x + 0.5 + (column >= 0 && column < axis.width ? column : beyond);
      arrow->y[i] = plot->y + (double)top + floor (scene->row_height / 2.0) + 0.5;
    }
  /* Such as one inside a folded host. */
  if (arrow->y[0] == arrow->y[1]
      && (ends[0].track != ends[1].track || fabs (arrow->x[1] - arrow->x[0]) < FP_TIME_ARROW_HEAD))
    return FALSE;
  return cut (arrow->x, arrow->y, plot->x - OVERHANG, plot->x + plot->width + OVERHANG)
         && cut (arrow->y, arrow->x, plot->y - OVERHANG, plot->y + plot->height + OVERHANG);
}

static int
compare_arrows (gconstpointer pointer_a, gconstpointer pointer_b)
{
  const FpTimeArrow *a = pointer_a;
  const FpTimeArrow *b = pointer_b;

  if (a->x[0] != b->x[0])
    return a->x[0] < b->x[0] ? -1 : 1;
  return (a->link > b->link) - (a->link < b->link);
}

GArray *
fp_time_arrows_list (const FpTimeScene *scene)
{
  GArray *arrows = g_array_new (FALSE, FALSE, sizeof (FpTimeArrow));

  if (scene->model->links.lists == NULL)
    return arrows;

  g_autoptr (GHashTable) chosen = g_hash_table_new (NULL, NULL);
  GHashTableIter iter;
  gpointer link;

  for (int pitch = LEAST_PITCH; !choose (scene, pitch, chosen) && pitch < scene->plot.width;)
    pitch *= 2;
  for (g_hash_table_iter_init (&iter, chosen); g_hash_table_iter_next (&iter, &link, NULL);)
    {
      FpTimeArrow arrow = { link };

      if (place (scene, &arrow))
        g_array_append_val (arrows, arrow);
    }
  g_array_sort (arrows, compare_arrows);
  return arrows;
}

/* Those in a crowd are faint, so that the rows and the lone arrows stay readable. */
static gboolean
is_in_crowd (const GArray *arrows, guint index)
{
  const FpTimeArrow *all = (const FpTimeArrow *)arrows->data;

  for (guint first = index - MIN (index, CROWD); first <= index && first + CROWD < arrows->len;
       first++)
    if (all[first + CROWD].x[0] - all[first].x[0] < CROWD_WIDTH)
      return TRUE;
  return FALSE;
}

void
fp_time_arrows_paint (const FpTimeCanvas *canvas)
{
  const FpTimeScene *scene = canvas->scene;
  g_autoptr (GArray) arrows = fp_time_arrows_list (scene);
  cairo_t *cr = canvas->cr;

  cairo_save (cr);
  cairo_new_path (cr);
  cairo_rectangle (cr, scene->plot.x, scene->plot.y, scene->plot.width, scene->plot.height);
  cairo_clip (cr);
  cairo_set_antialias (cr, CAIRO_ANTIALIAS_FAST);
  cairo_set_line_width (cr, 1);
  for (guint i = 0; i < arrows->len; i++)
    {
      const FpTimeArrow *arrow = &g_array_index (arrows, FpTimeArrow, i);
      const gboolean is_crowded = is_in_crowd (arrows, i);
      const gboolean is_inverted = arrow->link->ends[1].time < arrow->link->ends[0].time;

      fp_set_source_color (cr,
                           is_inverted ? fp_time_get_loss_color (scene->palette, 1)
                                       : fp_time_get_arrow_color (scene->palette),
                           is_crowded ? 0.16 : 0.9);
      fp_time_canvas_draw_arrow (canvas, arrow->x, arrow->y,
                                 is_crowded ? FP_TIME_ARROW_HEAD - 2 : FP_TIME_ARROW_HEAD);
    }
  cairo_restore (cr);
}

static double
get_distance (const FpTimeArrow *arrow, double x, double y)
{
  const double dx = arrow->x[1] - arrow->x[0];
  const double dy = arrow->y[1] - arrow->y[0];
  const double along
      = ((x - arrow->x[0]) * dx + (y - arrow->y[0]) * dy) / fmax (dx * dx + dy * dy, 1);
  const double nearest = CLAMP (along, 0, 1);

  return hypot (x - arrow->x[0] - nearest * dx, y - arrow->y[0] - nearest * dy);
}

static char *
get_title (const FpLink *link)
{
  if (link->name != NULL)
    return *link->name != '\0' ? fp_text_sanitize (link->name, -1) : g_strdup (_ ("Flow"));
  if (link->length == FP_NONE || link->length == 0)
    return g_strdup (_ ("Message"));
  return g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "Message of %'u byte", "Message of %'u bytes", link->length),
      link->length);
}

char *
fp_time_arrow_get_route (const FpTimeModel *model, const FpLink *link)
{
  const FpTrack *tracks = model->tracks.data;

  return g_strdup_printf ("%s → %s", tracks[link->ends[0].track].label,
                          tracks[link->ends[1].track].label);
}

GStrv
fp_time_arrows_describe (const FpTimeScene *scene, double x, double y)
{
  g_autoptr (GArray) arrows = fp_time_arrows_list (scene);
  const FpLink *link = NULL;
  double least = PICK_DISTANCE;

  for (guint i = 0; i < arrows->len && x >= scene->plot.x; i++)
    {
      const FpTimeArrow *arrow = &g_array_index (arrows, FpTimeArrow, i);
      const double distance = get_distance (arrow, x, y);

      if (distance <= least)
        {
          least = distance;
          link = arrow->link;
        }
    }
  if (link == NULL)
    return NULL;

  const gint64 transit = link->ends[1].time - link->ends[0].time;
  g_autofree char *length = fp_format_duration (fabs ((double)transit));
  GStrv lines = g_new0 (char *, 4);

  lines[0] = get_title (link);
  lines[1] = fp_time_arrow_get_route (scene->model, link);
  /* Translators: a duration */
  lines[2] = g_strdup_printf (
      transit >= 0 ? _ ("Arrives after %s") : _ ("Seems to arrive %s before it left"), length);
  return lines;
}
