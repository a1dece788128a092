#include "config.h"

#include "widgets/fp-formula-field.h"

#include "base/fp-locale.h"
#include "paint/fp-cost-bar.h"
#include "widgets/fp-theme.h"

#include <glib/gi18n-lib.h>

#define MAX_COMPLETIONS 16

struct _FpFormulaField
{
  GtkBox parent_instance;
  GtkTextView *view;
  GtkTextBuffer *buffer;
  GtkWidget *scroller;
  GtkBox *row;
  FpEventTypes *types;
  const FpEventType *type;
  GPtrArray *completions; /* the row's buttons, whose labels are names */
  guint marked;           /* FP_NONE while Tab should move the focus */
};

G_DEFINE_FINAL_TYPE (FpFormulaField, fp_formula_field, GTK_TYPE_BOX)

static guint changed_signal;
static guint activate_signal;

char *
fp_formula_field_dup_text (FpFormulaField *self)
{
  char *text;

  g_object_get (self->buffer, "text", &text, NULL);
  return text;
}

static void
get_bounds (
    FpFormulaField *self, const char *text, FpTextSpan span, GtkTextIter *start, GtkTextIter *end)
{
  gtk_text_buffer_get_iter_at_offset (self->buffer, start, (int)g_utf8_strlen (text, span.start));
  gtk_text_buffer_get_iter_at_offset (self->buffer, end, (int)g_utf8_strlen (text, span.end));
}

/* A tag is named after its effect, such as "background=#ffcc00", and made when first needed. */
static void
apply_color (FpFormulaField *self,
             const char *property,
             FpColor color,
             const GtkTextIter *start,
             const GtkTextIter *end)
{
  g_autofree char *name = g_strdup_printf ("%s=#%06x", property, color);

  if (gtk_text_tag_table_lookup (gtk_text_buffer_get_tag_table (self->buffer), name) == NULL)
    gtk_text_buffer_create_tag (self->buffer, name, property, strchr (name, '#'), NULL);
  gtk_text_buffer_apply_tag_by_name (self->buffer, name, start, end);
}

/* A real type has the colour of its part of a bar. */
static void
color_name (FpFormulaField *self,
            const FpPalette *palette,
            const GtkTextIter *start,
            const GtkTextIter *end)
{
  g_autofree char *name = gtk_text_iter_get_text (start, end);
  const FpEventType *type = fp_event_types_find (self->types, name);

  if (type == NULL || type->metric == NULL)
    {
      apply_color (self, "foreground", palette->dim_text, start, end);
      gtk_text_buffer_apply_tag_by_name (self->buffer, "absent", start, end);
      return;
    }

  const FpColor color
      = type->origin == FP_ORIGIN_REAL
            ? fp_palette_get_type_color (palette, type->metric->numerator.terms[0].type)
            : palette->dim_text;
  apply_color (self, "background",
               fp_color_mix (color, palette->background, palette->dark ? 0.5 : 0.65), start, end);
}

static void
underline_mistake (FpFormulaField *self, const char *text)
{
  GtkTextIter start, end;

  get_bounds (self, text, self->type->mistake, &start, &end);
  /* What is missing at the end is shown on what it should follow. */
  if (gtk_text_iter_equal (&start, &end))
    while (gtk_text_iter_backward_char (&start)
           && g_unichar_isspace (gtk_text_iter_get_char (&start)))
      continue;
  gtk_text_buffer_remove_all_tags (self->buffer, &start, &end);
  gtk_text_buffer_apply_tag_by_name (self->buffer, "mistake", &start, &end);
}

static void
color_text (FpFormulaField *self)
{
  const FpPalette *palette = fp_theme_get_palette ();
  g_autofree char *text = fp_formula_field_dup_text (self);
  GtkTextIter start, end;

  gtk_text_buffer_get_bounds (self->buffer, &start, &end);
  gtk_text_buffer_remove_all_tags (self->buffer, &start, &end);
  if (self->type == NULL || strlen (text) > FP_FORMULA_MAX_LENGTH)
    return;
  for (FpToken token = fp_formula_next_token (text, 0); token.kind != FP_TOKEN_END;
       token = fp_formula_next_token (text, token.span.end))
    {
      get_bounds (self, text, token.span, &start, &end);
      if (token.kind == FP_TOKEN_NAME)
        color_name (self, palette, &start, &end);
      else if (token.kind == FP_TOKEN_NUMBER)
        apply_color (self, "foreground", palette->accent, &start, &end);
    }
  if (self->type->status == FP_STATUS_MISTAKEN)
    underline_mistake (self, text);
}

/* The name that the cursor is in or just after; otherwise the empty text at the cursor. */
static void
find_word (FpFormulaField *self, GtkTextIter *start, GtkTextIter *end)
{
  g_autofree char *text = fp_formula_field_dup_text (self);

  gtk_text_buffer_get_selection_bounds (self->buffer, start, end);
  if (!gtk_text_iter_equal (start, end))
    return;

  const guint cursor = g_utf8_offset_to_pointer (text, gtk_text_iter_get_offset (start)) - text;
  for (FpToken token = fp_formula_next_token (text, 0); token.span.start < cursor;
       token = fp_formula_next_token (text, token.span.end))
    if (token.kind == FP_TOKEN_NAME && token.span.end >= cursor)
      get_bounds (self, text, token.span, start, end);
}

