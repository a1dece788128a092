#include "config.h"

#include "app/event-types/fp-event-editor.h"

#include "app/event-types/fp-event-list.h"
#include "app/parts/fp-ui.h"
#include "app/state/fp-baseline.h"
#include "widgets/fp-formula-field.h"

#include <glib/gi18n.h>

/* A moment to which Undo or Redo returns. */
typedef struct
{
  GPtrArray *definitions;
  char *selected;
} Moment;

struct _FpEventEditor
{
  GtkBox parent_instance;
  FpViewState *state;
  char *selected;
  gboolean is_own;      /* whether that is the user's type of the name */
  FpEventTypes *drafts; /* the types as they would be with the formula in the field */
  gboolean is_editing;  /* the change at hand comes from this editor */
  GPtrArray *past;      /* of Moment */
  GPtrArray *future;
  gboolean has_had_recording;
  gconstpointer last_field; /* further typing in it joins the last step of Undo */

  FpEventList *list;
  GtkLabel *file_problem;
  GtkWidget *names;
  GtkEditable *name;
  GtkEditable *long_name;
  GtkLabel *origin;
  FpFormulaField *formula;
  GtkLabel *message;
  GtkLabel *expanded;
  GtkLabel *total;
};

G_DEFINE_FINAL_TYPE (FpEventEditor, fp_event_editor, GTK_TYPE_BOX)

static GPtrArray *
get_definitions (FpEventEditor *self)
{
  return fp_user_types_get_definitions (fp_view_state_get_user_types (self->state));
}

static const FpEventType *
find_selected_in (FpEventEditor *self, const FpEventTypes *types)
{
  if (types == NULL || self->selected == NULL)
    return NULL;
  for (guint i = 0; self->is_own && i < fp_event_types_get_count (types); i++)
    {
      const FpEventType *type = fp_event_types_get (types, i);

      if (type->origin == FP_ORIGIN_USER && g_str_equal (type->name, self->selected))
        return type;
    }
  return fp_event_types_find (types, self->selected);
}

static const FpEventType *
get_selected (FpEventEditor *self)
{
  return find_selected_in (self, fp_view_state_get_event_types (self->state));
}

static const FpTypeDefinition *
get_own_definition (FpEventEditor *self)
{
  return self->is_own && get_selected (self) != NULL
             ? fp_definitions_find (get_definitions (self), self->selected)
             : NULL;
}

static void
set_selected (FpEventEditor *self, const char *name, gboolean is_own)
{
  g_autofree char *previous = self->selected;

  self->selected = g_strdup (name);
  self->is_own = is_own;
}

/* Showing */

static void
show_line (GtkLabel *label, const char *text)
{
  gtk_label_set_text (label, text != NULL ? text : "");
  gtk_widget_set_visible (GTK_WIDGET (label), text != NULL);
}

static void
show_message (FpEventEditor *self, const char *text, gboolean is_error)
{
  show_line (self->message, text);
  gtk_widget_set_css_classes (GTK_WIDGET (self->message),
                              (const char *[]){ is_error ? "error" : "warning", NULL });
}

static void
show_meaning (FpEventEditor *self)
{
  const FpEventType *type = find_selected_in (self, self->drafts);
  const gint64 *whole = fp_event_list_get_whole (self->list);

  if (type == NULL)
    return;

  g_autofree char *absent = fp_event_type_describe_absent (type);
  g_autofree char *expanded
      = type->expanded != NULL ? g_strconcat ("= ", type->expanded, NULL) : NULL;
  g_autofree char *total
      = type->metric != NULL && whole != NULL
            ? fp_metric_format (type->metric, fp_metric_evaluate (type->metric, whole))
            : g_strdup ("—");

  show_message (self, type->problem != NULL ? type->problem : absent,
                type->status == FP_STATUS_MISTAKEN);
  show_line (self->expanded, expanded);
  fp_label_take_text (self->total, g_strdup_printf (_ ("Total: %s"), total));
}

/* Takes `drafts`. */
static void
set_drafts (FpEventEditor *self, FpEventTypes *drafts)
{
  g_clear_pointer (&self->drafts, fp_event_types_unref);
  self->drafts = drafts;
  fp_formula_field_set_meaning (self->formula, drafts, find_selected_in (self, drafts));
  show_meaning (self);
}

