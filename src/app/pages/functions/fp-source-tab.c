/* A function's source, with the costs of its lines in the gutter. */
#include "config.h"

#include "app/pages/functions/fp-source-listing.h"
#include "app/parts/fp-ui.h"
#include "widgets/fp-theme.h"

#include <glib/gi18n.h>
#include <gtksourceview/gtksource.h>

#define N_HEATS 6
#define GUTTER_PADDING 8

G_DECLARE_FINAL_TYPE (FpSourceTab, fp_source_tab, FP, SOURCE_TAB, FpFunctionTab)

typedef enum
{
  GUTTER_SELF,
  GUTTER_TOTAL,
  GUTTER_NUMBER,
  N_GUTTERS
} Gutter;

struct _FpSourceTab
{
  FpFunctionTab parent_instance;
  FpJob *job;
  FpSourceListing *listing;

  GtkTextView *view;
  GtkTextBuffer *buffer;
  GtkTextTag *heats[N_HEATS];
  GtkWidget *gutters[N_GUTTERS];
  GtkWidget *headings[GUTTER_NUMBER];
  GtkLabel *path;
  GtkDropDown *files;
};

G_DEFINE_FINAL_TYPE (FpSourceTab, fp_source_tab, FP_TYPE_FUNCTION_TAB)

typedef struct
{
  FpChoice *choice;
  guint file;
} Request;

static gpointer
make_listing (gpointer input, GCancellable *cancellable, GError **error)
{
  const Request *request = input;

  return fp_source_listing_new (request->choice, request->file);
}

static void
free_request (gpointer request)
{
  fp_choice_unref (((Request *)request)->choice);
  g_free (request);
}

static void
start (FpSourceTab *self, guint file)
{
  const Request request
      = { fp_choice_ref (fp_function_tab_get_choice (FP_FUNCTION_TAB (self))), file };

  fp_job_start (self->job, g_memdup2 (&request, sizeof request));
}

static void
on_file_chosen (FpSourceTab *self)
{
  if (fp_function_tab_get_choice (FP_FUNCTION_TAB (self)) != NULL)
    start (self, gtk_drop_down_get_selected (self->files));
}

static char *
get_gutter_text (const FpListedLine *line, Gutter gutter)
{
  if (gutter == GUTTER_NUMBER)
    return g_strdup_printf ("%u", line->number);
  return g_strdup (line->total == NULL ? "" : gutter == GUTTER_SELF ? line->self : line->total);
}

static void
on_query_data (FpSourceTab *self, GObject *lines, guint index, GtkWidget *renderer)
{
  Gutter gutter = 0;

  while (self->gutters[gutter] != renderer)
    gutter++;

  g_autofree char *text = self->listing != NULL && index < self->listing->lines.len
                              ? get_gutter_text (&self->listing->lines.data[index], gutter)
                              : NULL;
  if (text == NULL || gutter == GUTTER_NUMBER)
    {
      gtk_source_gutter_renderer_text_set_text (GTK_SOURCE_GUTTER_RENDERER_TEXT (renderer),
                                                text != NULL ? text : "", -1);
      return;
    }

  /* Whatever the CSS says, the cursor's line would get the dim colour of its number. */
  g_autofree char *markup = g_markup_printf_escaped ("<span color='#%06x' alpha='100%%'>%s</span>",
                                                     fp_theme_get_palette ()->text, text);
  gtk_source_gutter_renderer_text_set_markup (GTK_SOURCE_GUTTER_RENDERER_TEXT (renderer), markup,
                                              -1);
}

static void
fit_gutter (FpSourceTab *self, Gutter gutter)
{
  g_autofree char *longest = g_strdup (
      gutter != GUTTER_NUMBER ? gtk_label_get_text (GTK_LABEL (self->headings[gutter])) : "");
  int width;

  for (gsize i = 0; i < self->listing->lines.len; i++)
    {
      g_autofree char *text = get_gutter_text (&self->listing->lines.data[i], gutter);

      if (g_utf8_strlen (text, -1) > g_utf8_strlen (longest, -1))
        {
          g_free (longest);
          longest = g_steal_pointer (&text);
        }
    }

  g_autoptr (PangoLayout) layout
      = gtk_widget_create_pango_layout (GTK_WIDGET (self->view), longest);
  pango_layout_get_pixel_size (layout, &width, NULL);
  gtk_widget_set_size_request (self->gutters[gutter], width + 2 * GUTTER_PADDING, -1);
  if (gutter == GUTTER_NUMBER)
    return;
  gtk_widget_set_size_request (self->headings[gutter], width + 2 * GUTTER_PADDING, -1);
  gtk_widget_set_visible (self->headings[gutter], self->listing->has_costs);
  gtk_widget_set_visible (self->gutters[gutter], self->listing->has_costs);
}

