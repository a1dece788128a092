#include "config.h"

#include "app/pages/clocks/fp-clocks-page.h"

#include "app/pages/clocks/fp-host-table.h"
#include "app/pages/clocks/fp-pair-statistics.h"
#include "app/parts/fp-advice-view.h"
#include "app/parts/fp-chooser.h"
#include "app/parts/fp-ui.h"
#include "base/fp-text.h"
#include "readers/fp-input-format.h"
#include "widgets/clocks/fp-clock-view.h"
#include "widgets/fp-wrap-box.h"

#include <glib/gi18n.h>

#define MAX_UNSCROLLED_HOSTS 8
#define MAX_FILES_TO_OFFSET 32
#define SCROLLED_HOSTS_HEIGHT 330
#define PICTURE_WIDTH 1500
#define RECORD_PACKETS "sudo flamepath-cli record --kernel -o trace -- ./program"

struct _FpClocksPage
{
  FpPage parent_instance;
  FpRecording *recording; /* the one that is shown */
  FpClockPlotKind kind;
  gboolean is_updating;
  GAction *forget_round_trips;

  GtkWidget *content;
  GtkSwitch *correct;
  GtkDropDown *reference;
  GtkDropDown *analysis;
  GtkScrolledWindow *host_scroller;
  FpHostTable *hosts;
  FpClockView *map;
  GtkWidget *advice;
  GtkWidget *pair_section;
  GtkDropDown *pairs;
  GtkLabel *quality;
  FpClockView *plot;
  GtkGrid *statistics;
  GtkBox *kinds;
  GtkWidget *kind_buttons[FP_N_CLOCK_PLOTS];
};

G_DEFINE_FINAL_TYPE (FpClocksPage, fp_clocks_page, FP_TYPE_PAGE)

static FpLoader *
get_loader (FpClocksPage *self)
{
  return fp_page_get_loader (FP_PAGE (self));
}

static FpClockSettings
copy_settings (FpClocksPage *self)
{
  return fp_clock_settings_copy (fp_loader_get_clocks (get_loader (self)));
}

static void
on_control_changed (FpClocksPage *self)
{
  if (self->is_updating || self->recording == NULL)
    return;

  const guint reference = gtk_drop_down_get_selected (self->reference);
  g_auto (FpClockSettings) settings = copy_settings (self);

  settings.keep_clocks = !gtk_switch_get_active (self->correct);
  settings.analysis = gtk_drop_down_get_selected (self->analysis);
  g_free (settings.reference);
  settings.reference
      = reference > 0 ? g_strdup (self->recording->sync->hosts.data[reference - 1].name) : NULL;
  fp_loader_set_clocks (get_loader (self), &settings);
}

static void
on_offset_chosen (FpClocksPage *self, const char *host, const gint64 *offset)
{
  g_auto (FpClockSettings) settings = copy_settings (self);

  fp_clock_settings_set_offset (&settings, host, offset);
  fp_loader_set_clocks (get_loader (self), &settings);
}

static void
use_round_trips (GtkWidget *widget, const char *const *paths)
{
  FpClocksPage *self = FP_CLOCKS_PAGE (widget);
  g_auto (FpClockSettings) settings = copy_settings (self);

  g_free (settings.round_trip_file);
  settings.round_trip_file = g_strdup (paths[0]);
  fp_loader_set_clocks (get_loader (self), &settings);
}

static void
choose_round_trips (GSimpleAction *action, GVariant *parameter, gpointer widget)
{
  fp_choose (widget, FP_CHOOSE_FILES, _ ("Choose a File of Round-Trip Times"), use_round_trips);
}

static void
forget_round_trips (GSimpleAction *action, GVariant *parameter, gpointer widget)
{
  use_round_trips (widget, (const char *const[]){ NULL });
}

static char *
describe_fit (const FpHostPair *pair)
{
  const char *quality = fp_quality_get_label (pair->fit.quality);

  if (!fp_fit_is_usable (&pair->fit) || !isfinite (pair->accuracy))
    return g_strdup (quality);

  g_autofree char *accuracy = fp_format_duration (pair->accuracy);
  /* Translators: a quality, such as "Accurate", and a duration */
  return g_strdup_printf (pair->is_used ? _ ("%s, ± %s")
                                        : _ ("%s, ± %s, not used for a correction"),
                          quality, accuracy);
}

static gboolean
has_traffic (const FpSync *sync)
{
  for (gsize i = 0; i < sync->pairs.len; i++)
    if (fp_host_pair_count_messages (&sync->pairs.data[i]) > 0)
      return TRUE;
  return sync->n_broadcasts > 0;
}

