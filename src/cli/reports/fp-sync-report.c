#include "cli/reports/fp-sync-report.h"

#include "base/fp-text.h"
#include "cli/fp-clock-options.h"
#include "cli/reports/fp-print.h"

#include <glib/gi18n.h>

#define LABEL_WIDTH 30
#define VALUE_WIDTH 13

typedef struct
{
  const FpSync *sync;
  const FpHostPair *only;
} Report;

static const char *const stage_keys[] = { [FP_BEFORE] = "before", [FP_AFTER] = "after" };

static const char *
get_name (const FpSync *sync, guint32 host)
{
  return host != FP_NONE ? sync->hosts.data[host].name : NULL;
}

static void
add_rounded (FpJsonWriter *json, const char *key, double nanoseconds)
{
  const gboolean is_known = fabs (nanoseconds) < 0x1p63;

  fp_json_add_int_or_null (json, key, is_known ? llround (nanoseconds) : 0, is_known);
}

static void
add_spread (FpJsonWriter *json, const char *key, const FpSpread *spread)
{
  if (spread->count == 0)
    {
      fp_json_add_string (json, key, NULL);
      return;
    }
  fp_json_begin_object (json, key);
  add_rounded (json, "min", spread->least);
  add_rounded (json, "max", spread->greatest);
  add_rounded (json, "mean", spread->mean);
  add_rounded (json, "deviation", spread->deviation);
  fp_json_end_object (json);
}

static void
add_stages (FpJsonWriter *json, const char *key, const FpSpread spreads[2])
{
  fp_json_begin_object (json, key);
  for (FpStage stage = FP_BEFORE; stage <= FP_AFTER; stage++)
    add_spread (json, stage_keys[stage], &spreads[stage]);
  fp_json_end_object (json);
}

static void
add_clock (FpJsonWriter *json, const FpClock *clock)
{
  fp_json_add_int (json, "origin", clock->origin);
  fp_json_add_int (json, "offset", clock->offset);
  fp_json_add_double (json, "drift", 1 + clock->skew);
}

static void
add_line (FpJsonWriter *json, const char *key, const FpClock *line, gboolean exists)
{
  if (!exists)
    {
      fp_json_add_string (json, key, NULL);
      return;
    }
  fp_json_begin_object (json, key);
  add_clock (json, line);
  fp_json_end_object (json);
}

static void
add_host (FpJsonWriter *json, const FpSync *sync, const FpSyncHost *host)
{
  fp_json_begin_object (json, NULL);
  fp_json_add_string (json, "name", host->name);
  add_clock (json, &host->clock);
  add_rounded (json, "accuracy", host->accuracy);
  fp_json_add_boolean (json, "bounded", host->is_bounded);
  fp_json_add_string (json, "status", fp_clock_status_get_nick (host->status));
  fp_json_add_string (json, "via", get_name (sync, host->parent));
  fp_json_add_string (json, "reason", host->reason);
  fp_json_add_int (json, "loopback_messages", (gint64)host->loopback.len);
  fp_json_end_object (json);
}

static void
add_direction (FpJsonWriter *json, const FpSync *sync, const FpHostPair *pair, guint sender)
{
  const FpDirection *direction = &pair->directions[sender];

  fp_json_begin_object (json, NULL);
  fp_json_add_string (json, "from", get_name (sync, pair->hosts[sender]));
  fp_json_add_string (json, "to", get_name (sync, pair->hosts[!sender]));
  fp_json_add_int (json, "messages", (gint64)direction->messages.len);
  fp_json_add_int (json, "hull_vertices", (gint64)pair->fit.hulls[sender].len);
  fp_json_add_int_or_null (json, "known_rtt", direction->known_round_trip,
                           direction->known_round_trip >= 0);
  fp_json_add_int (json, "without_rtt", (gint64)direction->n_without_round_trip);
  for (FpStage stage = FP_BEFORE; stage <= FP_AFTER; stage++)
    {
      const FpTransits *transits = &direction->transits[stage];

      fp_json_begin_object (json, stage_keys[stage]);
      fp_json_add_int (json, "inversions", (gint64)transits->n_inversions);
      fp_json_add_int_or_null (json, "too_fast", (gint64)transits->n_too_fast,
                               direction->known_round_trip >= 0);
      add_spread (json, "transit", &transits->transit);
      fp_json_end_object (json);
    }
  fp_json_end_object (json);
}