static gboolean
has_draft (FpEventEditor *self)
{
  const FpTypeDefinition *definition = get_own_definition (self);
  g_autofree char *text = fp_formula_field_dup_text (self->formula);

  return definition != NULL && !g_str_equal (text, definition->formula);
}

static void
enable_actions (FpEventEditor *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  gtk_widget_action_set_enabled (widget, "types.add", get_definitions (self) != NULL);
  gtk_widget_action_set_enabled (widget, "types.duplicate", get_definitions (self) != NULL);
  gtk_widget_action_set_enabled (widget, "types.remove", self->is_own);
  gtk_widget_action_set_enabled (widget, "types.undo", self->past->len > 0 || has_draft (self));
  gtk_widget_action_set_enabled (widget, "types.redo", self->future->len > 0);
}

static const char *
describe_origin (FpTypeOrigin origin)
{
  return origin == FP_ORIGIN_REAL ? _ ("Measured in this recording.")
         : origin == FP_ORIGIN_PROFILE
             ? _ ("Defined by this profile. Duplicate it to make changes.")
         : origin == FP_ORIGIN_KNOWN ? _ ("Built in. Duplicate it to make changes.")
                                     : NULL;
}

static void
fill_form (FpEventEditor *self)
{
  if (get_selected (self) == NULL)
    set_selected (self, fp_view_state_get_metric (self->state)->name, FALSE);

  const FpEventType *type = get_selected (self);
  self->is_own = type->origin == FP_ORIGIN_USER;
  self->last_field = NULL;
  self->is_editing = TRUE;
  gtk_editable_set_text (self->name, type->name);
  gtk_editable_set_text (self->long_name, self->is_own ? get_own_definition (self)->long_name : "");
  self->is_editing = FALSE;
  fp_formula_field_set_text (self->formula, type->formula != NULL ? type->formula : "",
                             self->is_own);
  gtk_widget_remove_css_class (GTK_WIDGET (self->name), "error");
  gtk_widget_set_visible (self->names, self->is_own);
  gtk_widget_set_visible (GTK_WIDGET (self->formula), type->formula != NULL);
  show_line (self->origin, describe_origin (type->origin));
  set_drafts (self, fp_event_types_ref (fp_view_state_get_event_types (self->state)));
  fp_event_list_select (self->list, type);
  enable_actions (self);
}

static gboolean
is_selected (FpEventEditor *self, const FpMetric *metric)
{
  return metric != NULL && g_strcmp0 (metric->name, self->selected) == 0;
}

/* A sum gives the widths, unless it was chosen for the colours. A ratio gives the colours. */
static void
show_in_pages (FpEventEditor *self)
{
  FpMetric *metric = get_selected (self)->metric;

  if (metric != NULL && fp_metric_is_ratio (metric))
    fp_view_state_set_second_metric (self->state, metric);
  else if (metric != NULL && !is_selected (self, fp_view_state_get_second_metric (self->state)))
    {
      fp_baseline_leave_ratio (self->state);
      fp_view_state_set_metric (self->state, metric);
    }
}

/* Editing */

static void
free_moment (gpointer data)
{
  Moment *moment = data;

  g_ptr_array_unref (moment->definitions);
  g_free (moment->selected);
  g_free (moment);
}

static void
remember (FpEventEditor *self, GPtrArray *history)
{
  const Moment moment = { g_ptr_array_ref (get_definitions (self)), g_strdup (self->selected) };

  g_ptr_array_add (history, g_memdup2 (&moment, sizeof moment));
}

static void
store (FpEventEditor *self, GPtrArray *definitions)
{
  self->is_editing = TRUE;
  fp_user_types_set_definitions (fp_view_state_get_user_types (self->state), definitions);
  self->is_editing = FALSE;
}

/* Takes `definitions`. `field` is the one that was typed in, or NULL. */
static void
commit (FpEventEditor *self, GPtrArray *definitions, gconstpointer field)
{
  if (field == NULL || field != self->last_field)
    remember (self, self->past);
  self->last_field = field;
  g_ptr_array_set_size (self->future, 0);
  store (self, definitions);
  g_ptr_array_unref (definitions);
  enable_actions (self);
}

