#include "app/state/fp-view-state.h"

#include "calltree/fp-namesakes.h"

struct _FpViewState
{
  GObject parent_instance;
  FpRecording *recording;
  FpRange range;
  GArray *threads;
  FpSharedTree *tree; /* of those three, or NULL until it is wanted */
  FpUserTypes *user_types;
  FpEventTypes *types;
  GPtrArray *metrics;
  FpMetric *metric; /* these two are among `metrics` */
  FpMetric *second_metric;
  FpFunctionId function;
  FpThreadId path_thread;
  FpCriticalPath *path;
  FpBaseline baseline;
  FpComparing comparing;
  char *search;
  gboolean search_is_regex;
  int n_slow_jobs;
  guint unannounced; /* FpViewChange */
  gboolean is_announcing;
};

G_DEFINE_FINAL_TYPE (FpViewState, fp_view_state, G_TYPE_OBJECT)

static GParamSpec *busy_property;
static guint changed_signal;
static guint search_step_signal;

/* What a handler changes waits until every other handler has heard of the change before. */
static void
announce (FpViewState *self, FpViewChange changes)
{
  if (changes & (FP_CHANGE_RANGE | FP_CHANGE_THREADS))
    FP_CLEAR_LATER (&self->tree, fp_shared_tree_unref);
  self->unannounced |= changes;
  if (self->is_announcing)
    return;
  g_object_ref (self);
  self->is_announcing = TRUE;
  while (self->unannounced != 0)
    {
      const guint gathered = self->unannounced;

      self->unannounced = 0;
      g_signal_emit (self, changed_signal, 0, gathered);
    }
  self->is_announcing = FALSE;
  g_object_unref (self);
}

static gboolean
ranges_equal (FpRange a, FpRange b)
{
  return a.from == b.from && a.to == b.to;
}

/* Inside the recording; FP_RANGE_ALL for all of it, or none. */
static FpRange
clip_range (const FpRecording *recording, FpRange range)
{
  range.from = MAX (range.from, recording->range.from);
  range.to = MIN (range.to, recording->range.to);
  return range.from >= range.to || ranges_equal (range, recording->range) ? FP_RANGE_ALL : range;
}

/* When the clocks change, the range stays on the same events of the host that the user follows. */
static FpRange
carry_range (const FpViewState *self, const FpRecording *previous)
{
  const guint32 host = self->path_thread != FP_NONE ? previous->threads.data[self->path_thread].host
                       : previous->sync != NULL     ? previous->sync->reference
                                                    : 0;

  return clip_range (self->recording,
                     fp_recording_carry_range (previous, self->recording, host, self->range));
}

static GArray *
list_threads (const FpRecording *recording)
{
  GArray *threads = g_array_new (FALSE, FALSE, sizeof (FpThreadId));

  for (FpThreadId id = 0; recording != NULL && id < recording->threads.len; id++)
    g_array_append_val (threads, id);
  return threads;
}

static FpMetric *
find_namesake (const GPtrArray *metrics, const FpMetric *wanted)
{
  for (guint i = 0; wanted != NULL && i < metrics->len; i++)
    if (g_str_equal (((const FpMetric *)metrics->pdata[i])->name, wanted->name))
      return metrics->pdata[i];
  return NULL;
}

static void
remake_types (FpViewState *self)
{
  G_GNUC_UNUSED g_autoptr (GPtrArray) previous = self->metrics;

  g_clear_pointer (&self->types, fp_event_types_unref);
  if (self->recording != NULL)
    self->types = fp_event_types_new (self->recording,
                                      fp_user_types_get_definitions (self->user_types), NULL);
  self->metrics
      = self->types != NULL ? fp_event_types_list_metrics (self->types) : g_ptr_array_new ();
  self->metric = find_namesake (self->metrics, self->metric);
  self->second_metric = find_namesake (self->metrics, self->second_metric);
  if (self->metrics->len > 0 && (self->metric == NULL || fp_metric_is_ratio (self->metric)))
    self->metric = self->metrics->pdata[0];
}

static void
on_user_types_changed (FpViewState *self)
{
  if (self->recording == NULL)
    return;
  remake_types (self);
  announce (self, FP_CHANGE_METRIC_LIST | FP_CHANGE_METRIC);
}

FpViewState *
fp_view_state_new (void)
{
  return g_object_new (FP_TYPE_VIEW_STATE, NULL);
}

FpRecording *
fp_view_state_get_recording (FpViewState *self)
{
  return self->recording;
}

