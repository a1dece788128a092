/* Shared by the widget, its navigation and its input. */
#pragma once

#include "widgets/timeline/fp-time-graph-view.h"

struct _FpTimeView
{
  FpCanvas parent_instance;

  FpTimeRows *rows;
  FpTimeMatches *matches;
  FpTimeScene scene;
  FpTime cursor;
  FpTime needle;        /* or FP_TIME_MIN */
  gboolean must_reveal; /* the selection, once there is a size */
};

/* What the pointer, wheel, fingers and keys do. */
void fp_time_input_attach (FpTimeView *view);

/* Lays the scene out again, after a change of size, font or rows. */
void fp_time_view_arrange (FpTimeView *self);

/* Brings the scrollbars and the picture in line with the scene, and emits `changed`. */
void fp_time_view_update (FpTimeView *self);

/* The least scrolling that shows the selection's row, with a few rows around it if they fit. */
void fp_time_view_scroll_to_selection (FpTimeView *self);
