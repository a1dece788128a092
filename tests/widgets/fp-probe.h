/* What the widgets that draw themselves have on screen, for tests to read and aim at. */
#pragma once

#include "widgets/flame/fp-flame-view.h"
#include "widgets/fp-formula-field.h"
#include "widgets/timeline/fp-time-graph.h"

/* What it shows, untranslated, a line each:
 *   zoom: main;parse       ("all" when zoomed out)
 *   selected: main;parse   (if any)
 *   matches: 3 (28.3%)     (once a search has ended)
 *   row 2: parse | render  (for each row on screen, the frames wide enough for a label) */
char *fp_flame_view_describe (FpFlameView *self);

/* What it shows, a line each, with times in nanoseconds from the start of the recording:
 *   view: 0..1500
 *   mark: 200..300          (if any)
 *   selected: ...           (if any)
 *   row: worker (8) 28.3%   (for each track on screen; the share is of a path) */
char *fp_time_graph_describe (FpTimeGraph *self);

/* For each name on screen, and each arrow, and each state or call that is wide enough to aim at, in
 * the widget's coordinates. */
#define FP_TIME_BOX_WIDTH 8
typedef void (*FpTimeBoxFunc) (const char *title, const graphene_rect_t *box, gpointer user_data);
void fp_time_graph_foreach_box (FpTimeGraph *self, FpTimeBoxFunc func, gpointer user_data);

/* The text, then "underlined: …" on a line of its own if a mistake is marked. */
char *fp_formula_field_describe (FpFormulaField *self);
