#include "widgets/flame/fp-flame-view-private.h"
#include "widgets/fp-focus.h"

#define MARGIN 8

G_DEFINE_FINAL_TYPE (FpFlameView, fp_flame_view, GTK_TYPE_WIDGET)

enum
{
  PROP_LAYOUT = 1,
  PROP_SELECTED_NODE,
  PROP_COLOR_MODE,
  PROP_ROOT_ON_TOP,
  PROP_SHOWS_STATES,
  PROP_SEARCH_TEXT,
  PROP_SEARCH_REGEX,
  PROP_CAN_RESHAPE,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];

typedef struct
{
  FpFlameLayout *layout;
  char *text;
  gboolean is_regex;
} SearchRequest;

static void
take_search (FpFlameView *self, FpFlameSearch *search)
{
  fp_flame_canvas_set_search (self->canvas, search);
  FP_CLEAR_LATER (&self->search, fp_flame_search_free);
  self->search = search;
  self->current_match = FP_NONE;
  fp_flame_bar_show_search (self->bar, search, FP_NONE);
  fp_flame_actions_update (self);
}

static void
search_request_free (gpointer data)
{
  SearchRequest *request = data;

  fp_flame_layout_unref (request->layout);
  g_free (request->text);
  g_free (request);
}

static gpointer
run_search (gpointer input, GCancellable *cancellable, GError **error)
{
  const SearchRequest *request = input;

  return fp_flame_search_new (request->layout, request->text, request->is_regex, cancellable,
                              error);
}

static void
on_search_done (gpointer owner, gpointer search, const GError *error)
{
  FpFlameView *self = owner;

  take_search (self, search);
  if (error != NULL)
    fp_flame_bar_show_search_error (self->bar, error);
}

/* The last result stays on show until the new one comes, so that typing does not flicker. */
static void
start_search (FpFlameView *self)
{
  if (self->search_text == NULL || *self->search_text == '\0'
      || fp_flame_view_get_layout (self) == NULL)
    {
      fp_job_cancel (self->search_job);
      take_search (self, NULL);
      return;
    }

  SearchRequest *request = g_new (SearchRequest, 1);
  *request = (SearchRequest){ fp_flame_layout_ref (fp_flame_view_get_layout (self)),
                              g_strdup (self->search_text), self->search_regex };
  fp_job_start (self->search_job, request);
}

static void
on_moved (FpFlameView *self)
{
  fp_flame_bar_show_zoom (self->bar, fp_flame_view_get_layout (self),
                          fp_flame_navigator_get_zoom_root (self->navigator));
  fp_flame_actions_update (self);
}

static void
on_layout_changed (FpFlameView *self)
{
  take_search (self, NULL);
  start_search (self);
  on_moved (self);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_LAYOUT]);
}

static void
on_selected (FpFlameView *self)
{
  fp_flame_actions_update (self);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_SELECTED_NODE]);
}

static void
fp_flame_view_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  FpFlameView *self = FP_FLAME_VIEW (object);

  switch (id)
    {
    case PROP_LAYOUT:
      fp_flame_view_set_layout (self, g_value_get_boxed (value));
      break;
    case PROP_SELECTED_NODE:
      fp_flame_view_set_selected_node (self, g_value_get_uint (value));
      break;
    case PROP_COLOR_MODE:
      fp_flame_canvas_set_color_mode (self->canvas, g_value_get_enum (value));
      break;
    case PROP_SHOWS_STATES:
      fp_flame_canvas_set_shows_states (self->canvas, g_value_get_boolean (value));
      break;
    case PROP_ROOT_ON_TOP:
      fp_flame_canvas_set_root_on_top (self->canvas, g_value_get_boolean (value));
      break;
    case PROP_SEARCH_TEXT:
      if (g_strcmp0 (self->search_text, g_value_get_string (value)) == 0)
        break;
      g_free (self->search_text);
      self->search_text = g_value_dup_string (value);
      start_search (self);
      break;
    case PROP_SEARCH_REGEX:
      self->search_regex = g_value_get_boolean (value);
      start_search (self);
      break;
    case PROP_CAN_RESHAPE:
      self->can_reshape = g_value_get_boolean (value);
      fp_flame_actions_update (self);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
fp_flame_view_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  FpFlameView *self = FP_FLAME_VIEW (object);

  switch (id)
    {
    case PROP_LAYOUT:
      g_value_set_boxed (value, fp_flame_view_get_layout (self));
      break;
    case PROP_SELECTED_NODE:
      g_value_set_uint (value, fp_flame_view_get_selected_node (self));
      break;
    case PROP_COLOR_MODE:
      g_value_set_enum (value, fp_flame_canvas_get_scene (self->canvas)->style.color_mode);
      break;
    case PROP_SHOWS_STATES:
      g_value_set_boolean (value, fp_flame_canvas_get_scene (self->canvas)->style.shows_states);
      break;
    case PROP_ROOT_ON_TOP:
      g_value_set_boolean (value, fp_flame_canvas_get_scene (self->canvas)->style.root_on_top);
      break;
    case PROP_SEARCH_TEXT:
      g_value_set_string (value, self->search_text);
      break;
    case PROP_SEARCH_REGEX:
      g_value_set_boolean (value, self->search_regex);
      break;
    case PROP_CAN_RESHAPE:
      g_value_set_boolean (value, self->can_reshape);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static gboolean
fp_flame_view_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (FP_FLAME_VIEW (widget)->canvas));
}