static void
add_pair (FpJsonWriter *json, const FpSync *sync, const FpHostPair *pair)
{
  fp_json_begin_object (json, NULL);
  fp_json_begin_array (json, "hosts");
  fp_json_add_string (json, NULL, get_name (sync, pair->hosts[0]));
  fp_json_add_string (json, NULL, get_name (sync, pair->hosts[1]));
  fp_json_end_array (json);
  fp_json_add_int (json, "messages", (gint64)fp_host_pair_count_messages (pair));
  fp_json_add_string (json, "quality", fp_quality_get_nick (pair->fit.quality));
  fp_json_add_int (json, "inversions_before",
                   (gint64)fp_host_pair_count_inversions (pair, FP_BEFORE));
  fp_json_add_int (json, "inversions_after",
                   (gint64)fp_host_pair_count_inversions (pair, FP_AFTER));
  fp_json_add_boolean (json, "used", pair->is_used);
  add_rounded (json, "accuracy", pair->accuracy);
  add_rounded (json, "error", pair->fit.quality == FP_QUALITY_APPROXIMATE ? pair->fit.error : NAN);
  add_line (json, "min_line", &pair->fit.limits[0], pair->fit.has_limit[0]);
  add_line (json, "max_line", &pair->fit.limits[1], pair->fit.has_limit[1]);
  add_line (json, "line", &pair->fit.middle, fp_fit_is_usable (&pair->fit));
  fp_json_begin_array (json, "directions");
  add_direction (json, sync, pair, 0);
  add_direction (json, sync, pair, 1);
  fp_json_end_array (json);
  fp_json_add_int (json, "exchanges", (gint64)pair->round_trips.count);
  add_spread (json, "round_trip", &pair->round_trips);
  fp_json_add_int (json, "broadcasts", (gint64)pair->broadcasts.len);
  add_stages (json, "broadcast_delay", pair->broadcast_delays);
  fp_json_end_object (json);
}

static void
print_json (FpOutput *output, FpJsonWriter *json, gconstpointer user_data)
{
  const Report *report = user_data;
  const FpSync *sync = report->sync;

  fp_json_add_string (json, "reference", get_name (sync, sync->reference));
  fp_json_add_string (json, "analysis", fp_analysis_names[sync->analysis]);
  fp_json_begin_array (json, "hosts");
  for (gsize i = 0; i < sync->hosts.len; i++)
    add_host (json, sync, &sync->hosts.data[i]);
  fp_json_end_array (json);
  fp_json_begin_array (json, "pairs");
  for (gsize i = 0; i < sync->pairs.len && fp_output_drain (output); i++)
    if (report->only == NULL || report->only == &sync->pairs.data[i])
      add_pair (json, sync, &sync->pairs.data[i]);
  fp_json_end_array (json);
  fp_json_add_int (json, "broadcasts", (gint64)sync->n_broadcasts);
  add_stages (json, "broadcast_deviation", sync->broadcast_deviations);
  fp_json_begin_object (json, "counts");
  for (gsize i = 0; i < sync->counts.len; i++)
    fp_json_add_int (json, sync->counts.data[i].key, (gint64)sync->counts.data[i].value);
  fp_json_end_object (json);
  fp_json_begin_array (json, "warnings");
  for (guint i = 0; i < sync->warnings->len; i++)
    fp_json_add_string (json, NULL, sync->warnings->pdata[i]);
  fp_json_end_array (json);
}

static void
end_line (GString *text)
{
  while (text->len > 0 && text->str[text->len - 1] == ' ')
    g_string_truncate (text, text->len - 1);
  g_string_append_c (text, '\n');
}

static void
print_hosts (GString *text, const FpSync *sync)
{
  int width = (int)g_utf8_strlen (_ ("Host"), -1);

  for (gsize i = 0; i < sync->hosts.len; i++)
    width = MAX (width, (int)g_utf8_strlen (sync->hosts.data[i].name, -1));
  fp_print_cell (text, -width, _ ("Host"));
  fp_print_cell (text, 17, _ ("Offset"));
  fp_print_cell (text, VALUE_WIDTH, _ ("Drift"));
  fp_print_cell (text, 10, _ ("Accuracy"));
  g_string_append_printf (text, "%s\n", _ ("Clock"));
  for (gsize i = 0; i < sync->hosts.len; i++)
    {
      const FpSyncHost *host = &sync->hosts.data[i];
      g_autofree char *offset = g_strdup_printf (_ ("%+.9f s"), (double)host->clock.offset / 1e9);
      g_autofree char *drift = g_strdup_printf (_ ("%+.2f ppm"), host->clock.skew * 1e6);
      g_autofree char *accuracy = fp_format_duration (host->accuracy);

      fp_print_cell (text, -width, host->name);
      fp_print_cell (text, 17, offset);
      fp_print_cell (text, VALUE_WIDTH, drift);
      fp_print_cell (text, 10, accuracy);
      if (host->parent != FP_NONE && host->reason == NULL)
        g_string_append_printf (text, _ ("Fitted to %s"), get_name (sync, host->parent));
      else
        g_string_append (text, host->reason != NULL ? host->reason
                                                    : fp_clock_status_get_label (host->status));
      end_line (text);
    }
}