static void
show_pair (FpClocksPage *self)
{
  if (self->is_updating || self->recording == NULL)
    return;

  const FpSync *sync = self->recording->sync;
  const guint index = gtk_drop_down_get_selected (self->pairs);
  const gboolean has_pair = index < sync->pairs.len && has_traffic (sync);

  gtk_widget_set_visible (self->advice, !has_pair);
  gtk_widget_set_visible (self->pair_section, has_pair);
  fp_clock_view_show_map (self->map, self->recording, has_pair ? index : FP_NONE);
  if (!has_pair)
    return;
  fp_label_take_text (self->quality, describe_fit (&sync->pairs.data[index]));
  fp_pair_statistics_fill (self->statistics, sync, &sync->pairs.data[index]);
  fp_clock_view_show_plot (self->plot, self->recording, index, self->kind);
}

static void
on_kind_toggled (FpClocksPage *self)
{
  for (FpClockPlotKind kind = 0; kind < FP_N_CLOCK_PLOTS; kind++)
    if (gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (self->kind_buttons[kind])))
      self->kind = kind;
  show_pair (self);
}

/* A host stands for the pair that corrects it, or else for its first. */
static void
on_picked (FpClocksPage *self, guint host, guint pair)
{
  const FpSync *sync = self->recording->sync;

  if (host != FP_NONE)
    pair = sync->hosts.data[host].parent != FP_NONE ? sync->hosts.data[host].pair : FP_NONE;
  for (guint i = 0; pair == FP_NONE && i < sync->pairs.len; i++)
    if (sync->pairs.data[i].hosts[0] == host || sync->pairs.data[i].hosts[1] == host)
      pair = i;
  if (pair != FP_NONE)
    gtk_drop_down_set_selected (self->pairs, pair);
}

/* A button is named after one of the plot's actions. */
static void
on_tool_clicked (FpClocksPage *self, GtkBuildable *button)
{
  g_autofree char *action = g_strconcat ("plot.", gtk_buildable_get_buildable_id (button), NULL);

  gtk_widget_activate_action (GTK_WIDGET (self->plot), action, NULL);
}

static void
suit_advice (FpClocksPage *self)
{
  static const FpAdvice no_packets = {
    N_ ("No Packets Between These Hosts"),
    N_ ("Clocks are corrected from the packets that hosts exchange. Set the offsets yourself, or "
        "record net_dev_queue and net_if_receive_skb on each host, like this:"),
    RECORD_PACKETS,
  };
  static const FpAdvice own_clocks = {
    N_ ("Each File Keeps Its Own Clock"),
    N_ ("These files do not tell how their clocks differ. You can set the offsets yourself."),
  };

  fp_advice_view_set_advice (
      FP_ADVICE_VIEW (self->advice),
      fp_recording_format_gives (self->recording, FP_GIVES_PACKETS) ? &no_packets : &own_clocks);
}

static void
fill_lists (FpClocksPage *self)
{
  const FpSync *sync = self->recording->sync;
  g_autoptr (GtkStringList) hosts
      = gtk_string_list_new ((const char *[]){ _ ("Best Reference"), NULL });
  g_autoptr (GtkStringList) pairs = gtk_string_list_new (NULL);
  guint first_busy = GTK_INVALID_LIST_POSITION;

  for (gsize i = 0; i < sync->hosts.len; i++)
    gtk_string_list_take (hosts, g_strdup_printf (_ ("Clock of %s"), sync->hosts.data[i].name));
  for (guint i = 0; i < sync->pairs.len; i++)
    {
      const FpHostPair *pair = &sync->pairs.data[i];

      gtk_string_list_take (pairs,
                            g_strdup_printf ("%s ↔ %s", sync->hosts.data[pair->hosts[0]].name,
                                             sync->hosts.data[pair->hosts[1]].name));
      if (fp_host_pair_count_messages (pair) > 0)
        first_busy = MIN (first_busy, i);
    }
  self->is_updating = TRUE;
  gtk_drop_down_set_model (self->reference, G_LIST_MODEL (hosts));
  gtk_drop_down_set_model (self->pairs, G_LIST_MODEL (pairs));
  if (first_busy != GTK_INVALID_LIST_POSITION)
    gtk_drop_down_set_selected (self->pairs, first_busy);
  self->is_updating = FALSE;
}

