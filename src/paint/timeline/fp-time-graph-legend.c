#include "config.h"

#include "paint/timeline/fp-time-graph-legend.h"

#include <glib/gi18n-lib.h>

#define SWATCH 12
#define SWATCH_GAP 5
#define KEY_GAP 14
#define MARGIN 4

/* The keys after those of the states. */
enum
{
  KEY_PATH = FP_N_STATES,
  KEY_GUESS,
  KEY_INSTANT,
  KEY_LINK,
  KEY_LOSS,
  N_KEYS
};

/* NULL for a key that the model does not need. */
static const char *
get_label (const FpTimeModel *model, guint key)
{
  switch (key)
    {
    case KEY_PATH:
      return model->path_time > 0 && !model->path_only ? _ ("Critical path") : NULL;
    case KEY_GUESS:
      return model->has_guesses ? _ ("A guess") : NULL;
    case KEY_INSTANT:
      return model->has_instants ? _ ("Tracepoint") : NULL;
    case KEY_LINK:
      if (model->links.has_flows)
        return model->links.has_messages ? _ ("Message or flow") : _ ("Flow");
      return model->links.has_messages ? _ ("Message") : NULL;
    case KEY_LOSS:
      return model->has_losses ? _ ("Lost events") : NULL;
    default:
      return model->states_shown & (1u << key) ? fp_state_get_label (key) : NULL;
    }
}

static void
paint_swatch (const FpTimeCanvas *canvas, guint key, int x, int middle)
{
  const FpPalette *palette = canvas->scene->palette;
  const int top = middle - SWATCH / 2;

  if (key == KEY_INSTANT)
    fp_time_canvas_draw_diamond (canvas, x + SWATCH / 2, middle);
  else if (key == KEY_GUESS)
    fp_time_canvas_draw_dots (canvas, x, x + SWATCH, middle - 1);
  else if (key == KEY_LINK)
    {
      fp_set_source_color (canvas->cr, fp_time_get_arrow_color (palette), 1);
      cairo_set_line_width (canvas->cr, 1);
      fp_time_canvas_draw_arrow (canvas, (double[]){ x + 1, x + SWATCH },
                                 (double[]){ top + 1, top + SWATCH }, FP_TIME_ARROW_HEAD - 1);
    }
  else if (key == KEY_LOSS)
    fp_time_canvas_draw_hatching (canvas, &(cairo_rectangle_int_t){ x, top, SWATCH, SWATCH });
  else if (key == KEY_PATH)
    {
      fp_time_canvas_fill (canvas, x, top, SWATCH, 2, palette->text);
      fp_time_canvas_fill (canvas, x, top + SWATCH - 2, SWATCH, 2, palette->text);
    }
  else
    {
      fp_state_paint (palette, key, canvas->cr,
                      &(cairo_rectangle_t){ x, top, FP_STATE_SWATCH_WIDTH, SWATCH });
    }
}

/* Returns the number of lines, and with a canvas draws them. */
static int
flow_keys (const FpTimeScene *scene, const FpTimeCanvas *canvas, int top)
{
  int n_lines = 0;
  int x = 0;

  for (guint key = 0; key < N_KEYS; key++)
    {
      const char *label = get_label (scene->model, key);
      if (label == NULL)
        continue;

      const int indent = (key < FP_N_STATES ? FP_STATE_SWATCH_WIDTH : SWATCH) + SWATCH_GAP;
      const int width = indent + (int)fp_label_cache_measure (scene->labels, label);
      if (n_lines == 0 || x + width > scene->width - FP_TIME_PADDING)
        {
          n_lines++;
          x = FP_TIME_PADDING;
        }
      if (canvas != NULL)
        {
          const int middle = top + n_lines * scene->row_height - scene->row_height / 2;
          paint_swatch (canvas, key, x, middle);
          fp_time_canvas_write (canvas, label, x + indent, middle, scene->width,
                                scene->palette->dim_text);
        }
      x += width + KEY_GAP;
    }
  return n_lines;
}

int
fp_time_legend_measure (const FpTimeScene *scene)
{
  const int n_lines = flow_keys (scene, NULL, 0);

  return n_lines > 0 ? n_lines * scene->row_height + 2 * MARGIN : 0;
}

void
fp_time_legend_paint (const FpTimeCanvas *canvas, int top)
{
  const FpTimeScene *scene = canvas->scene;

  fp_time_canvas_fill (canvas, 0, top, scene->width, scene->height - top,
                       scene->palette->background);
  fp_time_canvas_fill (canvas, 0, top, scene->width, 1, scene->palette->grid);
  flow_keys (scene, canvas, top + MARGIN);
}