static void
complete (FpFormulaField *self, GtkButton *button)
{
  g_autofree char *name = g_strdup (gtk_button_get_label (button));
  GtkTextIter start, end;

  find_word (self, &start, &end);
  gtk_text_buffer_begin_user_action (self->buffer);
  gtk_text_buffer_delete (self->buffer, &start, &end);
  gtk_text_buffer_insert (self->buffer, &start, name, -1);
  gtk_text_buffer_end_user_action (self->buffer);
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
}

static void
mark (FpFormulaField *self, guint index)
{
  GtkAdjustment *adjustment
      = gtk_scrolled_window_get_hadjustment (GTK_SCROLLED_WINDOW (self->scroller));
  graphene_rect_t bounds = { 0 };

  self->marked = index;
  for (guint i = 0; i < self->completions->len; i++)
    (i == index ? gtk_widget_add_css_class
                : gtk_widget_remove_css_class) (self->completions->pdata[i], "marked");
  if (index == FP_NONE || index == 0
      || gtk_widget_compute_bounds (self->completions->pdata[index], GTK_WIDGET (self->row),
                                    &bounds))
    gtk_adjustment_clamp_page (adjustment, bounds.origin.x, bounds.origin.x + bounds.size.width);
}

static void
offer (FpFormulaField *self, const FpEventType *type)
{
  GtkWidget *button
      = g_object_new (GTK_TYPE_BUTTON, "label", type->name, "tooltip-text", type->long_name,
                      "can-focus", FALSE, "focus-on-click", FALSE, NULL);

  g_signal_connect_swapped (button, "clicked", G_CALLBACK (complete), self);
  gtk_box_append (self->row, button);
  g_ptr_array_add (self->completions, button);
}

static void
offer_matches (FpFormulaField *self, const char *word, gboolean by_prefix)
{
  for (guint i = 0;
       i < fp_event_types_get_count (self->types) && self->completions->len < MAX_COMPLETIONS; i++)
    {
      const FpEventType *type = fp_event_types_get (self->types, i);
      const gboolean has_prefix = g_ascii_strncasecmp (type->name, word, strlen (word)) == 0;

      if (type->metric != NULL && type != self->type && !g_str_equal (type->name, word)
          && has_prefix == by_prefix
          && (has_prefix || strcasestr (type->name, word) != NULL
              || g_str_match_string (word, type->long_name, FALSE)))
        offer (self, type);
    }
}

static void
list_completions (FpFormulaField *self)
{
  GtkTextIter start, end;

  while (self->completions->len > 0)
    gtk_box_remove (self->row, g_ptr_array_steal_index (self->completions, 0));
  self->marked = FP_NONE;
  if (self->types == NULL || !gtk_text_view_get_editable (self->view))
    return;
  find_word (self, &start, &end);

  g_autofree char *word = gtk_text_buffer_get_has_selection (self->buffer)
                              ? g_strdup ("")
                              : gtk_text_iter_get_text (&start, &end);
  const gboolean is_whole = fp_event_types_find (self->types, word) != NULL;
  offer_matches (self, word, TRUE);
  if (!is_whole)
    offer_matches (self, word, FALSE);
  mark (self, *word != '\0' && !is_whole && self->completions->len > 0 ? 0 : FP_NONE);
}

/* Formulas are stored, and so are spelled with a point everywhere. */
static void
on_insert_text (GtkTextBuffer *buffer, GtkTextIter *at, const char *text, int length)
{
  g_autofree char *respelled = g_strndup (text, length);

  if (!fp_locale_has_decimal_comma () || strchr (respelled, ',') == NULL)
    return;
  g_signal_stop_emission_by_name (buffer, "insert-text");
  gtk_text_buffer_insert (buffer, at, g_strdelimit (respelled, ",", '.'), -1);
}

static gboolean
on_key_pressed (FpFormulaField *self, guint key, guint code, GdkModifierType modifiers)
{
  const guint count = self->completions->len;

  if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter || key == GDK_KEY_Tab)
    {
      if (self->marked != FP_NONE)
        complete (self, self->completions->pdata[self->marked]);
      else if (key == GDK_KEY_Tab)
        return FALSE;
      else
        g_signal_emit (self, activate_signal, 0);
    }
  else if (key == GDK_KEY_Down && count > 0)
    mark (self, self->marked == FP_NONE ? 0 : (self->marked + 1) % count);
  else if (key == GDK_KEY_Up && self->marked != FP_NONE)
    mark (self, (self->marked + count - 1) % count);
  else if (key == GDK_KEY_Escape && self->marked != FP_NONE)
    mark (self, FP_NONE);
  else
    return FALSE;
  return TRUE;
}