/* A long table would stretch the map, and push the plots out of sight. */
static void
limit_host_table (FpClocksPage *self)
{
  const gboolean scrolls = self->recording->sync->hosts.len > MAX_UNSCROLLED_HOSTS;

  gtk_scrolled_window_set_policy (self->host_scroller, GTK_POLICY_NEVER,
                                  scrolls ? GTK_POLICY_AUTOMATIC : GTK_POLICY_NEVER);
  gtk_scrolled_window_set_min_content_height (self->host_scroller,
                                              scrolls ? SCROLLED_HOSTS_HEIGHT : -1);
}

static void
show_settings (FpClocksPage *self)
{
  if (self->recording == NULL)
    return;

  const FpSync *sync = self->recording->sync;
  const FpClockSettings *settings = fp_loader_get_clocks (get_loader (self));
  const guint32 reference
      = settings->reference != NULL ? fp_sync_find_host (sync, settings->reference) : FP_NONE;

  self->is_updating = TRUE;
  gtk_switch_set_active (self->correct, !settings->keep_clocks);
  gtk_drop_down_set_selected (self->analysis, settings->analysis);
  gtk_drop_down_set_selected (self->reference, reference != FP_NONE ? reference + 1 : 0);
  g_simple_action_set_enabled (G_SIMPLE_ACTION (self->forget_round_trips),
                               settings->round_trip_file != NULL);
  fp_host_table_show (self->hosts, sync, settings);
  self->is_updating = FALSE;
}

static void
fp_clocks_page_update (FpPage *page, FpViewChange changes)
{
  FpClocksPage *self = FP_CLOCKS_PAGE (page);
  const gboolean is_new = self->recording == NULL;

  if (!(changes & FP_CHANGE_RECORDING))
    return;

  FpRecording *previous = self->recording;
  self->recording = fp_recording_ref (fp_view_state_get_recording (fp_page_get_state (page)));
  if (is_new)
    {
      fill_lists (self);
      suit_advice (self);
      limit_host_table (self);
    }
  show_settings (self);
  show_pair (self);
  FP_CLEAR_LATER (&previous, fp_recording_unref);
}

/* Other clocks leave the pair and the zoom as they are. */
static void
fp_clocks_page_clear (FpPage *page)
{
  FpClocksPage *self = FP_CLOCKS_PAGE (page);

  if (fp_recording_has_same_captures (self->recording,
                                      fp_view_state_get_recording (fp_page_get_state (page))))
    return;
  fp_clock_view_clear (self->map);
  fp_clock_view_clear (self->plot);
  FP_CLEAR_LATER (&self->recording, fp_recording_unref);
}

/* The map, and every plot of the chosen pair. */
static void
fp_clocks_page_offer (FpPage *page, FpExport *export)
{
  const FpClocksPage *self = FP_CLOCKS_PAGE (page);
  FpClockPicture *picture = &export->clock_picture;

  if (self->recording == NULL)
    return;
  picture->recording = export->clocks = fp_recording_ref (self->recording);
  picture->has_map = TRUE;
  picture->width = PICTURE_WIDTH;
  if (gtk_widget_get_visible (self->pair_section))
    {
      picture->pair = &self->recording->sync->pairs.data[gtk_drop_down_get_selected (self->pairs)];
      picture->plots = (1u << FP_N_CLOCK_PLOTS) - 1;
    }
}

static const FpAdvice *
fp_clocks_page_check (const FpRecording *recording)
{
  static const FpAdvice one_host = {
    N_ ("Only One Host in This Recording"),
    N_ ("Add the traces of the hosts that it talked to, and Flamepath puts them all on one clock. "
        "Each needs the kernel's net_dev_queue and net_if_receive_skb events, which this records:"),
    RECORD_PACKETS,
    N_ ("Add Trace…"),
    "win.add-folder",
  };
  static const FpAdvice no_hosts = {
    N_ ("No Clocks to Correct"),
    N_ ("Only LTTng’s traces tell how the clocks of hosts differ. Each file in this recording "
        "keeps its own clock."),
  };
  const gsize n_hosts = recording->hosts.len;

  if (!fp_recording_format_gives (recording, FP_GIVES_PACKETS)
      && (n_hosts == 1 || n_hosts > MAX_FILES_TO_OFFSET))
    return &no_hosts;
  return recording->sync != NULL && n_hosts > 1 ? NULL : &one_host;
}

static void
add_kinds (FpClocksPage *self)
{
  for (FpClockPlotKind kind = 0; kind < FP_N_CLOCK_PLOTS; kind++)
    {
      self->kind_buttons[kind] = g_object_new (
          GTK_TYPE_TOGGLE_BUTTON, "label", fp_clock_plot_kind_get_label (kind), "active", kind == 0,
          "has-frame", FALSE, "group", kind > 0 ? self->kind_buttons[0] : NULL, NULL);
      gtk_box_append (self->kinds, self->kind_buttons[kind]);
    }
  for (FpClockPlotKind kind = 0; kind < FP_N_CLOCK_PLOTS; kind++)
    g_signal_connect_object (self->kind_buttons[kind], "toggled", G_CALLBACK (on_kind_toggled),
                             self, G_CONNECT_SWAPPED);
}