static void
show_files (FpSourceTab *self)
{
  const FpSourceListing *listing = self->listing;
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);
  const char *note
      = listing->problem != NULL ? listing->problem : listing->files[listing->shown_file];

  for (gsize i = 0; listing->files[i] != NULL; i++)
    gtk_string_list_take (names, g_path_get_basename (listing->files[i]));
  g_signal_handlers_block_by_func (self->files, on_file_chosen, self);
  gtk_drop_down_set_model (self->files, G_LIST_MODEL (names));
  gtk_drop_down_set_selected (self->files, listing->shown_file);
  g_signal_handlers_unblock_by_func (self->files, on_file_chosen, self);
  gtk_widget_set_visible (GTK_WIDGET (self->files), listing->files[1] != NULL);
  gtk_label_set_text (self->path, note);
  gtk_label_set_ellipsize (self->path,
                           listing->problem != NULL ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_MIDDLE);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->path), note);
}

static void
show_text (FpSourceTab *self)
{
  const FpSourceListing *listing = self->listing;
  g_autofree char *name = g_path_get_basename (listing->files[listing->shown_file]);
  GtkTextIter from, to;

  gtk_source_buffer_set_language (GTK_SOURCE_BUFFER (self->buffer),
                                  gtk_source_language_manager_guess_language (
                                      gtk_source_language_manager_get_default (), name, NULL));
  gtk_text_buffer_set_text (self->buffer, listing->text->str, -1);
  for (guint i = 0; i < listing->lines.len; i++)
    {
      /* Without costs, the tint marks where the function starts. */
      const double heat = listing->has_costs          ? listing->lines.data[i].heat
                          : i == listing->first_shown ? 0.3
                                                      : 0;

      if (heat == 0)
        continue;
      gtk_text_buffer_get_iter_at_line (self->buffer, &from, (int)i);
      gtk_text_buffer_get_iter_at_line (self->buffer, &to, (int)i + 1);
      gtk_text_buffer_apply_tag (self->buffer, self->heats[(int)(heat * (N_HEATS - 1))], &from,
                                 &to);
    }
  gtk_text_buffer_get_iter_at_line (self->buffer, &from, (int)listing->first_shown);
  gtk_text_buffer_place_cursor (self->buffer, &from);
  gtk_text_view_scroll_to_mark (self->view, gtk_text_buffer_get_insert (self->buffer), 0, TRUE, 1,
                                listing->has_costs ? 0.5 : 0.15);
}

static void
on_listed (gpointer owner, gpointer listing, const GError *error)
{
  FpSourceTab *self = owner;

  g_clear_pointer (&self->listing, fp_source_listing_free);
  self->listing = listing;
  if (error != NULL)
    {
      fp_function_tab_set_message (owner, error->message);
      return;
    }
  fp_function_tab_set_message (owner,
                               self->listing->lines.len == 0 ? self->listing->problem : NULL);
  if (self->listing->files[0] == NULL)
    return;
  show_files (self);
  for (Gutter gutter = 0; gutter < N_GUTTERS; gutter++)
    fit_gutter (self, gutter);
  show_text (self);
}

static void
fp_source_tab_show (FpFunctionTab *tab, FpChoice *choice)
{
  FpSourceTab *self = FP_SOURCE_TAB (tab);

  fp_job_cancel (self->job);
  if (choice != NULL)
    start (self, 0);
  else
    fp_function_tab_set_message (tab, "");
}

static void
follow_style (FpSourceTab *self)
{
  const gboolean dark = fp_theme_get_palette ()->dark;

  gtk_source_buffer_set_style_scheme (
      GTK_SOURCE_BUFFER (self->buffer),
      gtk_source_style_scheme_manager_get_scheme (gtk_source_style_scheme_manager_get_default (),
                                                  dark ? "Adwaita-dark" : "Adwaita"));
}