/* Frees the values. `after` may be NULL. */
static void
print_row (GString *text, const char *label, char *before, char *after)
{
  g_string_append (text, "    ");
  fp_print_cell (text, -LABEL_WIDTH, label);
  fp_print_cell (text, VALUE_WIDTH, before);
  fp_print_cell (text, VALUE_WIDTH, after != NULL ? after : "");
  end_line (text);
  g_free (before);
  g_free (after);
}

static void
print_direction (GString *text, const FpSync *sync, const FpHostPair *pair, guint sender)
{
  const FpDirection *direction = &pair->directions[sender];
  const FpTransits *before = &direction->transits[FP_BEFORE];
  const FpTransits *after = &direction->transits[FP_AFTER];
  const gsize n = direction->messages.len;

  g_string_append_printf (
      text, ngettext ("  %s → %s: %'lu message\n", "  %s → %s: %'lu messages\n", n),
      get_name (sync, pair->hosts[sender]), get_name (sync, pair->hosts[!sender]), (gulong)n);
  if (n == 0)
    return;
  print_row (text, _ ("Inversions"), fp_format_part (before->n_inversions, n),
             fp_format_part (after->n_inversions, n));
  if (direction->known_round_trip >= 0)
    {
      print_row (text, _ ("Too fast"), fp_format_part (before->n_too_fast, n),
                 fp_format_part (after->n_too_fast, n));
      print_row (text, _ ("Known round trip"), g_strdup (""),
                 fp_format_duration ((double)direction->known_round_trip));
    }
  if (sync->has_round_trips && direction->n_without_round_trip > 0)
    print_row (text, _ ("With no known round trip"), g_strdup (""),
               fp_format_part (direction->n_without_round_trip, n));
  print_row (text, _ ("Least transit"), fp_format_duration (before->transit.least),
             fp_format_duration (after->transit.least));
  print_row (text, _ ("Mean transit"), fp_format_duration (before->transit.mean),
             fp_format_duration (after->transit.mean));
}

static void
print_pair (GString *text, const FpSync *sync, const FpHostPair *pair)
{
  const FpSpread *delays = pair->broadcast_delays;
  g_autofree char *accuracy = fp_format_duration (pair->accuracy);

  g_string_append_printf (text, "\n%s ↔ %s: %s", get_name (sync, pair->hosts[0]),
                          get_name (sync, pair->hosts[1]),
                          fp_quality_get_label (pair->fit.quality));
  if (isfinite (pair->accuracy))
    g_string_append_printf (text, ", ± %s", accuracy);
  end_line (text);
  print_row (text, "", g_strdup (_ ("Before")), g_strdup (_ ("After")));
  for (guint sender = 0; sender < 2 && fp_host_pair_count_messages (pair) > 0; sender++)
    print_direction (text, sync, pair, sender);
  if (pair->round_trips.count > 0)
    {
      g_string_append_printf (
          text, ngettext ("  %'lu exchange\n", "  %'lu exchanges\n", pair->round_trips.count),
          (gulong)pair->round_trips.count);
      print_row (text, _ ("Least round trip"), g_strdup (""),
                 fp_format_duration (pair->round_trips.least));
    }
  if (pair->broadcasts.len > 0)
    {
      g_string_append_printf (
          text, ngettext ("  %'lu broadcast\n", "  %'lu broadcasts\n", pair->broadcasts.len),
          (gulong)pair->broadcasts.len);
      print_row (text, _ ("Mean differential delay"), fp_format_duration (delays[FP_BEFORE].mean),
                 fp_format_duration (delays[FP_AFTER].mean));
      print_row (text, _ ("Its deviation"), fp_format_duration (delays[FP_BEFORE].deviation),
                 fp_format_duration (delays[FP_AFTER].deviation));
    }
}

static void
print_text (FpOutput *output, gconstpointer user_data)
{
  const Report *report = user_data;
  const FpSync *sync = report->sync;

  print_hosts (output->text, sync);
  for (gsize i = 0; i < sync->pairs.len && fp_output_drain (output); i++)
    if (report->only == NULL || report->only == &sync->pairs.data[i])
      print_pair (output->text, sync, &sync->pairs.data[i]);
  g_string_append_c (output->text, '\n');
  for (gsize i = 0; i < sync->counts.len; i++)
    {
      g_autofree char *count = fp_format_count ((gint64)sync->counts.data[i].value);

      fp_print_cell (output->text, 10, count);
      g_string_append_printf (output->text, "%s\n", sync->counts.data[i].label);
    }
}

gboolean
fp_report_sync (const FpDestination *output,
                const FpSync *sync,
                const FpHostPair *only,
                GError **error)
{
  return fp_destination_report (output, &(FpReport){ print_text, print_json },
                                &(Report){ sync, only }, error);
}
