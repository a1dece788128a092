#include "config.h"

#include "readers/ftrace/fp-ftrace-graph.h"

#include "base/fp-index.h"

#include <glib/gi18n-lib.h>

#define NO_TIME (-1)

/* Keeps sums of durations from overflowing: 73 years. */
#define MAX_TIME (FP_TIME_MAX / 4)

typedef struct
{
  FpTime start;    /* as the tracer printed it, or NO_TIME */
  FpTime duration; /* at least that of its callees */
  FpTime in_callees;
  gsize first; /* the first of the calls inside it, or its own index */
  FpNameId name;
  gboolean is_counted;
} Call;

/* A call that is open, or has ended and not yet been claimed by a caller. */
typedef struct
{
  Call call;
  guint indent;
} Pending;

typedef struct
{
  guint32 thread; /* or FP_NONE */
  guint32 cpu;
  gboolean is_idle;
  FpTime last_time;
  FP_COLUMN (Call) calls; /* each after those inside it */
  FP_COLUMN (Pending) open;
  FP_COLUMN (Pending) ended;
} Task;

typedef enum
{
  KEY_THREAD,
  KEY_IDLE,
  KEY_FIRST_ON_CPU
} KeyKind;

struct FpFtraceGraph
{
  FpBuilder *builder;
  FP_COLUMN (Task) tasks;
  FpIndex task_by_key;

  gboolean has_times;
  gboolean has_durations;
  guint64 n_partial;
};

FpFtraceGraph *
fp_ftrace_graph_new (FpBuilder *builder)
{
  FpFtraceGraph *self = g_new0 (FpFtraceGraph, 1);

  self->builder = builder;
  return self;
}

static Task *
get_task (FpFtraceGraph *self, guint32 thread, const FpTextEvent *event)
{
  const KeyKind kind = thread != FP_NONE ? KEY_THREAD
                       : event->tid == 0 ? KEY_IDLE
                                         : KEY_FIRST_ON_CPU;
  const guint32 key = thread != FP_NONE ? thread : event->cpu;
  const guint32 known = fp_index_lookup (&self->task_by_key, kind, key);

  if (known != FP_NONE)
    return &self->tasks.data[known];
  fp_index_insert (&self->task_by_key, kind, key, self->tasks.len);
  FP_COLUMN_APPEND (self->tasks, (Task){ thread, event->cpu, kind == KEY_IDLE, NO_TIME });
  return &FP_COLUMN_LAST (self->tasks);
}

static guint32
get_named_thread (FpFtraceGraph *self, gint64 tid, FpSlice comm)
{
  const guint32 thread = tid > 0 ? fp_builder_get_thread (self->builder, -1, tid, 0) : FP_NONE;

  if (thread == FP_NONE)
    return FP_NONE;

  /* These names are cut short, so they do not replace one that goes on. */
  const FpCapture *capture = fp_builder_get_capture (self->builder);
  const char *name = fp_capture_get_name (capture, capture->threads.data[thread].name);
  if (!fp_slice_is_empty (comm) && strncmp (name, comm.start, fp_slice_length (comm)) != 0)
    fp_builder_name_thread (self->builder, thread, fp_slice_intern (comm, self->builder));
  return thread;
}

void
fp_ftrace_graph_switch (FpFtraceGraph *self, const FpFtraceLine *line)
{
  const guint32 first = fp_index_lookup (&self->task_by_key, KEY_FIRST_ON_CPU, line->event.cpu);
  const guint32 thread = get_named_thread (self, line->event.tid, line->event.comm);

  /* The first switch tells whose the calls before it were. */
  if (first != FP_NONE && self->tasks.data[first].thread == FP_NONE
      && !self->tasks.data[first].is_idle)
    {
      self->tasks.data[first].thread = thread;
      self->tasks.data[first].is_idle = thread == FP_NONE;
      fp_index_insert (&self->task_by_key, thread != FP_NONE ? KEY_THREAD : KEY_IDLE,
                       thread != FP_NONE ? thread : line->event.cpu, first);
    }
  get_named_thread (self, line->next_tid, line->next_comm);
}

/* It claims the calls that ended since its entry, or if the trace lacks that, the last ones that
 * are indented further. `duration` may be NO_TIME. */
