#include "config.h"

#include "app/fp-window.h"

#include "app/event-types/fp-event-editor.h"
#include "app/fp-pages.h"
#include "app/fp-warm-up.h"
#include "app/fp-window-private.h"
#include "app/parts/fp-baseline-bar.h"
#include "app/parts/fp-notices.h"
#include "app/parts/fp-panes.h"
#include "app/parts/fp-range-bar.h"
#include "app/parts/fp-search-bar.h"
#include "app/parts/fp-thread-list.h"
#include "app/parts/fp-ui.h"
#include "app/parts/fp-welcome.h"
#include "app/state/fp-settings.h"
#include "widgets/fp-theme.h"

#include <glib/gi18n.h>

/* A narrower window shows the threads or the event types, but not both. */
#define TWO_PANELS_WIDTH 1100
#define SHORT_HEIGHT 700
#define WARNINGS_TOAST_SECONDS 10
/* A stored size is not trusted to fit a surface. */
#define MAX_SIDE 16384

struct _FpWindow
{
  AdwApplicationWindow parent_instance;
  FpViewState *state;
  FpLoader *loader;
  FpBaselineLoader *baseline_loader;
  AdwToast *warnings_toast;

  AdwViewSwitcherTitle *title;
  GtkWidget *open_button;
  GtkWidget *spinner;
  GtkWidget *sidebar_button;
  GtkWidget *search_button;
  GtkWidget *warnings_button;
  AdwButtonContent *warnings_count;
  FpNotices *notices;
  AdwToastOverlay *toasts;
  GtkStack *screens;
  FpWelcome *welcome;
  GtkLabel *loading_title;
  GtkProgressBar *progress;
  FpThreadList *thread_list;
  FpRangeBar *range_bar;
  FpBaselineBar *baseline_bar;
  GtkMenuButton *menu_button;
  FpSearchBar *search_bar;
  AdwViewStack *pages;
  FpEventEditor *editor;
  gboolean sidebar_gave_way;
  int last_width;
};

G_DEFINE_FINAL_TYPE (FpWindow, fp_window, ADW_TYPE_APPLICATION_WINDOW)

static void
focus_page (FpWindow *self)
{
  gtk_widget_grab_focus (adw_view_stack_get_visible_child (self->pages));
}

/* GTK can leave the focus on a hidden widget, and then ignores the window's shortcuts. */
static void
rescue_focus (FpWindow *self)
{
  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (self));

  if (focus != NULL && !gtk_widget_get_mapped (focus) && gtk_widget_get_mapped (GTK_WIDGET (self)))
    gtk_window_set_focus (GTK_WINDOW (self), NULL);
}

static void
show_progress (FpWindow *self)
{
  const double fraction = fp_loader_get_fraction (self->loader);

  fp_label_take_text (
      self->loading_title,
      g_strdup_printf (_ ("Opening “%s”"), fp_loader_get_loading_name (self->loader)));
  if (fraction > 0)
    gtk_progress_bar_set_fraction (self->progress, fraction);
  else
    gtk_progress_bar_pulse (self->progress);
}

static void
show_title (FpWindow *self, const char *name)
{
  g_autofree char *title
      = name != NULL ? g_strdup_printf (_ ("%s – Flamepath"), name) : g_strdup (_ ("Flamepath"));

  gtk_window_set_title (GTK_WINDOW (self), title);
  adw_view_switcher_title_set_title (self->title, name != NULL ? name : title);
  fp_thread_list_set_title (self->thread_list, name);
}