static void
add_actions (FpClocksPage *self)
{
  static const GActionEntry entries[] = { { "choose-round-trips", choose_round_trips },
                                          { "forget-round-trips", forget_round_trips } };
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();

  g_action_map_add_action_entries (G_ACTION_MAP (actions), entries, G_N_ELEMENTS (entries), self);
  self->forget_round_trips
      = g_action_map_lookup_action (G_ACTION_MAP (actions), "forget-round-trips");
  gtk_widget_insert_action_group (self->content, "clocks", G_ACTION_GROUP (actions));
}

static void
fp_clocks_page_constructed (GObject *object)
{
  FpClocksPage *self = FP_CLOCKS_PAGE (object);

  G_OBJECT_CLASS (fp_clocks_page_parent_class)->constructed (object);
  fp_drop_down_name_button (self->reference);
  fp_drop_down_name_button (self->analysis);
  fp_drop_down_name_button (self->pairs);
  add_kinds (self);
  g_signal_connect_object (get_loader (self), "failed", G_CALLBACK (show_settings), self,
                           G_CONNECT_SWAPPED);
}

static gboolean
fp_clocks_page_grab_focus (GtkWidget *widget)
{
  GtkWidget *map = GTK_WIDGET (FP_CLOCKS_PAGE (widget)->map);

  return gtk_widget_get_mapped (map)
             ? gtk_widget_grab_focus (map)
             : GTK_WIDGET_CLASS (fp_clocks_page_parent_class)->grab_focus (widget);
}

static void
fp_clocks_page_dispose (GObject *object)
{
  FP_CLEAR_LATER (&FP_CLOCKS_PAGE (object)->recording, fp_recording_unref);
  G_OBJECT_CLASS (fp_clocks_page_parent_class)->dispose (object);
}

static void
fp_clocks_page_class_init (FpClocksPageClass *klass)
{
  FpPageClass *page_class = FP_PAGE_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = fp_clocks_page_constructed;
  G_OBJECT_CLASS (klass)->dispose = fp_clocks_page_dispose;
  widget_class->grab_focus = fp_clocks_page_grab_focus;
  page_class->check = fp_clocks_page_check;
  page_class->clear = fp_clocks_page_clear;
  page_class->offer = fp_clocks_page_offer;
  page_class->update = fp_clocks_page_update;
  g_type_ensure (FP_TYPE_ADVICE_VIEW);
  g_type_ensure (FP_TYPE_CLOCK_VIEW);
  g_type_ensure (FP_TYPE_HOST_TABLE);
  g_type_ensure (FP_TYPE_WRAP_BOX);
  gtk_widget_class_set_template_from_resource (widget_class, FP_RESOURCE ("ui/fp-clocks-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, FpClocksPage, content);
  gtk_widget_class_bind_template_child (widget_class, FpClocksPage, correct);
  gtk_widget_class_bind_template_child (widget_class, FpClocksPage, reference);
  gtk_widget_class_bind_template_child (widget_class, FpClocksPage, analysis);
  gtk_widget_class_bind_template_child (widget_class, FpClocksPage, host_scroller);
  gtk_widget_class_bind_template_child (widget_class, FpClocksPage, hosts);
  gtk_widget_class_bind_template_child (widget_class, FpClocksPage, map);
  gtk_widget_class_bind_template_child (widget_class, FpClocksPage, advice);
  gtk_widget_class_bind_template_child (widget_class, FpClocksPage, pair_section);
  gtk_widget_class_bind_template_child (widget_class, FpClocksPage, pairs);
  gtk_widget_class_bind_template_child (widget_class, FpClocksPage, quality);
  gtk_widget_class_bind_template_child (widget_class, FpClocksPage, plot);
  gtk_widget_class_bind_template_child (widget_class, FpClocksPage, statistics);
  gtk_widget_class_bind_template_child (widget_class, FpClocksPage, kinds);
  gtk_widget_class_bind_template_callback (widget_class, on_control_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_offset_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_picked);
  gtk_widget_class_bind_template_callback (widget_class, on_tool_clicked);
  gtk_widget_class_bind_template_callback (widget_class, show_pair);
}

static void
fp_clocks_page_init (FpClocksPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  add_actions (self);
}
