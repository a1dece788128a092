#include "config.h"

#include "app/pages/critical-path/fp-path-layout.h"
#include "app/parts/fp-panes.h"
#include "widgets/fp-theme.h"

#include <glib/gi18n.h>

#define ROOM_FOR_SUMMARY 840
#define ROOM_FOR_TIME 550
#define TALL_HEIGHT 650
#define SUMMARY_WIDTH 310
#define TIME_HEIGHT 192
#define LEAST_TIME_HEIGHT 100

struct _FpPathLayout
{
  AdwBin parent_instance;
  GtkWidget *parts[FP_N_PATH_PARTS];
  GtkToggleButton *buttons[FP_N_PATH_PARTS];
  GtkWidget *graphs;
  GtkWidget *switcher;
  guint refit_source;
  gboolean is_placing;
  gboolean divider_was_moved; /* by the user */
};

G_DEFINE_FINAL_TYPE (FpPathLayout, fp_path_layout, ADW_TYPE_BIN)

static gboolean
takes_turns (FpPathLayout *self, FpPathPart part)
{
  return gtk_widget_get_visible (GTK_WIDGET (self->buttons[part]));
}

static void
show_parts (FpPathLayout *self)
{
  for (int part = 0; part < FP_N_PATH_PARTS; part++)
    gtk_widget_set_visible (self->parts[part],
                            !takes_turns (self, part)
                                || gtk_toggle_button_get_active (self->buttons[part]));
  gtk_widget_set_visible (self->graphs,
                          !gtk_toggle_button_get_active (self->buttons[FP_PART_SUMMARY]));
}

/* Until the user moves the divider, the graphs go halves on what a tall window adds. */
static void
place_divider (FpPathLayout *self, int height)
{
  GtkWidget *widget = GTK_WIDGET (self);
  const int added = MAX (height - fp_theme_scale_length (widget, TALL_HEIGHT), 0);

  gtk_paned_set_position (
      GTK_PANED (self->graphs),
      MAX (height - fp_theme_scale_length (widget, TIME_HEIGHT) - added / 2, 0));
}

static void
on_divider_moved (FpPathLayout *self)
{
  self->divider_was_moved |= !self->is_placing;
}

static void
refit (gpointer data)
{
  FpPathLayout *self = data;
  const gboolean is_folded[FP_N_PATH_PARTS] = {
    [FP_PART_TIME] = gtk_widget_get_height (data) < fp_theme_scale_length (data, ROOM_FOR_TIME),
    [FP_PART_SUMMARY]
    = gtk_widget_get_width (data) < fp_theme_scale_length (data, ROOM_FOR_SUMMARY),
  };

  self->refit_source = 0;
  for (int part = FP_PART_TIME; part < FP_N_PATH_PARTS; part++)
    {
      gtk_widget_set_visible (GTK_WIDGET (self->buttons[part]), is_folded[part]);
      if (!is_folded[part] && gtk_toggle_button_get_active (self->buttons[part]))
        gtk_toggle_button_set_active (self->buttons[FP_PART_FLAME], TRUE);
    }
  gtk_widget_set_size_request (self->parts[FP_PART_SUMMARY],
                               fp_theme_scale_length (data, SUMMARY_WIDTH), -1);
  gtk_widget_set_visible (self->switcher, is_folded[FP_PART_TIME] || is_folded[FP_PART_SUMMARY]);
  show_parts (self);
}

void
fp_path_layout_reveal (FpPathLayout *self, FpPathPart part)
{
  gtk_toggle_button_set_active (self->buttons[takes_turns (self, part) ? part : FP_PART_FLAME],
                                TRUE);
}

static GtkWidget *
create_paned (const char *id,
              GtkOrientation orientation,
              GtkWidget *main_part,
              GtkWidget *side_part)
{
  GtkWidget *paned = g_object_new (GTK_TYPE_PANED, "orientation", orientation, "start-child",
                                   main_part, "end-child", side_part, "resize-end-child", FALSE,
                                   "shrink-start-child", FALSE, "shrink-end-child", FALSE, NULL);

  fp_panes_set_id (GTK_PANED (paned), id);
  return paned;
}