static void
make_view (FpSourceTab *self)
{
  self->view = g_object_new (GTK_SOURCE_TYPE_VIEW, "editable", FALSE, "cursor-visible", FALSE,
                             "monospace", TRUE, "left-margin", 6, NULL);
  self->buffer = gtk_text_view_get_buffer (self->view);
  gtk_text_buffer_set_enable_undo (self->buffer, FALSE);
  gtk_source_buffer_set_highlight_matching_brackets (GTK_SOURCE_BUFFER (self->buffer), FALSE);
  gtk_widget_add_css_class (GTK_WIDGET (self->view), "source");
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->view), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Source Code"), -1);
  for (int i = 0; i < N_HEATS; i++)
    self->heats[i] = gtk_text_buffer_create_tag (
        self->buffer, NULL, "paragraph-background-rgba",
        &(GdkRGBA){ 1, 0.52F, 0.16F, 0.05F + 0.06F * (float)i }, NULL);
  for (Gutter gutter = 0; gutter < N_GUTTERS; gutter++)
    {
      self->gutters[gutter] = g_object_new (GTK_SOURCE_TYPE_GUTTER_RENDERER_TEXT, "xalign", 1.0,
                                            "yalign", 0.5, "xpad", GUTTER_PADDING, NULL);
      gtk_widget_add_css_class (self->gutters[gutter],
                                gutter == GUTTER_NUMBER ? "line-number" : "line-cost");
      g_signal_connect_object (self->gutters[gutter], "query-data", G_CALLBACK (on_query_data),
                               self, G_CONNECT_SWAPPED);
      gtk_source_gutter_insert (
          gtk_source_view_get_gutter (GTK_SOURCE_VIEW (self->view), GTK_TEXT_WINDOW_LEFT),
          GTK_SOURCE_GUTTER_RENDERER (self->gutters[gutter]), (int)gutter);
    }
  fp_theme_watch (self, G_CALLBACK (follow_style));
  follow_style (self);
}

static GtkWidget *
make_heading (FpSourceTab *self)
{
  const char *const titles[] = { [GUTTER_SELF] = _ ("Self"), [GUTTER_TOTAL] = _ ("Total") };
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0));

  for (gsize i = 0; i < G_N_ELEMENTS (titles); i++)
    {
      self->headings[i] = g_object_new (GTK_TYPE_LABEL, "label", titles[i], "xalign", 1.0, NULL);
      gtk_box_append (box, self->headings[i]);
    }
  self->path = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                             PANGO_ELLIPSIZE_MIDDLE, NULL);
  self->files = GTK_DROP_DOWN (gtk_drop_down_new (NULL, NULL));
  fp_drop_down_name_button (self->files);
  fp_widget_set_hint (GTK_WIDGET (self->files), _ ("Files Inlined in This Function"));
  g_signal_connect_object (self->files, "notify::selected", G_CALLBACK (on_file_chosen), self,
                           G_CONNECT_SWAPPED);
  gtk_widget_add_css_class (GTK_WIDGET (box), "source-heading");
  gtk_box_append (box, GTK_WIDGET (self->path));
  gtk_box_append (box, GTK_WIDGET (self->files));
  return GTK_WIDGET (box);
}

FpFunctionTab *
fp_source_tab_new (FpViewState *state)
{
  static const FpJobFuncs funcs
      = { make_listing, on_listed, free_request, (GDestroyNotify)fp_source_listing_free };
  FpSourceTab *self = g_object_new (fp_source_tab_get_type (), NULL);

  self->job = fp_view_state_create_job (state, &funcs, self);
  return FP_FUNCTION_TAB (self);
}

static void
fp_source_tab_dispose (GObject *object)
{
  FpSourceTab *self = FP_SOURCE_TAB (object);

  fp_job_clear (&self->job);
  g_clear_pointer (&self->listing, fp_source_listing_free);
  G_OBJECT_CLASS (fp_source_tab_parent_class)->dispose (object);
}

/* GtkSourceView reads its list of languages on first use, which must not be a click. */
static gboolean
list_languages (gpointer data)
{
  gtk_source_language_manager_get_language_ids (gtk_source_language_manager_get_default ());
  return G_SOURCE_REMOVE;
}

static void
fp_source_tab_class_init (FpSourceTabClass *klass)
{
  gtk_source_init ();
  g_idle_add_full (G_PRIORITY_LOW, list_languages, NULL, NULL);
  G_OBJECT_CLASS (klass)->dispose = fp_source_tab_dispose;
  FP_FUNCTION_TAB_CLASS (klass)->show = fp_source_tab_show;
}

static void
fp_source_tab_init (FpSourceTab *self)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));

  make_view (self);
  gtk_box_append (box, make_heading (self));
  gtk_box_append (
      box, g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->view, "vexpand", TRUE, NULL));
  fp_function_tab_set_content (FP_FUNCTION_TAB (self), GTK_WIDGET (box));
}