static void
show_screen (FpWindow *self)
{
  const FpRecording *recording = fp_view_state_get_recording (self->state);
  /* A quick load replaces an open recording without a flash of the progress bar. */
  const gboolean loading = fp_loader_is_loading (self->loader)
                           && (recording == NULL || fp_loader_is_slow (self->loader));
  const gboolean viewing = recording != NULL && !loading;
  const guint n_warnings = viewing ? recording->warnings->len : 0;
  const gboolean was_viewing = gtk_widget_get_visible (self->search_button);
  g_autofree char *count = g_strdup_printf ("%u", n_warnings);

  if (loading)
    show_progress (self);
  show_title (self, viewing ? fp_loader_get_open_name (self->loader) : NULL);
  gtk_stack_set_visible_child_name (self->screens, loading   ? "loading"
                                                   : viewing ? "recording"
                                                             : "welcome");
  adw_view_switcher_title_set_view_switcher_enabled (self->title, viewing);
  gtk_widget_set_visible (self->sidebar_button, viewing);
  gtk_widget_set_visible (self->search_button, viewing);
  gtk_widget_set_visible (self->warnings_button, n_warnings > 0);
  gtk_widget_set_visible (GTK_WIDGET (self->notices), !loading);
  adw_button_content_set_label (self->warnings_count, count);
  fp_window_actions_update (self, viewing);
  if (viewing && !was_viewing)
    focus_page (self);
}

static gboolean
can_fill (GtkWidget *page, const FpRecording *recording)
{
  const FpPageClass *klass = FP_PAGE_GET_CLASS (page);

  return klass->check == NULL || klass->check (recording) == NULL;
}

/* With neither stacks nor states, advice on recording is the most useful thing to show. */
static void
leave_empty_page (FpWindow *self, const FpRecording *recording)
{
  if (recording == NULL || can_fill (adw_view_stack_get_visible_child (self->pages), recording))
    return;
  if (can_fill (adw_view_stack_get_child_by_name (self->pages, "flame"), recording))
    fp_window_show_page (self, "flame");
  else if (recording->has_states)
    fp_window_show_page (self, "timeline");
}

static void
on_state_changed (FpWindow *self, FpViewChange changes)
{
  if (!(changes & FP_CHANGE_RECORDING))
    return;
  if (self->warnings_toast != NULL)
    adw_toast_dismiss (self->warnings_toast);
  leave_empty_page (self, fp_view_state_get_recording (self->state));
  show_screen (self);
}

FpWindow *
fp_window_new (GtkApplication *application)
{
  return g_object_new (FP_TYPE_WINDOW, "application", application, NULL);
}

FpViewState *
fp_window_get_state (FpWindow *self)
{
  return self->state;
}

FpLoader *
fp_window_get_loader (FpWindow *self)
{
  return self->loader;
}

FpPage *
fp_window_get_page (FpWindow *self)
{
  return FP_PAGE (adw_view_stack_get_visible_child (self->pages));
}

FpPage *
fp_window_show_page (FpWindow *self, const char *name)
{
  GtkWidget *page = adw_view_stack_get_child_by_name (self->pages, name);

  if (page == NULL)
    return NULL;
  adw_view_stack_set_visible_child (self->pages, page);
  focus_page (self);
  return FP_PAGE (page);
}

char *
fp_window_describe_baseline (FpWindow *self)
{
  return fp_baseline_loader_describe (self->baseline_loader);
}

void
fp_window_start_search (FpWindow *self)
{
  fp_search_bar_start (self->search_bar);
}

void
fp_window_toggle_editor (FpWindow *self)
{
  GtkWidget *sidebar = GTK_WIDGET (self->thread_list);
  const gboolean opens = !gtk_widget_get_visible (GTK_WIDGET (self->editor));

  if (opens)
    self->sidebar_gave_way = gtk_widget_get_visible (sidebar)
                             && gtk_widget_get_width (GTK_WIDGET (self)) < TWO_PANELS_WIDTH;
  if (self->sidebar_gave_way)
    gtk_widget_set_visible (sidebar, !opens);
  gtk_widget_set_visible (GTK_WIDGET (self->editor), opens);
  if (opens)
    gtk_widget_child_focus (GTK_WIDGET (self->editor), GTK_DIR_TAB_FORWARD);
  else
    focus_page (self);
}

/* libadwaita 1.2 frees a toast once it has faded, even if it is still sliding in, and then crashes.
 * Unmapping the overlay ends the slide, and is cheap because the overlay has no child. */