static void
on_edited (FpFormulaField *self)
{
  g_signal_emit (self, changed_signal, 0);
}

static void
on_mark_set (FpFormulaField *self, const GtkTextIter *place, GtkTextMark *moved)
{
  if (moved == gtk_text_buffer_get_selection_bound (self->buffer))
    list_completions (self);
}

void
fp_formula_field_set_text (FpFormulaField *self, const char *text, gboolean is_editable)
{
  gtk_text_view_set_editable (self->view, is_editable);
  gtk_widget_set_visible (self->scroller, is_editable);
  (is_editable ? gtk_widget_remove_css_class : gtk_widget_add_css_class) (GTK_WIDGET (self),
                                                                          "fixed");
  gtk_text_buffer_set_text (self->buffer, text, -1);
}

void
fp_formula_field_set_meaning (FpFormulaField *self, FpEventTypes *types, const FpEventType *type)
{
  G_GNUC_UNUSED g_autoptr (FpEventTypes) previous = self->types;
  const gboolean is_mistaken = type->status == FP_STATUS_MISTAKEN;

  self->types = fp_event_types_ref (types);
  self->type = type;
  (is_mistaken ? gtk_widget_add_css_class : gtk_widget_remove_css_class) (GTK_WIDGET (self),
                                                                          "mistaken");
  gtk_accessible_update_state (
      GTK_ACCESSIBLE (self->view), GTK_ACCESSIBLE_STATE_INVALID,
      is_mistaken ? GTK_ACCESSIBLE_INVALID_TRUE : GTK_ACCESSIBLE_INVALID_FALSE, -1);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->view), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  type->problem != NULL ? type->problem : "", -1);
  color_text (self);
  list_completions (self);
}

void
fp_formula_field_start_editing (FpFormulaField *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
  g_signal_emit_by_name (self->view, "select-all", TRUE);
}

static void
fp_formula_field_finalize (GObject *object)
{
  FpFormulaField *self = FP_FORMULA_FIELD (object);

  g_clear_pointer (&self->types, fp_event_types_unref);
  g_ptr_array_unref (self->completions);
  G_OBJECT_CLASS (fp_formula_field_parent_class)->finalize (object);
}

static void
fp_formula_field_class_init (FpFormulaFieldClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fp_formula_field_finalize;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "formula");
  changed_signal = g_signal_new ("changed", FP_TYPE_FORMULA_FIELD, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
  activate_signal = g_signal_new ("activate", FP_TYPE_FORMULA_FIELD, G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 0);
}

static void
fp_formula_field_init (FpFormulaField *self)
{
  const GdkRGBA red = { 0.93f, 0.2f, 0.23f, 1 };
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->completions = g_ptr_array_new ();
  self->marked = FP_NONE;
  self->view
      = g_object_new (GTK_TYPE_TEXT_VIEW, "wrap-mode", GTK_WRAP_WORD_CHAR, "monospace", TRUE,
                      "accepts-tab", FALSE, "left-margin", 9, "right-margin", 9, "top-margin", 7,
                      "bottom-margin", 7, "pixels-inside-wrap", 3, "input-hints",
                      GTK_INPUT_HINT_NO_EMOJI | GTK_INPUT_HINT_NO_SPELLCHECK, NULL);
  self->buffer = gtk_text_view_get_buffer (self->view);
  g_signal_connect (self->buffer, "insert-text", G_CALLBACK (on_insert_text), NULL);
  self->row = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 4));
  self->scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->row, "hscrollbar-policy",
                                 GTK_POLICY_EXTERNAL, "vscrollbar-policy", GTK_POLICY_NEVER, NULL);

  GtkWidget *frame = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->view,
                                   "hscrollbar-policy", GTK_POLICY_NEVER, "vscrollbar-policy",
                                   GTK_POLICY_EXTERNAL, "min-content-height", 56, NULL);
  gtk_widget_add_css_class (frame, "field");
  gtk_widget_add_css_class (GTK_WIDGET (self->row), "completions");
  gtk_box_append (GTK_BOX (self), frame);
  gtk_box_append (GTK_BOX (self), self->scroller);
  g_object_set (self, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6, NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->view), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Formula"), -1);

  /* The owner undoes edits, across fields. */
  gtk_text_buffer_set_enable_undo (self->buffer, FALSE);
  gtk_text_buffer_create_tag (self->buffer, "absent", "style", PANGO_STYLE_ITALIC, NULL);
  gtk_text_buffer_create_tag (self->buffer, "mistake", "underline", PANGO_UNDERLINE_DOUBLE,
                              "underline-rgba", &red, "foreground-rgba", &red, "weight",
                              PANGO_WEIGHT_BOLD, NULL);

  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
  g_signal_connect_object (self->buffer, "end-user-action", G_CALLBACK (on_edited), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->buffer, "mark-set", G_CALLBACK (on_mark_set), self,
                           G_CONNECT_SWAPPED);
  fp_theme_watch (self, G_CALLBACK (color_text));
}