static void
end_call (Task *task, Pending pending, FpTime duration)
{
  Call *call = &pending.call;
  const gsize opened_at = call->is_counted     ? call->first
                          : task->open.len > 0 ? FP_COLUMN_LAST (task->open).call.first
                                               : 0;
  FpTime first_start = NO_TIME;

  call->first = task->calls.len;
  for (; task->ended.len > 0 && FP_COLUMN_LAST (task->ended).indent > pending.indent
         && FP_COLUMN_LAST (task->ended).call.first >= opened_at;
       task->ended.len--)
    {
      const Call *callee = &FP_COLUMN_LAST (task->ended).call;

      call->first = callee->first;
      call->in_callees = MIN (call->in_callees + callee->duration, MAX_TIME);
      first_start = callee->start;
    }
  if (call->start == NO_TIME && task->last_time != NO_TIME)
    call->start = duration != NO_TIME ? MAX (task->last_time - duration, 0) : first_start;
  if (duration == NO_TIME && call->start != NO_TIME)
    duration = task->last_time - call->start;
  call->duration = CLAMP (duration, call->in_callees, MAX_TIME);
  FP_COLUMN_APPEND (task->calls, *call);
  FP_COLUMN_APPEND (task->ended, pending);
}

/* Ends the open calls from that indent on, whose exits the trace lacks. */
static void
abandon_calls (FpFtraceGraph *self, Task *task, guint indent)
{
  for (; task->open.len > 0 && FP_COLUMN_LAST (task->open).indent >= indent; self->n_partial++)
    end_call (task, task->open.data[--task->open.len], NO_TIME);
}

void
fp_ftrace_graph_add_call (FpFtraceGraph *self, guint32 thread, const FpFtraceLine *line)
{
  const FpFtraceCall *text = &line->call;
  Task *task = get_task (self, thread, &line->event);
  const FpTime time = line->event.has_time ? MIN (line->event.time, MAX_TIME) : NO_TIME;

  self->has_times |= time != NO_TIME;
  self->has_durations |= text->duration != NO_TIME;
  abandon_calls (self, task, text->indent + !text->enters);
  task->last_time = time;
  if (text->enters)
    FP_COLUMN_APPEND (
        task->open,
        (Pending){ { time, .first = task->calls.len,
                     .name = fp_slice_intern (text->function, self->builder), .is_counted = TRUE },
                   text->indent });
  if (!text->exits)
    return;
  if (task->open.len > 0 && FP_COLUMN_LAST (task->open).indent == text->indent)
    {
      end_call (task, task->open.data[--task->open.len], text->duration);
      return;
    }

  const FpSlice name
      = fp_slice_is_empty (text->function) ? fp_slice_of ("[unknown]") : text->function;
  end_call (task,
            (Pending){ { NO_TIME, .name = fp_slice_intern (name, self->builder) }, text->indent },
            text->duration);
  self->n_partial++;
}

/* A call whose callees are being placed, from the last to the first. */
typedef struct
{
  const Call *call;
  FpStackId stack;
  FpRange room;      /* for the callees still to place */
  FpTime in_callees; /* what they need of it */
} Placement;

typedef struct
{
  FpTime time;
  FpStackId stack;
  FpStepKind kind;
} Step;

typedef struct
{
  FP_COLUMN (Placement) callers;
  FP_COLUMN (Step) steps; /* the last first */
} Layout;

/* Raw events give a function's address, which the kernel's symbols can name. */
static FpStackId
push_function (FpBuilder *builder, FpStackId outer, FpNameId name)
{
  FpSlice text = fp_slice_of (fp_capture_get_name (fp_builder_get_capture (builder), name));
  guint64 address;

  if (!fp_slice_take_prefix (&text, "0x") || !fp_slice_to_address (text, &address))
    return fp_push_name (builder, outer, name);
  return fp_builder_push_frame (builder, outer,
                                fp_builder_get_address_frame (builder, FP_NONE, address, FALSE, 0));
}

static void
place_call (FpBuilder *builder, Layout *layout, const Call *call, FpStackId outer, FpTime start)
{
  const FpRange room = { start, start + call->duration };

  FP_COLUMN_APPEND (layout->steps, (Step){ room.to, outer, FP_STEP_EXIT });
  FP_COLUMN_APPEND (layout->callers, (Placement){ call, push_function (builder, outer, call->name),
                                                  room, call->in_callees });
}