static void
end_toast_slide (GtkWidget *overlay)
{
  gtk_widget_set_child_visible (overlay, FALSE);
  gtk_widget_set_child_visible (overlay, TRUE);
}

static void
add_toast (FpWindow *self, AdwToast *toast)
{
  g_signal_connect_object (toast, "dismissed", G_CALLBACK (end_toast_slide), self->toasts,
                           G_CONNECT_SWAPPED);
  adw_toast_overlay_add_toast (self->toasts, toast);
}

static void
show_toast (GtkWidget *widget, const char *action, GVariant *message)
{
  g_autofree char *markup = g_markup_escape_text (g_variant_get_string (message, NULL), -1);

  add_toast (FP_WINDOW (widget), adw_toast_new (markup));
}

static void
show_error (GtkWidget *widget, const char *action, GVariant *message)
{
  fp_notices_show_error (FP_WINDOW (widget)->notices, g_variant_get_string (message, NULL));
}

static void
on_height_changed (GtkWidget *widget, GParamSpec *pspec, GdkSurface *surface)
{
  if (gdk_surface_get_height (surface) < fp_theme_scale_length (widget, SHORT_HEIGHT))
    gtk_widget_add_css_class (widget, FP_SHORT_WINDOW);
  else
    gtk_widget_remove_css_class (widget, FP_SHORT_WINDOW);
}

/* The least width is the same at any height. Asked for one that is too low, a GtkBox searches
 * widths up to a million pixels, and then logs a critical error over a child's baseline. */
static void
fp_window_measure (GtkWidget *widget,
                   GtkOrientation orientation,
                   int for_size,
                   int *minimum,
                   int *natural,
                   int *minimum_baseline,
                   int *natural_baseline)
{
  GTK_WIDGET_CLASS (fp_window_parent_class)
      ->measure (widget, orientation, orientation == GTK_ORIENTATION_HORIZONTAL ? -1 : for_size,
                 minimum, natural, minimum_baseline, natural_baseline);
}

/* With both panels open, the window could not get much narrower. */
static void
on_width_changed (FpWindow *self, GParamSpec *pspec, GdkSurface *surface)
{
  const int width = gdk_surface_get_width (surface);

  if (width < MIN (self->last_width, TWO_PANELS_WIDTH)
      && gtk_widget_get_visible (GTK_WIDGET (self->editor))
      && gtk_widget_get_visible (GTK_WIDGET (self->thread_list)))
    {
      self->sidebar_gave_way = TRUE;
      gtk_widget_set_visible (GTK_WIDGET (self->thread_list), FALSE);
    }
  self->last_width = width;
}

static void
fp_window_realize (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (fp_window_parent_class)->realize (widget);
  g_signal_connect_object (gtk_native_get_surface (GTK_NATIVE (widget)), "notify::height",
                           G_CALLBACK (on_height_changed), widget, G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_native_get_surface (GTK_NATIVE (widget)), "notify::width",
                           G_CALLBACK (on_width_changed), widget, G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_widget_get_frame_clock (widget), "after-paint",
                           G_CALLBACK (rescue_focus), widget, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

static void
restore_layout (FpWindow *self)
{
  GSettings *settings = fp_settings_get ();
  g_autoptr (GtkSelectionModel) pages = adw_view_stack_get_pages (self->pages);
  int width, height;

  g_settings_get (settings, "window-size", "(ii)", &width, &height);
  gtk_window_set_default_size (GTK_WINDOW (self), CLAMP (width, 1, MAX_SIDE),
                               CLAMP (height, 1, MAX_SIDE));
  if (g_settings_get_boolean (settings, "window-maximized"))
    gtk_window_maximize (GTK_WINDOW (self));
  gtk_widget_set_visible (GTK_WIDGET (self->thread_list),
                          g_settings_get_boolean (settings, "sidebar-visible"));
  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (pages)); i++)
    {
      g_autoptr (AdwViewStackPage) page = g_list_model_get_item (G_LIST_MODEL (pages), i);

      fp_panes_remember (adw_view_stack_page_get_child (page), adw_view_stack_page_get_name (page));
    }
  fp_panes_remember (GTK_WIDGET (self), "window");
}