static void
fp_flame_view_dispose (GObject *object)
{
  FpFlameView *self = FP_FLAME_VIEW (object);

  fp_job_cancel (self->search_job);
  for (GtkWidget *child; (child = gtk_widget_get_first_child (GTK_WIDGET (self))) != NULL;)
    gtk_widget_unparent (child);
  G_OBJECT_CLASS (fp_flame_view_parent_class)->dispose (object);
}

static void
fp_flame_view_finalize (GObject *object)
{
  FpFlameView *self = FP_FLAME_VIEW (object);

  fp_job_clear (&self->search_job);
  g_object_unref (self->canvas);
  g_object_unref (self->bar);
  g_object_unref (self->navigator);
  g_object_unref (self->menu);
  FP_CLEAR_LATER (&self->search, fp_flame_search_free);
  g_free (self->search_text);
  G_OBJECT_CLASS (fp_flame_view_parent_class)->finalize (object);
}

static void
add_signal (const char *name, GType parameter)
{
  g_signal_new (name, FP_TYPE_FLAME_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                parameter);
}

static void
fp_flame_view_class_init (FpFlameViewClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS;

  object_class->set_property = fp_flame_view_set_property;
  object_class->get_property = fp_flame_view_get_property;
  object_class->dispose = fp_flame_view_dispose;
  object_class->finalize = fp_flame_view_finalize;
  widget_class->grab_focus = fp_flame_view_grab_focus;
  widget_class->focus = fp_focus_children;

  properties[PROP_LAYOUT] = g_param_spec_boxed ("layout", NULL, NULL, FP_TYPE_FLAME_LAYOUT,
                                                flags | G_PARAM_EXPLICIT_NOTIFY);
  properties[PROP_SELECTED_NODE] = g_param_spec_uint ("selected-node", NULL, NULL, 0, FP_NONE,
                                                      FP_NONE, flags | G_PARAM_EXPLICIT_NOTIFY);
  properties[PROP_COLOR_MODE]
      = g_param_spec_enum ("color-mode", NULL, NULL, FP_TYPE_COLOR_MODE, FP_COLOR_BY_SYMBOL, flags);
  properties[PROP_ROOT_ON_TOP] = g_param_spec_boolean ("root-on-top", NULL, NULL, TRUE, flags);
  properties[PROP_SHOWS_STATES] = g_param_spec_boolean ("shows-states", NULL, NULL, FALSE, flags);
  properties[PROP_SEARCH_TEXT] = g_param_spec_string ("search-text", NULL, NULL, NULL, flags);
  properties[PROP_SEARCH_REGEX] = g_param_spec_boolean ("search-regex", NULL, NULL, FALSE, flags);
  properties[PROP_CAN_RESHAPE] = g_param_spec_boolean ("can-reshape", NULL, NULL, TRUE, flags);
  g_object_class_install_properties (object_class, N_PROPS, properties);

  add_signal ("focus-function", G_TYPE_UINT);
  add_signal ("hide-function", G_TYPE_UINT);
  add_signal ("hide-binary", G_TYPE_STRING);
  fp_flame_actions_install (widget_class);
  gtk_widget_class_set_layout_manager_type (widget_class, GTK_TYPE_BOX_LAYOUT);
  gtk_widget_class_set_css_name (widget_class, "flameview");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
fp_flame_view_init (FpFlameView *self)
{
  static const FpJobFuncs funcs
      = { run_search, on_search_done, search_request_free, (GDestroyNotify)fp_flame_search_free };
  GtkWidget *widget = GTK_WIDGET (self);

  self->search_job = fp_job_new (&funcs, self);
  self->can_reshape = TRUE;
  self->navigator = g_object_new (FP_TYPE_FLAME_NAVIGATOR, NULL);
  self->menu = fp_flame_actions_create_menu ();
  self->canvas
      = g_object_ref_sink (fp_flame_canvas_new (self->navigator, G_MENU_MODEL (self->menu)));
  self->bar = g_object_ref_sink (g_object_new (FP_TYPE_FLAME_BAR, "margin-start", MARGIN,
                                               "margin-end", MARGIN, "margin-top", MARGIN / 2,
                                               "margin-bottom", MARGIN / 2, NULL));
  g_object_set (self->canvas, "margin-start", MARGIN, "margin-end", MARGIN - FP_FLAME_GAP,
                "margin-bottom", MARGIN / 2, NULL);

  gtk_orientable_set_orientation (GTK_ORIENTABLE (gtk_widget_get_layout_manager (widget)),
                                  GTK_ORIENTATION_VERTICAL);
  gtk_widget_add_css_class (widget, "view");
  gtk_widget_set_parent (GTK_WIDGET (self->bar), widget);
  gtk_widget_set_parent (g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->canvas,
                                       "hscrollbar-policy", GTK_POLICY_NEVER, "vexpand", TRUE,
                                       NULL),
                         widget);

  g_signal_connect_object (self->navigator, "layout-changed", G_CALLBACK (on_layout_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->navigator, "moved", G_CALLBACK (on_moved), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->navigator, "selected", G_CALLBACK (on_selected), self,
                           G_CONNECT_SWAPPED);
  fp_flame_actions_update (self);
}

GtkWidget *
fp_flame_view_new (void)
{
  return g_object_new (FP_TYPE_FLAME_VIEW, NULL);
}

void
fp_flame_view_set_layout (FpFlameView *self, FpFlameLayout *layout)
{
  if (layout != fp_flame_view_get_layout (self))
    fp_flame_navigator_set_layout (self->navigator, layout);
}

FpFlameLayout *
fp_flame_view_get_layout (FpFlameView *self)
{
  return fp_flame_navigator_get_layout (self->navigator);
}

void
fp_flame_view_set_selected_node (FpFlameView *self, FpNodeId node)
{
  fp_flame_navigator_reveal (self->navigator, node);
}

void
fp_flame_view_select_in_place (FpFlameView *self, FpNodeId node)
{
  fp_flame_navigator_select (self->navigator, node);
}

FpNodeId
fp_flame_view_get_selected_node (FpFlameView *self)
{
  return fp_flame_navigator_get_selected (self->navigator);
}

void
fp_flame_view_zoom_to (FpFlameView *self, FpNodeId node)
{
  fp_flame_navigator_zoom_to (self->navigator, node);
}

FpFlamePicture
fp_flame_view_get_picture (FpFlameView *self)
{
  return (FpFlamePicture){ .width = MAX (gtk_widget_get_width (GTK_WIDGET (self)),
                                         FP_PICTURE_DEFAULT_WIDTH),
                           .style = fp_flame_canvas_get_scene (self->canvas)->style,
                           .extent = *fp_flame_navigator_get_extent (self->navigator) };
}

FpJob *
fp_flame_view_get_search_job (FpFlameView *self)
{
  return self->search_job;
}

void
fp_flame_view_add_menu_section (FpFlameView *self, GMenuModel *section)
{
  g_menu_append_section (self->menu, NULL, section);
}

gboolean
fp_flame_view_get_node_bounds (FpFlameView *self, FpNodeId node, graphene_rect_t *bounds)
{
  const FpFlameScene *scene = fp_flame_canvas_get_scene (self->canvas);
  cairo_rectangle_int_t box;

  if (scene->layout == NULL || !fp_flame_scene_get_bounds (scene, node, &box))
    return FALSE;
  bounds->size = GRAPHENE_SIZE_INIT (box.width, box.height);
  return gtk_widget_compute_point (GTK_WIDGET (self->canvas), GTK_WIDGET (self),
                                   &GRAPHENE_POINT_INIT (box.x, box.y), &bounds->origin);
}
