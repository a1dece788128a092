/* Shared by the view and by its actions. */
#pragma once

#include "widgets/flame/fp-flame-bar.h"
#include "widgets/flame/fp-flame-canvas.h"
#include "widgets/flame/fp-flame-view.h"

struct _FpFlameView
{
  GtkWidget parent_instance;

  FpFlameNavigator *navigator;
  FpFlameCanvas *canvas;
  FpFlameBar *bar;
  GMenu *menu;
  gboolean can_reshape;

  char *search_text;
  gboolean search_regex;
  FpJob *search_job;
  FpFlameSearch *search;
  guint32 current_match; /* or FP_NONE */
};

void fp_flame_actions_install (GtkWidgetClass *widget_class);

/* Enables those that apply now. */
void fp_flame_actions_update (FpFlameView *self);
GMenu *fp_flame_actions_create_menu (void);