/* However the window ends, it is unrealized first. */
static void
fp_window_unrealize (GtkWidget *widget)
{
  const FpWindow *self = FP_WINDOW (widget);
  GSettings *settings = fp_settings_get ();
  int width, height;

  gtk_window_get_default_size (GTK_WINDOW (widget), &width, &height);
  g_settings_set (settings, "window-size", "(ii)", width, height);
  g_settings_set_boolean (settings, "window-maximized",
                          gtk_window_is_maximized (GTK_WINDOW (widget)));
  g_settings_set_boolean (
      settings, "sidebar-visible",
      gtk_widget_get_visible (GTK_WIDGET (self->thread_list))
          || (self->sidebar_gave_way && gtk_widget_get_visible (GTK_WIDGET (self->editor))));
  /* This resets every gesture. One that saw no release, as after the window was dragged, keeps the
   * pressed widget alive, and GTK 4.8 warns if part of a view switcher's button outlives it. */
  gtk_widget_set_sensitive (widget, FALSE);
  GTK_WIDGET_CLASS (fp_window_parent_class)->unrealize (widget);
}

static void
on_warnings_dismissed (FpWindow *self)
{
  g_clear_object (&self->warnings_toast);
}

/* Missing names have a banner of their own. */
static void
point_to_warnings (FpWindow *self, const FpRecording *recording)
{
  const guint n_warnings = recording->warnings->len;

  if (n_warnings <= fp_functions_get_warnings (recording->functions)->len)
    return;

  g_autofree char *title = g_strdup_printf (
      ngettext ("This trace has %u warning", "This trace has %u warnings", n_warnings), n_warnings);

  self->warnings_toast
      = g_object_new (ADW_TYPE_TOAST, "title", title, "button-label", _ ("_View"), "action-name",
                      "win.warnings", "timeout", WARNINGS_TOAST_SECONDS, NULL);
  g_signal_connect_object (self->warnings_toast, "dismissed", G_CALLBACK (on_warnings_dismissed),
                           self, G_CONNECT_SWAPPED);
  add_toast (self, g_object_ref (self->warnings_toast));
}

static void
on_loaded (FpWindow *self, FpLoaderTask task)
{
  if (task != FP_LOADER_NAME && task != FP_LOADER_CORRECT)
    point_to_warnings (self, fp_view_state_get_recording (self->state));
}

static void
on_load_failed (FpWindow *self, const char *message)
{
  fp_show_error (GTK_WIDGET (self), message);
  if (fp_loader_get_too_large (self->loader) != NULL)
    fp_notices_offer_range (self->notices);
}

static void
fp_window_dispose (GObject *object)
{
  FpWindow *self = FP_WINDOW (object);

  /* Its parts may outlive it, and they share the loaders. */
  if (self->loader != NULL)
    {
      g_object_run_dispose (G_OBJECT (self->baseline_loader));
      g_object_run_dispose (G_OBJECT (self->loader));
    }
  g_clear_object (&self->baseline_loader);
  g_clear_object (&self->warnings_toast);
  g_clear_object (&self->loader);
  g_clear_object (&self->state);
  G_OBJECT_CLASS (fp_window_parent_class)->dispose (object);
}