void
fp_path_layout_fill (FpPathLayout *self, GtkWidget *const *parts, GtkBox *switcher)
{
  static const char *const labels[FP_N_PATH_PARTS]
      = { N_ ("Flames"), N_ ("Time Graph"), N_ ("Summary") };

  for (int part = 0; part < FP_N_PATH_PARTS; part++)
    {
      self->parts[part] = parts[part];
      self->buttons[part]
          = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", _ (labels[part]), "group",
                          self->buttons[FP_PART_FLAME], "active", part == FP_PART_FLAME, NULL);
      g_signal_connect_object (self->buttons[part], "toggled", G_CALLBACK (show_parts), self,
                               G_CONNECT_SWAPPED);
      gtk_box_append (switcher, GTK_WIDGET (self->buttons[part]));
    }
  self->switcher = GTK_WIDGET (switcher);
  self->graphs = create_paned ("graphs_divider", GTK_ORIENTATION_VERTICAL, parts[FP_PART_FLAME],
                               parts[FP_PART_TIME]);
  g_signal_connect_object (self->graphs, "notify::position", G_CALLBACK (on_divider_moved), self,
                           G_CONNECT_SWAPPED);
  gtk_widget_set_size_request (parts[FP_PART_TIME], -1, LEAST_TIME_HEIGHT);
  gtk_widget_set_visible (self->switcher, FALSE);
  adw_bin_set_child (ADW_BIN (self), create_paned ("summary_divider", GTK_ORIENTATION_HORIZONTAL,
                                                   self->graphs, parts[FP_PART_SUMMARY]));
  show_parts (self);
}

/* It can always fold down to the flame graph, so it asks for no more. */
static void
fp_path_layout_measure (GtkWidget *widget,
                        GtkOrientation orientation,
                        int for_size,
                        int *minimum,
                        int *natural,
                        int *minimum_baseline,
                        int *natural_baseline)
{
  gtk_widget_measure (FP_PATH_LAYOUT (widget)->parts[FP_PART_FLAME], orientation, -1, minimum,
                      natural, NULL, NULL);
}

static void
fp_path_layout_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  FpPathLayout *self = FP_PATH_LAYOUT (widget);
  GtkWidget *child = adw_bin_get_child (ADW_BIN (self));
  int least_width, least_height;

  self->is_placing = TRUE;
  if (!self->divider_was_moved)
    place_divider (self, height);
  gtk_widget_measure (child, GTK_ORIENTATION_HORIZONTAL, -1, &least_width, NULL, NULL, NULL);
  gtk_widget_measure (child, GTK_ORIENTATION_VERTICAL, MAX (width, least_width), &least_height,
                      NULL, NULL, NULL);
  gtk_widget_allocate (child, MAX (width, least_width), MAX (height, least_height), -1, NULL);
  if (!self->divider_was_moved)
    fp_panes_disregard (GTK_PANED (self->graphs));
  self->is_placing = FALSE;

  /* Widgets cannot be shown or hidden during allocation. */
  if (self->refit_source == 0)
    self->refit_source = g_idle_add_once (refit, self);
}

static void
fp_path_layout_dispose (GObject *object)
{
  g_clear_handle_id (&FP_PATH_LAYOUT (object)->refit_source, g_source_remove);
  G_OBJECT_CLASS (fp_path_layout_parent_class)->dispose (object);
}

static void
fp_path_layout_class_init (FpPathLayoutClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = fp_path_layout_dispose;
  GTK_WIDGET_CLASS (klass)->measure = fp_path_layout_measure;
  GTK_WIDGET_CLASS (klass)->size_allocate = fp_path_layout_size_allocate;
}

static void
fp_path_layout_init (FpPathLayout *self)
{
  gtk_widget_set_layout_manager (GTK_WIDGET (self), NULL);
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
}
