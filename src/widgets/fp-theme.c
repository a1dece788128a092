#include "widgets/fp-theme.h"

#include <adwaita.h>

#define USUAL_LINE_HEIGHT 18.0

typedef struct
{
  FpLabelCache *labels;
  guint serial;
} Font;

const FpPalette *
fp_theme_get_palette (void)
{
  AdwStyleManager *manager = adw_style_manager_get_default ();
  const gboolean dark = adw_style_manager_get_dark (manager);

  return adw_style_manager_get_high_contrast (manager) ? fp_palette_get_high_contrast (dark)
                                                       : fp_palette_get (dark);
}

void
fp_theme_watch (gpointer object, GCallback on_change)
{
  AdwStyleManager *manager = adw_style_manager_get_default ();

  g_signal_connect_object (manager, "notify::dark", on_change, object, G_CONNECT_SWAPPED);
  g_signal_connect_object (manager, "notify::high-contrast", on_change, object, G_CONNECT_SWAPPED);
}

int
fp_theme_scale_length (GtkWidget *widget, int pixels)
{
  const double scale
      = fp_label_cache_get_height (fp_theme_get_labels (widget, NULL)) / USUAL_LINE_HEIGHT;

  return (int)(pixels * MAX (scale, 1));
}

static void
font_free (gpointer font)
{
  fp_label_cache_free (((Font *)font)->labels);
  g_free (font);
}

FpLabelCache *
fp_theme_get_labels (GtkWidget *widget, gboolean *is_new)
{
  PangoContext *context = gtk_widget_get_pango_context (widget);
  Font *font = g_object_get_data (G_OBJECT (widget), "fp-font");
  const gboolean is_outdated = font == NULL || font->serial != pango_context_get_serial (context);

  if (is_outdated)
    {
      font = g_new (Font, 1);
      font->labels = fp_label_cache_new (context);
      font->serial = pango_context_get_serial (context);
      g_object_set_data_full (G_OBJECT (widget), "fp-font", font, font_free);
    }
  if (is_new != NULL)
    *is_new = is_outdated;
  return font->labels;
}
