#include "app/parts/fp-panes.h"

#include "app/state/fp-settings.h"

#include <math.h>

#define KEY "pane-sizes"
#define DATA "fp-divider"
#define ID_DATA "fp-divider-id"

/* A size is as the schema describes it, or 0 for none. */
typedef struct
{
  char *name;
  double size;
  double first_size;
  enum
  {
    DIVIDER_UNSEEN,
    DIVIDER_RESTORING,
    DIVIDER_PLACED
  } stage;
} Divider;

static int
get_length (GtkPaned *paned)
{
  return gtk_widget_get_size (GTK_WIDGET (paned),
                              gtk_orientable_get_orientation (GTK_ORIENTABLE (paned)));
}

/* It measures what stays the same when the window is resized. */
static double
measure (GtkPaned *paned)
{
  const int position = gtk_paned_get_position (paned);

  if (!gtk_paned_get_resize_start_child (paned))
    return position;
  return gtk_paned_get_resize_end_child (paned) ? (double)position / MAX (get_length (paned), 1)
                                                : position - get_length (paned);
}

static gboolean
restore (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  GtkPaned *paned = GTK_PANED (widget);
  Divider *divider = data;
  g_autoptr (GVariant) sizes = g_settings_get_value (fp_settings_get (), KEY);
  const double length = get_length (paned);
  double size;

  if (g_variant_lookup (sizes, divider->name, "d", &size) && isfinite (size))
    {
      const double position = size < 0 ? length + size : size < 1 ? size * length : size;

      gtk_paned_set_position (paned, (int)lround (CLAMP (position, 0, length)));
    }
  divider->size = divider->first_size = measure (paned);
  divider->stage = DIVIDER_PLACED;
  return G_SOURCE_REMOVE;
}

/* The limits are first set when both panes have been given room. */
static void
on_limit_changed (GtkPaned *paned, GParamSpec *pspec, Divider *divider)
{
  if (divider->stage != DIVIDER_UNSEEN)
    return;
  divider->stage = DIVIDER_RESTORING;
  gtk_widget_add_tick_callback (GTK_WIDGET (paned), restore, divider, NULL);
}

static void
on_moved (GtkPaned *paned, GParamSpec *pspec, Divider *divider)
{
  gboolean is_chosen;

  g_object_get (paned, "position-set", &is_chosen, NULL);
  if (divider->stage == DIVIDER_PLACED && is_chosen)
    divider->size = measure (paned);
}

static void
save (GtkPaned *paned, const Divider *divider)
{
  if (divider->size == divider->first_size)
    return;

  g_autoptr (GVariant) sizes = g_settings_get_value (fp_settings_get (), KEY);
  GVariantBuilder all = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a{sd}"));
  GVariantIter iter;
  const char *name;
  double size;

  g_variant_iter_init (&iter, sizes);
  while (g_variant_iter_next (&iter, "{&sd}", &name, &size))
    if (!g_str_equal (name, divider->name))
      g_variant_builder_add (&all, "{sd}", name, size);
  g_variant_builder_add (&all, "{sd}", divider->name, divider->size);
  g_settings_set_value (fp_settings_get (), KEY, g_variant_builder_end (&all));
}

static void
divider_free (gpointer data)
{
  g_autofree Divider *divider = data;

  g_free (divider->name);
}

static void
remember (GtkPaned *paned, const char *scope)
{
  const char *given = g_object_get_data (G_OBJECT (paned), ID_DATA);
  const char *id = given != NULL ? given : gtk_buildable_get_buildable_id (GTK_BUILDABLE (paned));

  /* GtkBuilder makes up ids such as ___object_1___. */
  if (id == NULL || id[0] == '_' || g_object_get_data (G_OBJECT (paned), DATA) != NULL)
    return;

  Divider *divider = g_new0 (Divider, 1);

  divider->name = g_strconcat (scope, "/", id, NULL);
  g_object_set_data_full (G_OBJECT (paned), DATA, divider, divider_free);
  g_signal_connect (paned, "notify::max-position", G_CALLBACK (on_limit_changed), divider);
  g_signal_connect (paned, "notify::position", G_CALLBACK (on_moved), divider);
  g_signal_connect (paned, "unrealize", G_CALLBACK (save), divider);
}

void
fp_panes_remember (GtkWidget *root, const char *scope)
{
  if (GTK_IS_PANED (root))
    remember (GTK_PANED (root), scope);
  for (GtkWidget *child = gtk_widget_get_first_child (root); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    fp_panes_remember (child, scope);
}

void
fp_panes_set_id (GtkPaned *paned, const char *id)
{
  g_object_set_data_full (G_OBJECT (paned), ID_DATA, g_strdup (id), g_free);
}

void
fp_panes_disregard (GtkPaned *paned)
{
  Divider *divider = g_object_get_data (G_OBJECT (paned), DATA);

  if (divider != NULL)
    divider->size = divider->first_size = measure (paned);
}