void
fp_view_state_set_recording (FpViewState *self, FpRecording *recording)
{
  FpRecording *previous = self->recording;
  const gboolean same_captures = previous != NULL && recording != NULL
                                 && fp_recording_has_same_captures (previous, recording);

  self->recording = recording != NULL ? fp_recording_ref (recording) : NULL;
  if (!same_captures)
    {
      g_array_unref (self->threads);
      self->threads = list_threads (recording);
      self->metric = self->second_metric = NULL;
      self->path_thread = FP_NONE;
    }
  if (!same_captures
      || (self->baseline.kind == FP_BASELINE_RANGE
          && !ranges_equal (previous->range, recording->range)))
    {
      const gboolean has_own = recording != NULL && fp_recording_has_own_baseline (recording);

      FP_CLEAR_LATER (&self->baseline.recording, fp_recording_unref);
      self->baseline
          = (FpBaseline){ has_own ? FP_BASELINE_COLUMN : FP_BASELINE_NONE, NULL, FP_RANGE_ALL };
    }
  FP_CLEAR_LATER (&self->path, fp_critical_path_unref);
  self->range = same_captures ? carry_range (self, previous) : FP_RANGE_ALL;
  self->function = FP_NONE;
  remake_types (self);
  announce (self, FP_CHANGE_ALL);
  FP_CLEAR_LATER (&previous, fp_recording_unref);
}

FpRange
fp_view_state_get_range (FpViewState *self)
{
  return self->range;
}

gboolean
fp_view_state_has_range (FpViewState *self)
{
  return !ranges_equal (self->range, FP_RANGE_ALL);
}

void
fp_view_state_set_range (FpViewState *self, FpRange range)
{
  if (self->recording == NULL)
    return;
  range = clip_range (self->recording, range);
  if (ranges_equal (range, self->range))
    return;
  self->range = range;
  announce (self, FP_CHANGE_RANGE);
}

GArray *
fp_view_state_get_threads (FpViewState *self)
{
  return self->threads;
}

void
fp_view_state_set_threads (FpViewState *self, GArray *threads)
{
  g_autoptr (GArray) previous = self->threads;

  self->threads = g_array_ref (threads);
  announce (self, FP_CHANGE_THREADS);
}

FpTreeQuery
fp_view_state_get_query (FpViewState *self)
{
  static const FpThreadId no_threads[1]; /* NULL would mean all of them */

  return (FpTreeQuery){
    .range = self->range,
    .threads = self->threads->len > 0 ? (const FpThreadId *)self->threads->data : no_threads,
    .n_threads = self->threads->len,
  };
}

FpSharedTree *
fp_view_state_share_tree (FpViewState *self)
{
  const FpTreeQuery query = fp_view_state_get_query (self);

  if (self->tree == NULL)
    self->tree = fp_shared_tree_new (self->recording, &query);
  return fp_shared_tree_ref (self->tree);
}

GPtrArray *
fp_view_state_get_metrics (FpViewState *self)
{
  return self->metrics;
}

FpEventTypes *
fp_view_state_get_event_types (FpViewState *self)
{
  return self->types;
}

FpUserTypes *
fp_view_state_get_user_types (FpViewState *self)
{
  return self->user_types;
}

FpMetric *
fp_view_state_get_metric (FpViewState *self)
{
  return self->metric;
}

void
fp_view_state_set_metric (FpViewState *self, FpMetric *metric)
{
  metric = find_namesake (self->metrics, metric);
  if (metric == NULL || metric == self->metric || fp_metric_is_ratio (metric))
    return;
  self->metric = metric;
  announce (self, FP_CHANGE_METRIC);
}

FpMetric *
fp_view_state_get_second_metric (FpViewState *self)
{
  return self->second_metric;
}

void
fp_view_state_set_second_metric (FpViewState *self, FpMetric *metric)
{
  metric = find_namesake (self->metrics, metric);
  if (metric == self->second_metric)
    return;
  self->second_metric = metric;
  announce (self, FP_CHANGE_METRIC);
}

FpFunctionId
fp_view_state_get_function (FpViewState *self)
{
  return self->function;
}

void
fp_view_state_set_function (FpViewState *self, FpFunctionId function)
{
  if (function == self->function)
    return;
  self->function = function;
  announce (self, FP_CHANGE_FUNCTION);
}

FpThreadId
fp_view_state_get_path_thread (FpViewState *self)
{
  return self->path_thread;
}

void
fp_view_state_set_path_thread (FpViewState *self, FpThreadId thread)
{
  if (thread == self->path_thread)
    return;
  self->path_thread = thread;
  announce (self, FP_CHANGE_PATH_THREAD);
}

FpCriticalPath *
fp_view_state_get_path (FpViewState *self)
{
  return self->path;
}

