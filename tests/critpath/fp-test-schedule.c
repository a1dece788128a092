#include "fp-test-schedule.h"

guint32
fp_test_add_thread (FpBuilder *builder, const char *name, guint32 creator, FpTime birth)
{
  const gint64 tid = (gint64)fp_builder_get_capture (builder)->threads.len + 1;
  const guint32 thread = creator != FP_NONE
                             ? fp_builder_start_thread (builder, tid, tid, creator, birth)
                             : fp_builder_get_thread (builder, tid, tid, birth);

  fp_builder_count_events (builder, 1, birth, birth);
  fp_builder_name_thread (builder, thread, fp_builder_intern (builder, name, -1));
  return thread;
}

void
fp_test_add_state (FpBuilder *builder, guint32 thread, FpTime time, FpState state, guint32 detail)
{
  FpStates *states = &fp_builder_get_capture (builder)->threads.data[thread].states;

  FP_COLUMN_APPEND (states->times, time);
  FP_COLUMN_APPEND (states->changes, (FpStateChange){ detail, state });
}

void
fp_test_end_wait (FpBuilder *builder, guint32 thread, FpState cause, FpWakeup wakeup)
{
  FpThread *data = &fp_builder_get_capture (builder)->threads.data[thread];

  FP_COLUMN_LAST (data->states.changes) = (FpStateChange){ data->wakeups.len, cause };
  FP_COLUMN_APPEND (data->wakeups, wakeup);
}

static FpState
parse_state (char letter)
{
  static const char letters[FP_N_STATES + 1] = "?RSIPBWTDNUXQE";

  return (FpState)(strchr (letters, letter) - letters);
}

static void
add_state (
    FpBuilder *builder, guint32 thread, const char *word, const char *next, const char *names)
{
  const FpState state = parse_state (word[0]);
  const char *cause = strchr (word, '<');
  const char *place = strchr (word, '@');
  const FpTime time = g_ascii_strtoll (word + 1, NULL, 10);

  if (place != NULL)
    {
      g_autofree char *name = g_strndup (place + 1, strcspn (place + 1, "<"));
      fp_test_add_state (builder, thread, time, FP_STATE_SYSCALL,
                         fp_builder_intern (builder, name, -1));
    }
  fp_test_add_state (builder, thread, time, state, state == FP_STATE_PREEMPTED ? 0 : FP_NONE);
  if (cause != NULL)
    fp_test_end_wait (
        builder, thread, state,
        (FpWakeup){ g_ascii_strtoll (next + 1, NULL, 10),
                    cause[1] != '\0' ? (guint32)(strchr (names, cause[1]) - names) : FP_NONE, 0,
                    fp_builder_intern (builder, state == FP_STATE_WAIT_IRQ ? "gpu" : "", -1),
                    g_str_has_suffix (word, "?") ? FP_WAKER_GUESSED_LOOPBACK : FP_WAKER_RECORDED });
}

FpBuilder *
fp_test_begin_schedule (const char *script)
{
  FpBuilder *builder = fp_builder_new ("test", NULL);
  g_auto (GStrv) lines = g_strsplit (script, "|", -1);
  g_autoptr (GString) names = g_string_new (NULL);

  for (char **line = lines; *line != NULL; line++)
    g_string_append_c (names, **line);
  for (char **line = lines; *line != NULL; line++)
    {
      g_auto (GStrv) words = g_strsplit (*line, " ", -1);
      const guint32 creator
          = words[0][1] == '<' ? (guint32)(strchr (names->str, words[0][2]) - names->str) : FP_NONE;
      const guint32 thread = fp_test_add_thread (builder, (char[]){ **line, '\0' }, creator,
                                                 g_ascii_strtoll (words[1] + 1, NULL, 10));

      for (char **word = words + 1; *word != NULL; word++)
        add_state (builder, thread, word[0], word[1], names->str);
    }
  return builder;
}

FpRecording *
fp_test_finish_schedule (FpBuilder *builder, FpTime end)
{
  fp_builder_count_events (builder, 1, end, end);
  return fp_test_recording_from_builder (builder);
}

FpCriticalPath *
fp_test_path (FpRecording *recording, FpThreadId thread, FpRange range)
{
  g_autoptr (GError) error = NULL;
  FpCriticalPath *path = fp_critical_path_new (recording, thread, range, NULL, &error);

  g_assert_no_error (error);
  return path;
}
