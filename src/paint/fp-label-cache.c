#include "paint/fp-label-cache.h"

#include "paint/fp-names.h"

#include <math.h>

#define MAX_LABELS 8192
#define MIN_GLYPHS 2
#define ELLIPSIS "…"

/* Glyphs of one font. */
typedef struct
{
  cairo_scaled_font_t *font;
  guint end;
} Run;

typedef struct
{
  GArray *glyphs; /* cairo_glyph_t, from left to right, relative to the start of the baseline */
  GArray *runs;
  double width;
} Label;

struct FpLabelCache
{
  PangoLayout *layout;
  GHashTable *labels;
  Label *ellipsis;
  GArray *placed; /* scratch glyphs */
  double height;
  double baseline;
};

static void
run_clear (gpointer run)
{
  cairo_scaled_font_destroy (((Run *)run)->font);
}

static void
label_free (gpointer data)
{
  Label *label = data;

  g_array_unref (label->glyphs);
  g_array_unref (label->runs);
  g_free (label);
}

static void
label_add_run (Label *label, const PangoGlyphItem *item)
{
  PangoFont *font = item->item->analysis.font;
  cairo_scaled_font_t *scaled
      = font != NULL ? pango_cairo_font_get_scaled_font (PANGO_CAIRO_FONT (font)) : NULL;

  if (scaled == NULL)
    return;
  for (int i = 0; i < item->glyphs->num_glyphs; i++)
    {
      const PangoGlyphInfo *info = &item->glyphs->glyphs[i];
      const cairo_glyph_t glyph = {
        /* Glyph 0 is a font's box for what it lacks. */
        .index = info->glyph & PANGO_GLYPH_UNKNOWN_FLAG ? 0 : info->glyph,
        .x = label->width + pango_units_to_double (info->geometry.x_offset),
        .y = pango_units_to_double (info->geometry.y_offset),
      };
      if (info->glyph != PANGO_GLYPH_EMPTY)
        g_array_append_val (label->glyphs, glyph);
      label->width += pango_units_to_double (info->geometry.width);
    }

  const Run run = { cairo_scaled_font_reference (scaled), label->glyphs->len };
  g_array_append_val (label->runs, run);
}

static Label *
label_new (PangoLayout *layout, const char *text)
{
  Label *label = g_new0 (Label, 1);

  label->glyphs = g_array_new (FALSE, FALSE, sizeof (cairo_glyph_t));
  label->runs = g_array_new (FALSE, FALSE, sizeof (Run));
  g_array_set_clear_func (label->runs, run_clear);
  pango_layout_set_text (layout, text, -1);
  for (GSList *run = pango_layout_get_line_readonly (layout, 0)->runs; run != NULL; run = run->next)
    label_add_run (label, run->data);
  return label;
}

static PangoContext *
create_picture_context (void)
{
  PangoContext *context = pango_font_map_create_context (pango_cairo_font_map_get_default ());
  PangoFontDescription *font = pango_font_description_from_string ("Sans 12px");
  cairo_font_options_t *options = cairo_font_options_create ();

  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  pango_cairo_context_set_font_options (context, options);
  pango_context_set_font_description (context, font);
  cairo_font_options_destroy (options);
  pango_font_description_free (font);
  return context;
}

FpLabelCache *
fp_label_cache_new (PangoContext *context)
{
  PangoContext *used = context != NULL ? g_object_ref (context) : create_picture_context ();
  FpLabelCache *cache = g_new0 (FpLabelCache, 1);
  int height;

  cache->layout = pango_layout_new (used);
  g_object_unref (used);
  pango_layout_set_single_paragraph_mode (cache->layout, TRUE);
  cache->labels = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, label_free);
  cache->placed = g_array_new (FALSE, FALSE, sizeof (cairo_glyph_t));
  cache->ellipsis = label_new (cache->layout, ELLIPSIS);
  pango_layout_get_pixel_size (cache->layout, NULL, &height);
  cache->height = height;
  cache->baseline = pango_units_to_double (pango_layout_get_baseline (cache->layout));
  return cache;
}

void
fp_label_cache_free (FpLabelCache *cache)
{
  g_hash_table_unref (cache->labels);
  label_free (cache->ellipsis);
  g_array_unref (cache->placed);
  g_object_unref (cache->layout);
  g_free (cache);
}

static const Label *
get_label (FpLabelCache *cache, const char *text)
{
  g_autofree char *shortened
      = strnlen (text, FP_MAX_NAME) == FP_MAX_NAME ? fp_text_shorten (text, FP_MAX_NAME) : NULL;

  if (shortened != NULL)
    text = shortened;

  Label *label = g_hash_table_lookup (cache->labels, text);
  if (label == NULL)
    {
      if (g_hash_table_size (cache->labels) >= MAX_LABELS)
        g_hash_table_remove_all (cache->labels);
      label = label_new (cache->layout, text);
      g_hash_table_insert (cache->labels, g_strdup (text), label);
    }
  return label;
}

double
fp_label_cache_get_height (const FpLabelCache *cache)
{
  return cache->height;
}

double
fp_label_cache_measure (FpLabelCache *cache, const char *text)
{
  return get_label (cache, text)->width;
}

static void
show_glyphs (
    FpLabelCache *cache, cairo_t *cr, const Label *label, guint n_glyphs, double x, double y)
{
  cairo_glyph_t *placed = (cairo_glyph_t *)g_array_set_size (cache->placed, n_glyphs)->data;

  for (guint i = 0; i < n_glyphs; i++)
    {
      const cairo_glyph_t *glyph = &g_array_index (label->glyphs, cairo_glyph_t, i);
      placed[i] = (cairo_glyph_t){ glyph->index, glyph->x + x, glyph->y + y };
    }
  for (guint i = 0, first = 0; i < label->runs->len && first < n_glyphs; i++)
    {
      const Run *run = &g_array_index (label->runs, Run, i);
      cairo_set_scaled_font (cr, run->font);
      cairo_show_glyphs (cr, placed + first, MIN (run->end, n_glyphs) - first);
      first = run->end;
    }
}

double
fp_label_cache_draw (
    FpLabelCache *cache, cairo_t *cr, const char *text, double x, double middle, double max_width)
{
  const Label *label = get_label (cache, text);
  const cairo_glyph_t *glyphs = (const cairo_glyph_t *)label->glyphs->data;
  const double left = round (x);
  const double y = round (middle - cache->height / 2 + cache->baseline);
  guint n_kept = 0;

  if (label->width <= max_width)
    {
      show_glyphs (cache, cr, label, label->glyphs->len, left, y);
      return label->width;
    }

  while (n_kept + 1 < label->glyphs->len
         && glyphs[n_kept + 1].x + cache->ellipsis->width <= max_width)
    n_kept++;
  if (n_kept < MIN_GLYPHS)
    return 0;
  show_glyphs (cache, cr, label, n_kept, left, y);
  show_glyphs (cache, cr, cache->ellipsis, cache->ellipsis->glyphs->len, left + glyphs[n_kept].x,
               y);
  return glyphs[n_kept].x + cache->ellipsis->width;
}