static void
fp_window_class_init (FpWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = fp_window_dispose;
  widget_class->measure = fp_window_measure;
  widget_class->realize = fp_window_realize;
  widget_class->unrealize = fp_window_unrealize;
  g_type_ensure (FP_TYPE_BASELINE_BAR);
  g_type_ensure (FP_TYPE_EVENT_EDITOR);
  g_type_ensure (FP_TYPE_NOTICES);
  g_type_ensure (FP_TYPE_RANGE_BAR);
  g_type_ensure (FP_TYPE_SEARCH_BAR);
  g_type_ensure (FP_TYPE_THREAD_LIST);
  g_type_ensure (FP_TYPE_WELCOME);
  gtk_widget_class_set_template_from_resource (widget_class, FP_RESOURCE ("ui/fp-window.ui"));
  gtk_widget_class_bind_template_child (widget_class, FpWindow, title);
  gtk_widget_class_bind_template_child (widget_class, FpWindow, open_button);
  gtk_widget_class_bind_template_child (widget_class, FpWindow, spinner);
  gtk_widget_class_bind_template_child (widget_class, FpWindow, sidebar_button);
  gtk_widget_class_bind_template_child (widget_class, FpWindow, search_button);
  gtk_widget_class_bind_template_child (widget_class, FpWindow, warnings_button);
  gtk_widget_class_bind_template_child (widget_class, FpWindow, warnings_count);
  gtk_widget_class_bind_template_child (widget_class, FpWindow, notices);
  gtk_widget_class_bind_template_child (widget_class, FpWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, FpWindow, screens);
  gtk_widget_class_bind_template_child (widget_class, FpWindow, welcome);
  gtk_widget_class_bind_template_child (widget_class, FpWindow, loading_title);
  gtk_widget_class_bind_template_child (widget_class, FpWindow, progress);
  gtk_widget_class_bind_template_child (widget_class, FpWindow, thread_list);
  gtk_widget_class_bind_template_child (widget_class, FpWindow, range_bar);
  gtk_widget_class_bind_template_child (widget_class, FpWindow, baseline_bar);
  gtk_widget_class_bind_template_child (widget_class, FpWindow, menu_button);
  gtk_widget_class_bind_template_child (widget_class, FpWindow, search_bar);
  gtk_widget_class_bind_template_child (widget_class, FpWindow, pages);
  gtk_widget_class_bind_template_child (widget_class, FpWindow, editor);
  gtk_widget_class_install_action (widget_class, "win.show-toast", "s", show_toast);
  gtk_widget_class_install_action (widget_class, "win.show-error", "s", show_error);
  fp_window_actions_install (widget_class);
}

static void
fp_window_init (FpWindow *self)
{
  g_autoptr (GPropertyAction) sidebar = NULL;

  self->state = fp_view_state_new ();
  self->loader = fp_loader_new (self->state);
  self->baseline_loader = fp_baseline_loader_new (self->state, self->loader);
  gtk_widget_init_template (GTK_WIDGET (self));

  /* libadwaita gives the arrow no accessible name. */
  fp_widget_set_hint (gtk_widget_get_last_child (self->open_button), _ ("More Ways to Open"));

  fp_welcome_attach (self->welcome, self->loader);
  fp_notices_attach (self->notices, self->state);
  fp_thread_list_attach (self->thread_list, self->state);
  fp_range_bar_attach (self->range_bar, self->state);
  fp_search_bar_attach (self->search_bar, self->state, GTK_TOGGLE_BUTTON (self->search_button));
  fp_event_editor_attach (self->editor, self->state);
  fp_pages_add_all (self->pages, self->state, self->loader);
  fp_baseline_bar_attach (self->baseline_bar, self->state, self->baseline_loader,
                          GTK_WIDGET (self));
  fp_export_actions_attach (self, self->menu_button);
  fp_window_actions_accept_drops (self);
  fp_warm_up_attach (GTK_WIDGET (self));
  restore_layout (self);
  sidebar = g_property_action_new ("sidebar", self->thread_list, "visible");
  g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (sidebar));

  g_object_bind_property (self->state, "busy", self->spinner, "spinning", G_BINDING_DEFAULT);
  g_signal_connect_object (self->state, "changed", G_CALLBACK (on_state_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_swapped (self->loader, "changed", G_CALLBACK (show_screen), self);
  g_signal_connect_swapped (self->loader, "loaded", G_CALLBACK (on_loaded), self);
  g_signal_connect_swapped (self->loader, "failed", G_CALLBACK (on_load_failed), self);
  g_signal_connect_swapped (self->baseline_loader, "failed", G_CALLBACK (fp_show_error), self);
  g_signal_connect_swapped (self->search_bar, "closed", G_CALLBACK (focus_page), self);
  show_screen (self);
}
