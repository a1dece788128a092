#include "config.h"

#include "app/pages/critical-path/fp-path-panel.h"

#include "app/parts/fp-ui.h"
#include "base/fp-text.h"
#include "critpath/fp-path-notes.h"
#include "critpath/fp-path-words.h"
#include "paint/fp-names.h"
#include "paint/fp-palette.h"
#include "widgets/fp-theme.h"

#include <glib/gi18n.h>

#define MAX_CONTRIBUTORS 5
#define MAX_ROWS 20
#define MAX_CHILDREN 5
#define MIN_SHARE 0.01
#define BAR_HEIGHT 4

struct _FpPathPanel
{
  AdwBin parent_instance;
  gint64 length;

  GtkListBox *contributors;
  GtkWidget *notes_heading;
  GtkListBox *notes;
  GtkListBox *by_thread;
  GtkListBox *by_status;
  GtkListBox *by_process;
};

G_DEFINE_FINAL_TYPE (FpPathPanel, fp_path_panel, ADW_TYPE_BIN)

static guint activated_signal;

typedef struct
{
  double share;
  FpState state;
} Bar;

static double
get_share (const FpPathPanel *self, gint64 time)
{
  return (double)time / (double)self->length;
}

static void
draw_bar (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  const Bar *bar = data;
  const FpPalette *palette = fp_theme_get_palette ();

  fp_rounded_rectangle (cr, &(cairo_rectangle_t){ 0, 0, width, height }, height);
  fp_set_source_color (cr, palette->text, 0.08);
  cairo_fill (cr);
  fp_rounded_rectangle (cr, &(cairo_rectangle_t){ 0, 0, MAX (bar->share * width, height), height },
                        height);
  fp_set_source_color (cr,
                       bar->state == FP_N_STATES ? palette->accent
                                                 : fp_palette_get_state_color (palette, bar->state),
                       1);
  cairo_fill (cr);
}

/* FP_N_STATES stands for time in any state. */
static GtkWidget *
create_bar (const FpPathPanel *self, gint64 time, FpState state)
{
  GtkWidget *area = g_object_new (GTK_TYPE_DRAWING_AREA, "content-height", BAR_HEIGHT,
                                  "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
  const Bar bar = { get_share (self, time), state };

  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (area), draw_bar, g_memdup2 (&bar, sizeof bar),
                                  g_free);
  fp_theme_watch (area, G_CALLBACK (gtk_widget_queue_draw));
  return area;
}

/* A long name from a trace must not make a row of any height. */
static GtkWidget *
create_sentence (const char *text, int max_lines)
{
  g_autofree char *shown = fp_text_shorten (text, FP_MAX_SENTENCE);

  return g_object_new (GTK_TYPE_LABEL, "label", shown, "xalign", 0.0, "hexpand", TRUE, "wrap",
                       max_lines > 1, "wrap-mode", PANGO_WRAP_WORD_CHAR, "lines", max_lines,
                       "width-chars", FP_ELLIPSIS_CHARS, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
}

/* Frees `text`. */
static GtkWidget *
create_figure (char *text, int width)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "xalign", 1.0, "width-chars", width, NULL);

  gtk_widget_add_css_class (label, "numeric");
  fp_label_take_text (GTK_LABEL (label), text);
  return label;
}

/* A row with a `place` can be activated. */
static GtkWidget *
add_row (
    GtkListBox *list, const char *name, GtkWidget *top, GtkWidget *bottom, const FpPortion *place)
{
  g_autofree char *hint = fp_text_shorten (name, FP_MAX_SENTENCE);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 4);
  GtkWidget *row
      = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable", place != NULL, NULL);

  gtk_box_append (GTK_BOX (box), top);
  gtk_box_append (GTK_BOX (box), bottom);
  fp_widget_set_hint (row, hint);
  if (place != NULL)
    g_object_set_data_full (G_OBJECT (row), "place", g_memdup2 (place, sizeof *place), g_free);
  gtk_list_box_append (list, row);
  return row;
}

static void
show_contributors (FpPathPanel *self, const FpPathSummary *summary)
{
  if (summary->lead.portion.time > 0)
    {
      g_autofree char *text = fp_contributor_describe_lead (&summary->lead, summary->path);

      add_row (self->contributors, text, create_sentence (text, 5),
               create_bar (self, summary->lead.portion.time, summary->lead.state),
               &summary->lead.portion);
    }
  for (gsize i = 0; i < MIN (summary->contributors.len, MAX_CONTRIBUTORS); i++)
    {
      const FpContributor *contributor = &summary->contributors.data[i];
      g_autofree char *text = fp_contributor_describe (contributor, summary->path);

      if (i > 0 && get_share (self, contributor->portion.time) < MIN_SHARE)
        break;

      g_autofree char *origin
          = fp_contributors_describe_origin (&summary->contributors, i, summary->path->recording);
      g_autofree char *whole = g_strjoin ("\n", text, origin, NULL);
      GtkWidget *words = gtk_box_new (GTK_ORIENTATION_VERTICAL, 2);

      gtk_box_append (GTK_BOX (words), create_sentence (text, 5));
      if (origin != NULL)
        {
          GtkWidget *detail = create_sentence (origin, 2);

          gtk_widget_set_css_classes (detail, (const char *[]){ "dim-label", "caption", NULL });
          gtk_box_append (GTK_BOX (words), detail);
        }

      GtkWidget *row = add_row (self->contributors, whole, words,
                                create_bar (self, contributor->portion.time, contributor->state),
                                &contributor->portion);
      g_object_set_data_full (G_OBJECT (row), "contributor",
                              g_memdup2 (contributor, sizeof *contributor), g_free);
    }
}

