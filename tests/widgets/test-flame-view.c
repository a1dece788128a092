#include "fp-probe.h"
#include "paint/fp-test-layout.h"

#include <adwaita.h>

typedef struct
{
  GtkWindow *window;
  FpFlameView *view;
} Fixture;

/* The test's own timeout ends a wait that is never met. */
static void
wait_for (const Fixture *fixture, const char *expected)
{
  for (;; g_main_context_iteration (NULL, TRUE))
    {
      g_autofree char *text = fp_flame_view_describe (fixture->view);
      if (strstr (text, expected) != NULL)
        return;
    }
}

static void
show (const Fixture *fixture, const char *folded)
{
  g_autoptr (FpFlameLayout) layout = fp_test_layout (folded);

  fp_flame_view_set_layout (fixture->view, layout);
}

/* GTK cannot make up key events, so this runs the focused widget's or an ancestor's shortcut. */
static void
press (const Fixture *fixture, const char *key)
{
  for (GtkWidget *widget = gtk_window_get_focus (fixture->window); widget != NULL;
       widget = gtk_widget_get_parent (widget))
    {
      g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (widget);
      for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
        {
          g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);
          for (guint j = 0; GTK_IS_SHORTCUT_CONTROLLER (controller)
                            && j < g_list_model_get_n_items (G_LIST_MODEL (controller));
               j++)
            {
              g_autoptr (GtkShortcut) shortcut
                  = g_list_model_get_item (G_LIST_MODEL (controller), j);
              g_autofree char *keys
                  = gtk_shortcut_trigger_to_string (gtk_shortcut_get_trigger (shortcut));
              if (g_ascii_strncasecmp (keys, key, strlen (key)) == 0
                  && strchr ("|", keys[strlen (key)]) != NULL
                  && gtk_shortcut_action_activate (gtk_shortcut_get_action (shortcut), 0, widget,
                                                   gtk_shortcut_get_arguments (shortcut)))
                return;
            }
        }
    }
  g_error ("Nothing took the key %s", key);
}

static void
set_up (Fixture *fixture, gconstpointer data)
{
  fixture->view = FP_FLAME_VIEW (fp_flame_view_new ());
  fixture->window = g_object_new (GTK_TYPE_WINDOW, "child", fixture->view, "default-width", 800,
                                  "default-height", 400, NULL);
  show (fixture, "main;render 60\nmain;parse 10\nmain;parse;parse_int 30");
  gtk_window_present (fixture->window);
  wait_for (fixture, "row 2: render | parse\n");
  gtk_widget_grab_focus (GTK_WIDGET (fixture->view));
}

static void
tear_down (Fixture *fixture, gconstpointer data)
{
  gtk_window_destroy (fixture->window);
}

static void
zoom_to_parse (const Fixture *fixture)
{
  const char *const keys[] = { "Down", "Down", "Down", "Right", "Return" };

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    press (fixture, keys[i]);
  wait_for (fixture,
            "zoom: main;parse\nselected: main;parse\nrow 0: all\nrow 1: main\nrow 2: parse\n");
}

static void
test_history (Fixture *fixture, gconstpointer data)
{
  zoom_to_parse (fixture);
  press (fixture, "<Alt>Left");
  wait_for (fixture, "row 2: render | parse\n");
  press (fixture, "<Alt>Right");
  wait_for (fixture, "row 2: parse\n");
  press (fixture, "Escape");
  wait_for (fixture, "zoom: all\nselected: main;parse\n");
  press (fixture, "Escape");
  wait_for (fixture, "zoom: all\nrow 0");
}

static void
test_same_widths (Fixture *fixture, gconstpointer data)
{
  const FpFlameLayout *old = fp_flame_view_get_layout (fixture->view);
  g_autoptr (FpFlameLayout) layout = fp_flame_layout_new (
      fp_flame_layout_get_tree (old), fp_flame_layout_get_metric (old), NULL, NULL, NULL);

  zoom_to_parse (fixture);
  press (fixture, "<Alt>Left");
  wait_for (fixture, "row 2: render | parse\n");
  fp_flame_view_set_layout (fixture->view, layout);
  press (fixture, "<Alt>Right");
  wait_for (fixture, "row 2: parse\n");
}

static void
test_new_layout (Fixture *fixture, gconstpointer data)
{
  zoom_to_parse (fixture);
  show (fixture, "other 500\nmain;parse;lex 5");
  wait_for (fixture, "zoom: main;parse\nselected: main;parse\n");
  wait_for (fixture, "row 3: lex\n");
  show (fixture, "other 500\nmain 5");
  wait_for (fixture, "zoom: main\nrow 0");
}

static void
test_search_reveals (Fixture *fixture, gconstpointer data)
{
  g_object_set (fixture->view, "search-text", "parse", NULL);
  wait_for (fixture, "matches: 2 (40.0%)");
  show (fixture, "big 1000000000000000\nparse 1");
  wait_for (fixture, "matches: 1 (0.0%)");
  press (fixture, "n");
  wait_for (fixture, "row 1: big | parse\n");
}

static void
test_deep (Fixture *fixture, gconstpointer data)
{
  g_autoptr (FpFlameLayout) layout = fp_test_deep_layout (100000);

  g_object_set (fixture->view, "layout", layout, "root-on-top", FALSE, "selected-node", 100000,
                NULL);
  wait_for (fixture, "row 100000: leaf\n");
  press (fixture, "Down");
  g_assert_cmpuint (fp_flame_view_get_selected_node (fixture->view), ==, 99999);
}

static void
store_function (FpFunctionId *stored, FpFunctionId function)
{
  *stored = function;
}

static void
test_hide_function (Fixture *fixture, gconstpointer data)
{
  const FpRecording *recording = fp_call_tree_get_recording (
      fp_flame_layout_get_tree (fp_flame_view_get_layout (fixture->view)));
  FpFunctionId hidden = FP_NONE;

  g_signal_connect_swapped (fixture->view, "hide-function", G_CALLBACK (store_function), &hidden);
  zoom_to_parse (fixture);
  gtk_widget_activate_action (GTK_WIDGET (fixture->view), "flame.hide-function", NULL);
  g_assert_cmpstr (fp_functions_get (recording->functions, hidden)->name, ==, "parse");
}

int
main (int argc, char **argv)
{
  gtk_test_init (&argc, &argv, NULL);
  adw_init ();
  g_test_add ("/flame-view/history", Fixture, NULL, set_up, test_history, tear_down);
  g_test_add ("/flame-view/same-widths", Fixture, NULL, set_up, test_same_widths, tear_down);
  g_test_add ("/flame-view/new-layout", Fixture, NULL, set_up, test_new_layout, tear_down);
  g_test_add ("/flame-view/search-reveals", Fixture, NULL, set_up, test_search_reveals, tear_down);
  g_test_add ("/flame-view/deep", Fixture, NULL, set_up, test_deep, tear_down);
  g_test_add ("/flame-view/hide-function", Fixture, NULL, set_up, test_hide_function, tear_down);
  return g_test_run ();
}
