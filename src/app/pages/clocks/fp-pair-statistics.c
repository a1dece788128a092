#include "config.h"

#include "app/pages/clocks/fp-pair-statistics.h"

#include "app/parts/fp-ui.h"
#include "base/fp-text.h"
#include "widgets/fp-figures.h"

#include <glib/gi18n.h>

#define N_COLUMNS 3

typedef struct
{
  GtkGrid *grid;
  int line;
} Table;

static void
take_value (const Table *table, int column, char *text)
{
  fp_figures_add_value (table->grid, column, table->line, text);
  g_free (text);
}

static void
add_heading (Table *table, char *text)
{
  GtkWidget *label
      = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "margin-top", table->line > 1 ? 6 : 0,
                      "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 36, NULL);

  fp_label_take_text (GTK_LABEL (label), text);
  gtk_widget_add_css_class (label, "heading");
  gtk_grid_attach (table->grid, label, 0, table->line, N_COLUMNS, 1);
  table->line++;
}

/* Takes the values. `before` is NULL for what no correction changes. */
static void
add_row (Table *table, const char *label, char *before, char *after)
{
  gtk_widget_set_hexpand (GTK_WIDGET (fp_figures_add_heading (table->grid, 0, table->line, label)),
                          TRUE);
  if (before != NULL)
    take_value (table, 1, before);
  take_value (table, 2, after);
  table->line++;
}

static void
add_faults (Table *table, const char *label, guint64 before, guint64 after, gsize whole)
{
  add_row (table, label, fp_format_part (before, whole), fp_format_part (after, whole));
  if (before > 0)
    gtk_widget_add_css_class (gtk_grid_get_child_at (table->grid, 1, table->line - 1), "error");
  if (after > 0)
    gtk_widget_add_css_class (gtk_grid_get_child_at (table->grid, 2, table->line - 1), "error");
}

static void
add_durations (Table *table, const char *label, double before, double after)
{
  add_row (table, label, isnan (before) ? NULL : fp_format_duration (before),
           fp_format_duration (after));
}

static void
add_direction (Table *table, const FpSync *sync, const FpHostPair *pair, guint sender)
{
  const FpDirection *direction = &pair->directions[sender];
  const FpTransits *before = &direction->transits[FP_BEFORE];
  const FpTransits *after = &direction->transits[FP_AFTER];
  const gulong n = direction->messages.len;

  add_heading (table,
               g_strdup_printf (ngettext ("%s → %s: %'lu message", "%s → %s: %'lu messages", n),
                                sync->hosts.data[pair->hosts[sender]].name,
                                sync->hosts.data[pair->hosts[!sender]].name, n));
  if (n == 0)
    return;
  add_faults (table, _ ("Inversions"), before->n_inversions, after->n_inversions, n);
  if (direction->known_round_trip >= 0)
    {
      add_faults (table, _ ("Too fast"), before->n_too_fast, after->n_too_fast, n);
      add_durations (table, _ ("Known round trip"), NAN, (double)direction->known_round_trip);
    }
  if (sync->has_round_trips && direction->n_without_round_trip > 0)
    add_row (table, _ ("With no known round trip"), NULL,
             fp_format_part (direction->n_without_round_trip, n));
  add_durations (table, _ ("Least transit"), before->transit.least, after->transit.least);
  add_durations (table, _ ("Mean transit"), before->transit.mean, after->transit.mean);
}

void
fp_pair_statistics_fill (GtkGrid *grid, const FpSync *sync, const FpHostPair *pair)
{
  const FpSpread *delays = pair->broadcast_delays;
  const gulong n_exchanges = pair->round_trips.count;
  const gulong n_broadcasts = pair->broadcasts.len;
  Table table = { grid };

  for (GtkWidget *child; (child = gtk_widget_get_first_child (GTK_WIDGET (grid))) != NULL;)
    gtk_grid_remove (grid, child);
  fp_figures_add_heading (grid, 1, 0, _ ("Before"));
  fp_figures_add_heading (grid, 2, 0, _ ("After"));
  table.line++;
  for (guint sender = 0; sender < 2; sender++)
    add_direction (&table, sync, pair, sender);
  if (n_exchanges > 0)
    {
      add_heading (
          &table,
          g_strdup_printf (ngettext ("%'lu exchange", "%'lu exchanges", n_exchanges), n_exchanges));
      add_durations (&table, _ ("Least round trip"), NAN, pair->round_trips.least);
    }
  if (n_broadcasts > 0)
    {
      add_heading (&table,
                   g_strdup_printf (ngettext ("%'lu broadcast", "%'lu broadcasts", n_broadcasts),
                                    n_broadcasts));
      add_durations (&table, _ ("Mean differential delay"), delays[FP_BEFORE].mean,
                     delays[FP_AFTER].mean);
      add_durations (&table, _ ("Its deviation"), delays[FP_BEFORE].deviation,
                     delays[FP_AFTER].deviation);
    }
}