void
fp_view_state_set_path (FpViewState *self, FpCriticalPath *path)
{
  if (path == self->path)
    return;
  FP_CLEAR_LATER (&self->path, fp_critical_path_unref);
  self->path = path != NULL ? fp_critical_path_ref (path) : NULL;
  announce (self, FP_CHANGE_PATH);
}

const FpBaseline *
fp_view_state_get_baseline (FpViewState *self)
{
  return &self->baseline;
}

void
fp_view_state_set_baseline (FpViewState *self, const FpBaseline *baseline)
{
  if (baseline->recording != NULL)
    fp_recording_ref (baseline->recording);
  FP_CLEAR_LATER (&self->baseline.recording, fp_recording_unref);
  self->baseline = *baseline;
  announce (self, FP_CHANGE_BASELINE);
}

FpComparing
fp_view_state_get_comparing (FpViewState *self)
{
  return self->comparing;
}

void
fp_view_state_set_comparing (FpViewState *self, FpComparing comparing)
{
  self->comparing = comparing;
  announce (self, FP_CHANGE_METRIC);
}

const char *
fp_view_state_get_search (FpViewState *self)
{
  return self->search;
}

gboolean
fp_view_state_get_search_is_regex (FpViewState *self)
{
  return self->search_is_regex;
}

void
fp_view_state_set_search (FpViewState *self, const char *text, gboolean is_regex)
{
  if (g_str_equal (text, self->search) && is_regex == self->search_is_regex)
    return;
  g_free (self->search);
  self->search = g_strdup (text);
  self->search_is_regex = is_regex;
  announce (self, FP_CHANGE_SEARCH);
}

void
fp_view_state_step_search (FpViewState *self, int direction)
{
  g_signal_emit (self, search_step_signal, 0, direction);
}

static void
on_job_slow (FpJob *job, GParamSpec *pspec, FpViewState *self)
{
  self->n_slow_jobs += fp_job_is_slow (job) ? 1 : -1;
  g_object_notify_by_pspec (G_OBJECT (self), busy_property);
}

void
fp_view_state_watch_job (FpViewState *self, FpJob *job)
{
  g_signal_connect_object (job, "notify::slow", G_CALLBACK (on_job_slow), self, G_CONNECT_DEFAULT);
}

FpJob *
fp_view_state_create_job (FpViewState *self, const FpJobFuncs *funcs, gpointer owner)
{
  FpJob *job = fp_job_new (funcs, owner);

  fp_view_state_watch_job (self, job);
  return job;
}

static void
fp_view_state_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  const FpViewState *self = FP_VIEW_STATE (object);

  g_value_set_boolean (value, self->n_slow_jobs > 0);
}

static void
fp_view_state_finalize (GObject *object)
{
  FpViewState *self = FP_VIEW_STATE (object);

  FP_CLEAR_LATER (&self->recording, fp_recording_unref);
  FP_CLEAR_LATER (&self->tree, fp_shared_tree_unref);
  FP_CLEAR_LATER (&self->path, fp_critical_path_unref);
  FP_CLEAR_LATER (&self->baseline.recording, fp_recording_unref);
  g_array_unref (self->threads);
  g_ptr_array_unref (self->metrics);
  g_clear_pointer (&self->types, fp_event_types_unref);
  g_object_unref (self->user_types);
  g_free (self->search);
  G_OBJECT_CLASS (fp_view_state_parent_class)->finalize (object);
}

static void
fp_view_state_class_init (FpViewStateClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = fp_view_state_get_property;
  object_class->finalize = fp_view_state_finalize;
  busy_property = g_param_spec_boolean ("busy", NULL, NULL, FALSE, G_PARAM_READABLE);
  g_object_class_install_property (object_class, 1, busy_property);
  changed_signal = g_signal_new ("changed", FP_TYPE_VIEW_STATE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  search_step_signal = g_signal_new ("search-step", FP_TYPE_VIEW_STATE, G_SIGNAL_RUN_LAST, 0, NULL,
                                     NULL, NULL, G_TYPE_NONE, 1, G_TYPE_INT);
}

static void
fp_view_state_init (FpViewState *self)
{
  self->range = FP_RANGE_ALL;
  self->threads = list_threads (NULL);
  self->metrics = g_ptr_array_new ();
  self->user_types = fp_user_types_ref_shared ();
  g_signal_connect_object (self->user_types, "changed", G_CALLBACK (on_user_types_changed), self,
                           G_CONNECT_SWAPPED);
  self->function = FP_NONE;
  self->path_thread = FP_NONE;
  self->search = g_strdup ("");
}
