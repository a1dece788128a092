#include "config.h"

#include "app/pages/functions/fp-source-listing.h"

#include "symbols/fp-source-file.h"

#include <glib/gi18n.h>
#include <math.h>

/* The main thread has to lay out what is listed. */
#define MAX_LINES 4000
#define MAX_LINE_CHARS 500

static GStrv
list_files (const FpFunction *function, const GArray *costs)
{
  g_autoptr (GStrvBuilder) files = g_strv_builder_new ();
  const char *last = "";

  if (*function->file != '\0')
    g_strv_builder_add (files, function->file);
  for (guint i = 0; i < costs->len; i++)
    {
      const char *file = g_array_index (costs, FpLineCost, i).file;

      if (!g_str_equal (file, last) && !g_str_equal (file, function->file))
        g_strv_builder_add (files, file);
      last = file;
    }
  return g_strv_builder_end (files);
}

/* The lines of the shown file that have costs, by number. */
static GArray *
rate_lines (const GArray *costs, const char *file, const FpMetric *metric)
{
  GArray *rated = g_array_new (FALSE, FALSE, sizeof (FpListedLine));
  double most = 0;

  for (guint i = 0; i < costs->len; i++)
    {
      const FpLineCost *cost = &g_array_index (costs, FpLineCost, i);
      const FpValue self = fp_metric_evaluate (metric, cost->self);
      const FpValue total = fp_metric_evaluate (metric, cost->total);

      if (cost->line == 0 || !g_str_equal (cost->file, file) || !isfinite (total.number)
          || total.number == 0)
        continue;

      const FpListedLine line = { cost->line, fp_metric_format (metric, self),
                                  fp_metric_format (metric, total), fabs (total.number) };
      g_array_append_val (rated, line);
      most = MAX (most, line.heat);
    }
  for (guint i = 0; i < rated->len; i++)
    g_array_index (rated, FpListedLine, i).heat /= most;
  return rated;
}

/* GTK would also end a line at a carriage return or a paragraph separator. */
static void
add_line (FpSourceListing *listing, FpListedLine line, const char *text)
{
  if (listing->lines.len > 0)
    g_string_append_c (listing->text, '\n');
  for (int n = 0; *text != '\0' && *text != '\n' && n < MAX_LINE_CHARS;
       text = g_utf8_next_char (text), n++)
    if (*text != '\r' && g_utf8_get_char (text) != 0x2029)
      g_string_append_unichar (listing->text, g_utf8_get_char (text));
  line.self = g_strdup (line.self);
  line.total = g_strdup (line.total);
  listing->has_costs |= line.total != NULL;
  FP_COLUMN_APPEND (listing->lines, line);
}

static void
add_text (FpSourceListing *listing, const char *text, const GArray *rated, guint32 focus)
{
  const guint32 first = focus > MAX_LINES / 2 ? focus - MAX_LINES / 2 : 1;
  guint next = 0;

  for (guint32 number = 1; *text != '\0' && listing->lines.len < MAX_LINES; number++)
    {
      const gboolean is_rated
          = next < rated->len && g_array_index (rated, FpListedLine, next).number == number;

      if (number == focus)
        listing->first_shown = listing->lines.len;
      if (number >= first)
        add_line (listing,
                  is_rated ? g_array_index (rated, FpListedLine, next) : (FpListedLine){ number },
                  text);
      next += is_rated;
      text += strcspn (text, "\n");
      text += *text != '\0';
    }
  if (next < rated->len && *text == '\0')
    listing->problem = g_strdup (
        _ ("The file is shorter than the one that was profiled, so it has changed since."));
}

static void
fill (FpSourceListing *listing,
      const FpChoice *choice,
      const FpFunction *function,
      const GArray *costs)
{
  const char *file = listing->files[listing->shown_file];
  g_autoptr (GArray) rated = rate_lines (costs, file, choice->metric);
  g_autoptr (GError) error = NULL;
  g_autofree char *text
      = fp_source_file_read (fp_choice_get_recording (choice)->functions, file, &error);
  guint32 focus = function->line;

  for (guint i = rated->len; i-- > 0;)
    if (g_array_index (rated, FpListedLine, i).heat == 1)
      focus = g_array_index (rated, FpListedLine, i).number;
  if (text != NULL)
    add_text (listing, text, rated, focus);
  else
    listing->problem = g_strdup (error->message);

  for (guint i = 0; i < rated->len; i++)
    {
      const FpListedLine *line = &g_array_index (rated, FpListedLine, i);

      /* The costs by line number are worth having even without the text. */
      if (text == NULL && i < MAX_LINES)
        add_line (listing, *line, "…");
      g_free (line->self);
      g_free (line->total);
    }
}

FpSourceListing *
fp_source_listing_new (const FpChoice *choice, guint file)
{
  const FpFunction *function
      = fp_functions_get (fp_choice_get_recording (choice)->functions, choice->function);
  g_autoptr (GArray) costs = fp_profile_list_lines (choice->profile, choice->function);
  FpSourceListing *listing = g_new0 (FpSourceListing, 1);

  listing->files = list_files (function, costs);
  listing->text = g_string_new (NULL);
  listing->shown_file = file < g_strv_length (listing->files) ? file : 0;
  if (listing->files[0] != NULL)
    fill (listing, choice, function, costs);
  else
    listing->problem = g_strdup (_ ("The recording names no source file for this function. That "
                                    "takes a binary with debug information."));
  return listing;
}

void
fp_source_listing_free (FpSourceListing *listing)
{
  for (gsize i = 0; i < listing->lines.len; i++)
    {
      g_free (listing->lines.data[i].self);
      g_free (listing->lines.data[i].total);
    }
  FP_COLUMN_CLEAR (listing->lines);
  g_string_free (listing->text, TRUE);
  g_strfreev (listing->files);
  g_free (listing->problem);
  g_free (listing);
}