/* While typing, a formula that shows nothing would only make the pages flicker, so it waits until
 * the user is done. A mistake is never stored. */
static void
read_formula (FpEventEditor *self, gboolean is_done)
{
  const FpTypeDefinition *old = get_own_definition (self);
  g_autofree char *text = fp_formula_field_dup_text (self->formula);

  if (old == NULL)
    return;

  const FpMetric *second = fp_view_state_get_second_metric (self->state);
  const gboolean was_ratio = is_selected (self, second) && fp_metric_is_ratio (second);
  g_autoptr (GPtrArray) definitions
      = fp_definitions_with (get_definitions (self), old->name, old->long_name, text);
  set_drafts (self,
              fp_event_types_new (fp_view_state_get_recording (self->state), definitions, NULL));
  enable_actions (self);

  const FpEventType *draft = find_selected_in (self, self->drafts);
  const gboolean shows_something
      = draft->metric != NULL && fp_formula_next_token (text, 0).kind != FP_TOKEN_END;
  if (!has_draft (self) || draft->status == FP_STATUS_MISTAKEN || !(shows_something || is_done))
    return;
  commit (self, g_steal_pointer (&definitions), self->formula);
  if (was_ratio && draft->metric != NULL && !fp_metric_is_ratio (draft->metric))
    fp_view_state_set_second_metric (self->state, NULL);
  show_in_pages (self);
}

static gboolean
is_taken (FpEventEditor *self, const char *name)
{
  return fp_event_types_find (fp_view_state_get_event_types (self->state), name) != NULL;
}

static gboolean
check_name (FpEventEditor *self, const char *name, GError **error)
{
  if (g_str_equal (name, self->selected) || !is_taken (self, name))
    return fp_check_type_name (name, error);
  g_set_error (error, FP_ERROR, FP_ERROR_USAGE, _ ("Another event type is named “%s”"), name);
  return FALSE;
}

/* Only when the user is done: a half-typed name could be one that some formula mentions. */
static void
read_name (FpEventEditor *self)
{
  const char *name = gtk_editable_get_text (self->name);

  if (get_own_definition (self) == NULL || g_str_equal (name, self->selected)
      || !check_name (self, name, NULL))
    return;

  const gboolean gave_colors = is_selected (self, fp_view_state_get_second_metric (self->state));
  /* Formulas that use the name of a shadowed type mean the other one. */
  const FpTypeDefinition *old = get_own_definition (self);
  GPtrArray *renamed = get_selected (self)->status == FP_STATUS_SHADOWED
                           ? fp_definitions_without (get_definitions (self), old->name)
                           : fp_definitions_rename (get_definitions (self), old->name, name);
  if (fp_definitions_find (renamed, name) == NULL)
    fp_definitions_put (renamed, name, old->long_name, old->formula);
  commit (self, renamed, NULL);
  set_selected (self, name, TRUE);
  if (gave_colors)
    fp_view_state_set_second_metric (self->state, get_selected (self)->metric);
  show_in_pages (self);
  fp_event_list_select (self->list, get_selected (self));
  read_formula (self, FALSE);
}

static void
finish_typing (FpEventEditor *self)
{
  if (self->state == NULL || self->is_editing)
    return;
  read_name (self);
  if (has_draft (self))
    read_formula (self, TRUE);
  self->last_field = NULL;
}

static void
on_formula_changed (FpEventEditor *self)
{
  read_formula (self, FALSE);
}

static void
on_name_changed (FpEventEditor *self)
{
  g_autoptr (GError) error = NULL;

  if (self->is_editing)
    return;
  gtk_widget_remove_css_class (GTK_WIDGET (self->name), "error");
  show_meaning (self);
  if (check_name (self, gtk_editable_get_text (self->name), &error))
    return;
  gtk_widget_add_css_class (GTK_WIDGET (self->name), "error");
  show_message (self, error->message, TRUE);
}