static void
show_notes (FpPathPanel *self, const FpPathSummary *summary)
{
  g_autoptr (GArray) notes = fp_path_summary_list_notes (summary);

  for (guint i = 0; i < notes->len; i++)
    {
      const FpPathNote *note = &g_array_index (notes, FpPathNote, i);
      g_autofree char *whole = g_strjoin ("\n", note->text, note->detail, NULL);
      GtkWidget *detail = create_sentence (note->detail, 8);

      gtk_widget_add_css_class (detail, "dim-label");
      add_row (self->notes, whole, create_sentence (note->text, 4), detail, &note->portion);
    }
  gtk_widget_set_visible (self->notes_heading, notes->len > 0);
  gtk_widget_set_visible (GTK_WIDGET (self->notes), notes->len > 0);
}

static GtkWidget *
add_weighted_row (FpPathPanel *self, GtkListBox *list, const FpSetRow *row, const FpSpan *longest)
{
  GtkWidget *line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *time = create_figure (fp_format_duration ((double)row->time), -1);

  gtk_widget_add_css_class (time, "dim-label");
  gtk_box_append (GTK_BOX (line), create_sentence (row->label, 1));
  gtk_box_append (GTK_BOX (line), time);
  gtk_box_append (GTK_BOX (line), create_figure (fp_format_share (get_share (self, row->time)), 6));
  return add_row (list, row->label, line, create_bar (self, row->time, row->state),
                  longest != NULL ? &(FpPortion){ row->time, longest->thread, longest->range }
                                  : NULL);
}

static void
show_set (FpPathPanel *self, GtkListBox *list, const FpPathSummary *summary, FpSetKind kind)
{
  const FpPathSet *set = &summary->sets[kind];
  const FpSpan *spans = summary->path->spans.data;
  gint64 rest = self->length;

  for (gsize i = 0, rank = 0; i < set->rows.len && rank < MAX_ROWS;
       i += 1 + set->rows.data[i].n_children, rank++)
    {
      const FpSetRow *children = &set->rows.data[i + 1];
      FpSetRow top = set->rows.data[i];

      if (kind != FP_SET_BY_STATUS)
        top.state = FP_N_STATES;
      add_weighted_row (self, list, &top, &spans[top.longest]);
      for (guint32 j = 0; j < MIN (top.n_children, MAX_CHILDREN)
                          && get_share (self, children[j].time) >= MIN_SHARE;
           j++)
        gtk_widget_add_css_class (
            add_weighted_row (self, list, &children[j], &spans[children[j].longest]), "nested");
      rest -= top.time;
    }
  if (rest > 0)
    add_weighted_row (self, list,
                      &(FpSetRow){ .label = _ ("All others"), .time = rest, .state = FP_N_STATES },
                      NULL);
}

void
fp_path_panel_show (FpPathPanel *self, const FpPathSummary *summary)
{
  GtkListBox *lists[]
      = { self->contributors, self->notes, self->by_thread, self->by_status, self->by_process };

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    while (gtk_list_box_get_row_at_index (lists[i], 0) != NULL)
      gtk_list_box_remove (lists[i], GTK_WIDGET (gtk_list_box_get_row_at_index (lists[i], 0)));
  if (summary == NULL)
    return;
  self->length = fp_critical_path_get_length (summary->path);
  show_contributors (self, summary);
  show_notes (self, summary);
  show_set (self, self->by_thread, summary, FP_SET_BY_THREAD);
  show_set (self, self->by_status, summary, FP_SET_BY_STATUS);
  show_set (self, self->by_process, summary, FP_SET_BY_PROCESS);
}

static void
on_row_activated (FpPathPanel *self, GObject *row)
{
  g_signal_emit (self, activated_signal, 0, g_object_get_data (row, "place"),
                 g_object_get_data (row, "contributor"));
}

static void
fp_path_panel_class_init (FpPathPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  activated_signal = g_signal_new ("activated", FP_TYPE_PATH_PANEL, G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 2, G_TYPE_POINTER, G_TYPE_POINTER);
  gtk_widget_class_set_template_from_resource (widget_class, FP_RESOURCE ("ui/fp-path-panel.ui"));
  gtk_widget_class_bind_template_child (widget_class, FpPathPanel, contributors);
  gtk_widget_class_bind_template_child (widget_class, FpPathPanel, notes_heading);
  gtk_widget_class_bind_template_child (widget_class, FpPathPanel, notes);
  gtk_widget_class_bind_template_child (widget_class, FpPathPanel, by_thread);
  gtk_widget_class_bind_template_child (widget_class, FpPathPanel, by_status);
  gtk_widget_class_bind_template_child (widget_class, FpPathPanel, by_process);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
}

static void
fp_path_panel_init (FpPathPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