/* Each callee starts as near to its printed time as its caller and the other callees allow. */
static void
place_tree (FpBuilder *builder, Layout *layout, const Task *task, gsize root, FpTime start)
{
  place_call (builder, layout, &task->calls.data[root], FP_EMPTY_STACK, start);
  for (gsize next = root; layout->callers.len > 0;)
    {
      Placement *caller = &FP_COLUMN_LAST (layout->callers);

      if (next == caller->call->first)
        {
          FP_COLUMN_APPEND (layout->steps,
                            (Step){ caller->room.from, caller->stack,
                                    caller->call->is_counted ? FP_STEP_ENTRY : FP_STEP_INFERRED });
          layout->callers.len--;
          continue;
        }

      const Call *call = &task->calls.data[--next];
      caller->in_callees = MAX (caller->in_callees - call->duration, 0);
      caller->room.to = MAX (caller->room.from + caller->in_callees,
                             MIN (call->start, caller->room.to - call->duration));
      place_call (builder, layout, call, caller->stack, caller->room.to);
    }
}

static guint32
get_thread (FpFtraceGraph *self, const Task *task, guint32 serial)
{
  if (task->thread != FP_NONE)
    return task->thread;

  const guint32 cpu = task->cpu != FP_NONE ? task->cpu : 0;
  g_autofree char *name = g_strdup_printf (task->is_idle ? "swapper/%u" : "CPU %u", cpu);
  return fp_text_reader_get_stand_in (self->builder, serial,
                                      fp_builder_intern (self->builder, name, -1));
}

static void
add_steps (FpFtraceGraph *self, Task *task, guint32 thread)
{
  const FpThread *data = &fp_builder_get_capture (self->builder)->threads.data[thread];
  FpTime end = data->lanes.len > 0 && data->lanes.data[0].times.len > 0
                   ? FP_COLUMN_LAST (data->lanes.data[0].times)
                   : 0;
  Layout layout = { 0 };

  for (gsize i = 0; i < task->ended.len; i++)
    {
      const gsize root
          = (i + 1 < task->ended.len ? task->ended.data[i + 1].call.first : task->calls.len) - 1;
      const FpTime start = MIN (MAX (end, task->calls.data[root].start), MAX_TIME);

      end = start + task->calls.data[root].duration;
      fp_builder_count_events (self->builder, 0, start, end);
      place_tree (self->builder, &layout, task, root, start);
      while (layout.steps.len > 0)
        {
          const Step step = layout.steps.data[--layout.steps.len];
          fp_builder_add_step (self->builder, thread, 0, step.time, step.stack, step.kind);
        }
    }
  FP_COLUMN_CLEAR (layout.callers);
  FP_COLUMN_CLEAR (layout.steps);
}

static void
warn (const FpFtraceGraph *self)
{
  if (!self->has_times && !self->has_durations)
    fp_builder_warn (self->builder, _ ("The calls have neither times nor durations, so they can "
                                       "only be counted. Set ftrace’s option funcgraph-duration."));
  else if (!self->has_times)
    fp_builder_warn (self->builder,
                     _ ("The calls have durations but no times, so the timeline puts them end to "
                        "end. Set ftrace’s option funcgraph-abstime."));
  if (self->n_partial > 0)
    fp_builder_warn (self->builder,
                     ngettext ("The trace lacks the entry or exit of %'lu call.",
                               "The trace lacks the entry or exit of %'lu calls.", self->n_partial),
                     (gulong)self->n_partial);
}

void
fp_ftrace_graph_finish (FpFtraceGraph *self)
{
  for (gsize i = 0; i < self->tasks.len; i++)
    {
      Task *task = &self->tasks.data[i];

      abandon_calls (self, task, 0);
      add_steps (self, task, get_thread (self, task, i));
      FP_COLUMN_CLEAR (task->calls);
      FP_COLUMN_CLEAR (task->open);
      FP_COLUMN_CLEAR (task->ended);
    }
  if (self->tasks.len > 0)
    {
      fp_builder_set_timed (self->builder, TRUE);
      warn (self);
    }
  FP_COLUMN_CLEAR (self->tasks);

  fp_index_clear (&self->task_by_key);
  g_free (self);
}
