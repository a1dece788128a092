#include "fp-probe.h"

#include "paint/fp-test-scene.h"
#include "paint/timeline/fp-time-graph-arrows.h"
#include "widgets/flame/fp-flame-view-private.h"
#include "widgets/timeline/fp-time-graph-view.h"

/* What is wanted is always a first child, or a first child's. */
static gpointer
find (gpointer widget, GType type)
{
  while (!G_TYPE_CHECK_INSTANCE_TYPE (widget, type))
    widget = gtk_widget_get_first_child (widget);
  return widget;
}

static const FpTimeScene *
get_scene (FpTimeGraph *graph)
{
  return fp_time_view_get_scene (find (graph, FP_TYPE_TIME_VIEW));
}

static void
describe_node (FpFlameView *self, GString *text, const char *heading, FpNodeId node)
{
  if (node == FP_NONE)
    return;

  g_autofree char *stack = fp_call_tree_format_stack (
      fp_flame_layout_get_tree (fp_flame_view_get_layout (self)), node, ";");
  g_string_append_printf (text, "%s: %s\n", heading, node != FP_ROOT_NODE ? stack : "all");
}

char *
fp_flame_view_describe (FpFlameView *self)
{
  const FpFlameScene *scene = fp_flame_canvas_get_scene (self->canvas);
  GString *text = g_string_new (NULL);
  char share[G_ASCII_DTOSTR_BUF_SIZE];

  if (scene->layout == NULL)
    return g_string_free (text, FALSE);
  describe_node (self, text, "zoom", fp_flame_navigator_get_zoom_root (self->navigator));
  describe_node (self, text, "selected", fp_flame_view_get_selected_node (self));
  if (self->search != NULL && !fp_job_is_running (self->search_job))
    g_string_append_printf (text, "matches: %u (%s%%)\n",
                            fp_flame_search_get_n_matches (self->search),
                            g_ascii_formatd (share, sizeof share, "%.1f",
                                             100 * fp_flame_search_get_share (self->search)));
  fp_flame_scene_describe (scene, text);
  return g_string_free (text, FALSE);
}

static void
describe_range (FpTimeGraph *self, GString *text, const char *heading, FpRange range)
{
  const FpTime start = get_scene (self)->model->recording->range.from;

  g_string_append_printf (text, "%s: %" G_GINT64_FORMAT "..%" G_GINT64_FORMAT "\n", heading,
                          range.from - start, range.to - start);
}

char *
fp_time_graph_describe (FpTimeGraph *self)
{
  const FpTimeScene *scene = get_scene (self);
  g_autofree char *selection = fp_time_graph_describe_selection (self);
  GString *text = g_string_new (NULL);
  gint64 index, end;

  if (scene->model == NULL)
    return g_string_free (text, FALSE);
  describe_range (self, text, "view", scene->view);
  if (scene->mark.from != FP_TIME_MIN)
    describe_range (self, text, "mark", scene->mark);
  if (*selection != '\0')
    g_string_append_printf (text, "selected: %s\n", selection);
  for (fp_time_scene_get_rows (scene, &index, &end); index < end; index++)
    {
      const FpTimeRow row = fp_time_rows_get (scene->rows, index);
      const FpTrack *track = &scene->model->tracks.data[row.track];

      if (row.kind == FP_ROW_HEAD)
        g_string_append_printf (text, "row: %s%s%s\n", track->label, track->path != NULL ? " " : "",
                                track->path != NULL ? track->note : "");
    }
  return g_string_free (text, FALSE);
}

static void
foreach_arrow (const FpTimeScene *scene, FpTimeBoxFunc func, gpointer user_data)
{
  g_autoptr (GArray) arrows = fp_time_arrows_list (scene);

  for (guint i = 0; i < arrows->len; i++)
    {
      const FpTimeArrow *arrow = &g_array_index (arrows, FpTimeArrow, i);
      g_autofree char *route = fp_time_arrow_get_route (scene->model, arrow->link);
      graphene_rect_t box;

      func (route,
            graphene_rect_init (&box, (float)arrow->x[0], (float)arrow->y[0],
                                (float)(arrow->x[1] - arrow->x[0]),
                                (float)(arrow->y[1] - arrow->y[0])),
            user_data);
    }
}

void
fp_time_graph_foreach_box (FpTimeGraph *self, FpTimeBoxFunc func, gpointer user_data)
{
  const FpTimeScene *scene = get_scene (self);
  gint64 index = 0, end = 0;

  if (scene->model != NULL)
    fp_time_scene_get_rows (scene, &index, &end);
  for (; index < end; index++)
    for (int x = 0; x < scene->plot.x + scene->plot.width; x += FP_TIME_BOX_WIDTH)
      {
        const FpTimeItem item = fp_time_scene_pick (
            scene, x, MAX (fp_time_scene_get_row_top (scene, index), scene->plot.y));
        const gboolean is_name
            = x == 0 && (item.row.kind == FP_ROW_HEAD || item.row.kind == FP_ROW_MORE);
        cairo_rectangle_int_t box;

        if (!fp_time_scene_get_bounds (scene, &item, &box)
            || !(is_name || (item.kind != FP_ITEM_ROW && box.width >= FP_TIME_BOX_WIDTH)))
          continue;

        g_autofree char *title = fp_time_item_get_title (scene->model, &item);
        func (title, &GRAPHENE_RECT_INIT (box.x, box.y, box.width, box.height), user_data);
        x = MAX (x, box.x + box.width - FP_TIME_BOX_WIDTH + 1);
      }
  if (scene->model != NULL)
    foreach_arrow (scene, func, user_data);
}

char *
fp_formula_field_describe (FpFormulaField *self)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (find (self, GTK_TYPE_TEXT_VIEW));
  GtkTextTag *tag = gtk_text_tag_table_lookup (gtk_text_buffer_get_tag_table (buffer), "mistake");
  g_autofree char *text = fp_formula_field_dup_text (self);
  GtkTextIter start;

  gtk_text_buffer_get_start_iter (buffer, &start);
  if (!gtk_text_iter_has_tag (&start, tag) && !gtk_text_iter_forward_to_tag_toggle (&start, tag))
    return g_steal_pointer (&text);

  GtkTextIter end = start;
  gtk_text_iter_forward_to_tag_toggle (&end, tag);
  g_autofree char *underlined = gtk_text_iter_get_text (&start, &end);
  return g_strdup_printf ("%s\nunderlined: %s", text, underlined);
}