static void
on_long_name_changed (FpEventEditor *self)
{
  const FpTypeDefinition *old = self->is_editing ? NULL : get_own_definition (self);

  if (old != NULL)
    commit (self,
            fp_definitions_with (get_definitions (self), old->name,
                                 gtk_editable_get_text (self->long_name), old->formula),
            self->long_name);
}

static void
choose (FpEventEditor *self, const char *name, gboolean is_own)
{
  set_selected (self, name, is_own);
  fill_form (self);
  show_in_pages (self);
}

static void
on_chosen (FpEventEditor *self, const FpEventType *type)
{
  finish_typing (self);
  choose (self, type->name, type->origin == FP_ORIGIN_USER);
}

static void
add_type (FpEventEditor *self, const char *stem, const char *long_name, const char *formula)
{
  g_autofree char *name = NULL;

  for (guint number = 1; name == NULL || is_taken (self, name); number++)
    {
      g_free (name);
      name = g_strdup_printf ("%s%u", stem, number);
    }
  commit (self, fp_definitions_with (get_definitions (self), name, long_name, formula), NULL);
  choose (self, name, TRUE);
  fp_formula_field_start_editing (self->formula);
}

/* It starts as the first real type, so that the pages have something to show. */
static void
add (GtkWidget *widget, const char *action, GVariant *parameter)
{
  FpEventEditor *self = FP_EVENT_EDITOR (widget);

  finish_typing (self);
  add_type (self, "New", "", fp_view_state_get_recording (self->state)->types.data[0].name);
}

static void
duplicate (GtkWidget *widget, const char *action, GVariant *parameter)
{
  FpEventEditor *self = FP_EVENT_EDITOR (widget);

  finish_typing (self);

  const FpEventType *type = get_selected (self);
  g_autofree char *stem
      = g_strconcat (fp_formula_is_name (type->name) ? type->name : "New", "_", NULL);
  g_autofree char *long_name = g_str_equal (type->name, type->long_name)
                                   ? g_strdup ("")
                                   : g_strdup_printf (_ ("Copy of %s"), type->long_name);
  add_type (self, stem, long_name, type->formula != NULL ? type->formula : type->name);
}

static void
remove_selected (GtkWidget *widget, const char *action, GVariant *parameter)
{
  FpEventEditor *self = FP_EVENT_EDITOR (widget);

  commit (self, fp_definitions_without (get_definitions (self), self->selected), NULL);
  fill_form (self);
}

static void
travel (GtkWidget *widget, const char *action, GVariant *parameter)
{
  FpEventEditor *self = FP_EVENT_EDITOR (widget);
  const gboolean is_undo = g_str_equal (action, "types.undo");
  GPtrArray *from = is_undo ? self->past : self->future;

  /* Text that was never stored goes first. */
  if (is_undo && has_draft (self))
    {
      fill_form (self);
      return;
    }

  Moment *moment = g_ptr_array_steal_index (from, from->len - 1);
  remember (self, is_undo ? self->future : self->past);
  store (self, moment->definitions);
  choose (self, moment->selected, TRUE);
  free_moment (moment);
}

static void
on_file_failed (FpEventEditor *self, FpUserTypes *user_types)
{
  show_line (self->file_problem, fp_user_types_get_problem (user_types));
  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    fp_show_error (GTK_WIDGET (self), fp_user_types_get_problem (user_types));
}

static void
on_state_changed (FpEventEditor *self, FpViewChange changes)
{
  const char *problem = fp_user_types_get_problem (fp_view_state_get_user_types (self->state));

  show_line (self->file_problem, problem);
  if (changes & FP_CHANGE_RECORDING)
    set_selected (self, NULL, FALSE);
  /* The first recording clears the banner, perhaps before anyone could read it. */
  if (!self->has_had_recording && fp_view_state_get_recording (self->state) != NULL)
    {
      self->has_had_recording = TRUE;
      if (problem != NULL)
        on_file_failed (self, fp_view_state_get_user_types (self->state));
    }
  if (self->is_editing || !(changes & FP_CHANGE_METRIC_LIST))
    return;
  /* Undo would also take back what another window did. */
  if (!(changes & FP_CHANGE_RECORDING))
    {
      g_ptr_array_set_size (self->past, 0);
      g_ptr_array_set_size (self->future, 0);
    }
  if (gtk_widget_get_mapped (GTK_WIDGET (self))
      && fp_view_state_get_recording (self->state) != NULL)
    fill_form (self);
}

