/* Contrast as WCAG 2 defines it: 3 for shapes, and 4.5 for text. */
#include "paint/fp-state-look.h"

#include <math.h>

static double
get_light (FpColor channel)
{
  const double value = (channel & 0xff) / 255.0;

  return value <= 0.04045 ? value / 12.92 : pow ((value + 0.055) / 1.055, 2.4);
}

static double
get_luminance (FpColor color)
{
  return 0.2126 * get_light (color >> 16) + 0.7152 * get_light (color >> 8)
         + 0.0722 * get_light (color);
}

static double
get_contrast (FpColor a, FpColor b)
{
  const double ratio = (get_luminance (a) + 0.05) / (get_luminance (b) + 0.05);

  return fmax (ratio, 1 / ratio);
}

static void
test_states_in_high_contrast (gconstpointer dark)
{
  const FpPalette *palette = fp_palette_get_high_contrast (GPOINTER_TO_INT (dark));

  for (FpState state = FP_STATE_UNKNOWN; state <= FP_STATE_WAIT_IRQ; state++)
    {
      const FpColor color = fp_palette_get_state_color (palette, state);
      const FpColor fill = fp_state_get_fill (palette, state);

      g_assert_cmpfloat (get_contrast (color, palette->background), >=, 3);
      g_assert_cmpfloat (get_contrast (color, fp_color_get_ink (color)), >=, 4.5);
      g_assert_cmpfloat (get_contrast (fill, fp_color_get_ink (fill)), >=, 4.5);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/palette/high-contrast", GINT_TO_POINTER (FALSE),
                        test_states_in_high_contrast);
  g_test_add_data_func ("/palette/dark-high-contrast", GINT_TO_POINTER (TRUE),
                        test_states_in_high_contrast);
  return g_test_run ();
}