void
fp_event_editor_attach (FpEventEditor *self, FpViewState *state)
{
  self->state = g_object_ref (state);
  fp_event_list_attach (self->list, state);
  g_signal_connect_object (state, "changed", G_CALLBACK (on_state_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (fp_view_state_get_user_types (state), "failed",
                           G_CALLBACK (on_file_failed), self, G_CONNECT_SWAPPED);
}

static void
fp_event_editor_map (GtkWidget *widget)
{
  FpEventEditor *self = FP_EVENT_EDITOR (widget);

  GTK_WIDGET_CLASS (fp_event_editor_parent_class)->map (widget);
  set_selected (self, NULL, FALSE);
  if (fp_view_state_get_recording (self->state) != NULL)
    fill_form (self);
}

static void
fp_event_editor_unmap (GtkWidget *widget)
{
  finish_typing (FP_EVENT_EDITOR (widget));
  set_selected (FP_EVENT_EDITOR (widget), NULL, FALSE);
  GTK_WIDGET_CLASS (fp_event_editor_parent_class)->unmap (widget);
}

static void
fp_event_editor_finalize (GObject *object)
{
  FpEventEditor *self = FP_EVENT_EDITOR (object);

  g_clear_object (&self->state);
  g_clear_pointer (&self->drafts, fp_event_types_unref);
  g_ptr_array_unref (self->past);
  g_ptr_array_unref (self->future);
  g_free (self->selected);
  G_OBJECT_CLASS (fp_event_editor_parent_class)->finalize (object);
}

static void
fp_event_editor_class_init (FpEventEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = fp_event_editor_finalize;
  widget_class->map = fp_event_editor_map;
  widget_class->unmap = fp_event_editor_unmap;
  g_type_ensure (FP_TYPE_EVENT_LIST);
  g_type_ensure (FP_TYPE_FORMULA_FIELD);
  gtk_widget_class_set_template_from_resource (widget_class, FP_RESOURCE ("ui/fp-event-editor.ui"));
  gtk_widget_class_bind_template_child (widget_class, FpEventEditor, list);
  gtk_widget_class_bind_template_child (widget_class, FpEventEditor, file_problem);
  gtk_widget_class_bind_template_child (widget_class, FpEventEditor, names);
  gtk_widget_class_bind_template_child (widget_class, FpEventEditor, name);
  gtk_widget_class_bind_template_child (widget_class, FpEventEditor, long_name);
  gtk_widget_class_bind_template_child (widget_class, FpEventEditor, origin);
  gtk_widget_class_bind_template_child (widget_class, FpEventEditor, formula);
  gtk_widget_class_bind_template_child (widget_class, FpEventEditor, message);
  gtk_widget_class_bind_template_child (widget_class, FpEventEditor, expanded);
  gtk_widget_class_bind_template_child (widget_class, FpEventEditor, total);
  gtk_widget_class_bind_template_callback (widget_class, on_chosen);
  gtk_widget_class_bind_template_callback (widget_class, show_meaning);
  gtk_widget_class_bind_template_callback (widget_class, on_name_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_long_name_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_formula_changed);
  gtk_widget_class_bind_template_callback (widget_class, finish_typing);
  gtk_widget_class_install_action (widget_class, "types.add", NULL, add);
  gtk_widget_class_install_action (widget_class, "types.duplicate", NULL, duplicate);
  gtk_widget_class_install_action (widget_class, "types.remove", NULL, remove_selected);
  gtk_widget_class_install_action (widget_class, "types.undo", NULL, travel);
  gtk_widget_class_install_action (widget_class, "types.redo", NULL, travel);
}

static void
fp_event_editor_init (FpEventEditor *self)
{
  self->past = g_ptr_array_new_with_free_func (free_moment);
  self->future = g_ptr_array_new_with_free_func (free_moment);
  gtk_widget_init_template (GTK_WIDGET (self));
}
