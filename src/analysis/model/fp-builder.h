/* What readers fill to make a capture. One thread at a time may use a builder. Threads and
 * processes are indices into the capture's columns. */
#pragma once

#include "base/fp-thinning.h"
#include "model/fp-capture.h"

typedef struct FpBuilder FpBuilder;

FpBuilder *fp_builder_new (const char *host, const char *boot_id);
void fp_builder_free (FpBuilder *builder);

/* Closes open calls, binds addresses to mappings, and frees the builder. */
FpCapture *fp_builder_finish (FpBuilder *builder, GError **error);

/* The capture so far, to read. Pointers into a column last only until it grows. */
const FpCapture *fp_builder_get_capture (const FpBuilder *builder);

FpNameId fp_builder_intern (FpBuilder *builder, const char *text, gssize length);
void fp_builder_warn (FpBuilder *builder, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* See readers/fp-event-source.h. */
void fp_builder_add_origin (FpBuilder *builder, const char *const *paths);

/* Counts events, and widens the capture's range to hold `first` and `last`. */
void fp_builder_count_events (FpBuilder *builder, guint64 n_events, FpTime first, FpTime last);

/* Takes back what an event with a made-up time did to the capture's range. */
void fp_builder_restore_range (FpBuilder *builder, FpRange range);

/* Report it before the events that follow `loss->range.from`: calls that are open then may have
 * ended unseen. */
void fp_builder_add_loss (FpBuilder *builder, const FpLoss *loss);

/* Returns the type of that name, which is added if new, or FP_NO_TYPE if there are too many. */
guint16
fp_builder_add_type (FpBuilder *builder, const char *name, const char *long_name, FpUnit unit);

/* The types before it move up by one. Nothing may have been added that refers to them. */
void fp_builder_put_type_first (FpBuilder *builder, guint16 type);

/* Samples of this type were taken at intervals while threads ran, so they alone stand for running
 * time. It becomes the default type when the builder finishes. */
void fp_builder_set_profile_type (FpBuilder *builder, guint16 type);

/* Threads and processes. `pid` is -1 where unknown, and `time` is when it was seen. */

guint32 fp_builder_get_process (FpBuilder *builder, gint64 pid, FpTime time);

/* The thread that has `tid` now. It is a new one if that tid belonged to another process. */
guint32 fp_builder_get_thread (FpBuilder *builder, gint64 pid, gint64 tid, FpTime time);

/* Tells the process of a thread that has none yet. A `pid` of -1 says that it will never be known:
 * the thread then joins the others of its name. */
void fp_builder_place_thread (FpBuilder *builder, guint32 thread, gint64 pid, FpTime time);

/* A birth: always a new thread, and a new process too if `pid` equals `tid`. `parent` is the thread
 * that forked, or FP_NONE. */
guint32
fp_builder_start_thread (FpBuilder *builder, gint64 pid, gint64 tid, guint32 parent, FpTime time);
void fp_builder_end_thread (FpBuilder *builder, guint32 thread, FpTime time);

/* The thread and the process that have `id` turn out to have `new_id`, as in a pid namespace. */
void fp_builder_renumber (FpBuilder *builder, gint64 id, gint64 new_id);

/* A process takes its main thread's name unless it is given one. */
void fp_builder_name_thread (FpBuilder *builder, guint32 thread, FpNameId name);
void fp_builder_name_process (FpBuilder *builder, guint32 process, FpNameId name);
void fp_builder_set_executable (FpBuilder *builder, guint32 process, const char *path);

/* Mappings. Addresses are bound to them only at the end, as a state dump can come after the calls
 * that it explains. */

typedef struct
{
  const char *path;
  guint64 base;
  guint64 size;
  gboolean is_pic;
  /* It is not the whole binary, but the part of its file from `file_offset` on, as mmap() has it.
   */
  gboolean is_part;
  guint64 file_offset;
} FpMapping;

/* Where the code at an address came from. */
typedef struct
{
  guint32 binary;      /* FP_NONE where no mapping holds the address */
  guint64 file_offset; /* these two are as in FpFrame */
  guint64 load_bias;
} FpCodePlace;

/* By the mappings so far, among them those that the process inherited. */
FpCodePlace fp_builder_locate (FpBuilder *builder, guint32 process, guint64 address, FpTime time);

/* For a binary that frames refer to already. It copies the hexadecimal digits. */
void fp_builder_identify_binary (FpBuilder *builder, guint32 binary, const char *build_id);

/* fp_builder_map() calls between these two list what was already mapped. Open calls into a program
 * that is no longer there are closed, since the process must have exec'd. */
void fp_builder_begin_mapping_dump (FpBuilder *builder, guint32 process, FpTime time);
void fp_builder_end_mapping_dump (FpBuilder *builder, guint32 process, FpTime time);

void fp_builder_map (FpBuilder *builder, guint32 process, const FpMapping *mapping, FpTime time);
void fp_builder_unmap (FpBuilder *builder, guint32 process, guint64 base, FpTime time);
void fp_builder_set_build_id (
    FpBuilder *builder, guint32 process, guint64 base, const guint8 *bytes, gsize length);
void
fp_builder_set_debug_link (FpBuilder *builder, guint32 process, guint64 base, const char *filename);

/* The thread's process runs another program: its calls end, and its mappings go. */
void fp_builder_exec (FpBuilder *builder, guint32 thread, FpTime time);

/* Stacks. */

/* `binary` and `file` may be FP_NO_NAME. */
FpFrameId
fp_builder_get_named_frame (FpBuilder *builder, FpNameId name, FpNameId binary, FpNameId file);

/* `process` is FP_NONE for the kernel. */
FpFrameId fp_builder_get_address_frame (
    FpBuilder *builder, guint32 process, guint64 address, gboolean is_return_address, FpTime time);

/* A function that was inlined at the place of `outer`, and so lies in the same binary. One address
 * becomes several frames by pushing each of these on the one around it. */
FpFrameId fp_builder_get_inlined_frame (FpBuilder *builder, FpFrameId outer, FpNameId name);

/* What turns out later of a named frame. */
void fp_builder_set_frame_binary (FpBuilder *builder, FpFrameId frame, FpNameId binary);
void fp_builder_set_frame_offset (FpBuilder *builder,
                                  FpFrameId frame,
                                  guint64 file_offset,
                                  gboolean is_return_address);

/* Past FP_MAX_STACK_DEPTH this returns `parent`, and the builder has failed. */
FpStackId fp_builder_push_frame (FpBuilder *builder, FpStackId parent, FpFrameId frame);

/* Whether a limit was passed. Poll it to stop early; fp_builder_finish() reports the error. */
gboolean fp_builder_has_failed (const FpBuilder *builder);

/* In any order of time. */
void
fp_builder_add_sample (FpBuilder *builder, guint32 thread, FpTime time, const FpSample *sample);

/* The sample in that row of the thread counts as one of `count_type` as well. */
void fp_builder_set_count_type (FpBuilder *builder, guint32 thread, gsize row, guint16 count_type);

/* The stack's weight was guessed from a call graph. */
void fp_builder_mark_estimate (FpBuilder *builder, FpStackId stack);

/* For a reader that nests its own slices: in order of time within each lane. */
void fp_builder_add_step (
    FpBuilder *builder, guint32 thread, guint lane, FpTime time, FpStackId stack, FpStepKind kind);

/* One of the program's own tracepoints, in order of time for each thread. */
void fp_builder_add_instant (FpBuilder *builder, guint32 thread, FpTime time, FpNameId name);

/* For a reader that has more to put between them, and will add them all again. */
void fp_builder_remove_steps (FpBuilder *builder, guint32 thread);
void fp_builder_remove_instants (FpBuilder *builder, guint32 thread);

/* Stores one object with the members of two stored ones, either of which may be FP_NONE. */
guint32 fp_builder_merge_args (FpBuilder *builder, guint32 first, guint32 second);

/* For packets of which no addresses are known, in any order. Others go to an FpNetworkBuilder. */
void fp_builder_add_bare_packet (FpBuilder *builder, const FpPacket *packet);
void fp_builder_sort_packets (FpBuilder *builder);

/* Instrumented calls, in order of time for each thread. They are kept right through lost events,
 * longjmp, forks and a trace that starts inside calls. */

typedef struct
{
  FpTime time;
  guint64 address;        /* 0 for an exit that does not say */
  guint64 call_site;      /* 0 where not recorded */
  const gint64 *counters; /* a reading for each of the capture's `counter_types`, or NULL */
} FpCallEvent;

void fp_builder_enter (FpBuilder *builder, guint32 thread, const FpCallEvent *event);
void fp_builder_exit (FpBuilder *builder, guint32 thread, const FpCallEvent *event);

/* An entry or exit with no counters. */
typedef struct
{
  FpTime time;
  guint64 address;
  guint64 call_site : 63;
  guint64 is_entry : 1;
} FpBareCall;

/* Like those two for each of `calls`, which are moved in time so that the first is at `start`. It
 * is many times faster, and builds different threads on different cores. */
void fp_builder_add_calls (
    FpBuilder *builder, guint32 thread, const FpBareCall *calls, guint n_calls, FpTime start);

/* Call events are complete only from `time`, as in a snapshot whose buffers wrapped at different
 * times. A call whose entry is missing is not taken to be older. */
void fp_builder_set_calls_complete_from (FpBuilder *builder, FpTime time);

/* What is known of the input as a whole. A new capture is timed. */
void fp_builder_set_format (FpBuilder *builder, const FpInputFormat *format, gboolean has_packets);
void fp_builder_set_timed (FpBuilder *builder, gboolean timed);
void fp_builder_set_dwarf_stacks (FpBuilder *builder, gboolean has_dwarf_stacks);
void fp_builder_set_tracer_command (FpBuilder *builder, FpNameId command);
void fp_builder_add_decoder (FpBuilder *builder, FpDecoder decoder);

/* More about event types. The builder takes the strings of `definition`. */
void fp_builder_set_type_scale (FpBuilder *builder, guint16 type, guint scale);
void fp_builder_add_counter_type (FpBuilder *builder, guint16 type);
void fp_builder_add_definition (FpBuilder *builder, FpTypeDefinition definition);

/* More about a thread. The builder takes `graph`. */
void fp_builder_set_vtid (FpBuilder *builder, guint32 thread, gint64 vtid);
void fp_builder_add_graph (FpBuilder *builder, guint32 thread, FpCallGraph graph);

/* Keeps a JSON object, and returns its offset in the capture's `args`, or FP_NONE if they are full.
 */
guint32 fp_builder_store_args (FpBuilder *builder, const char *json, gsize length);

/* Each of these is given in order of time. Gauges are numbered from 0 as they are added. */
void fp_builder_add_call_args (FpBuilder *builder, guint32 thread, FpTime start, FpCallArgsRow row);
void fp_builder_add_gauge (FpBuilder *builder, guint32 process, FpNameId name);
void fp_builder_add_gauge_value (FpBuilder *builder, guint32 gauge, FpTime time, double value);
void fp_builder_add_flow (FpBuilder *builder, FpFlow flow);

/* Loading a range. The builder is still given every event, so that the range holds just what it
 * would in the whole. The capture is cut to it at the end. */

void fp_builder_keep_only (FpBuilder *builder, FpRange range);
FpRange fp_builder_get_kept_range (const FpBuilder *builder);

/* A reader that goes in order of time calls these now and then, so that memory follows the range.
 */
void fp_builder_trim_calls (FpBuilder *builder);
void fp_builder_trim_cpu (const FpBuilder *builder, FpCpu *cpu);

/* `states` are to be those of `thread`, whose wake-ups and samples are trimmed too unless it is
 * FP_NONE. The first and the last two always stay. */
FpThinning fp_builder_trim_states (FpBuilder *builder, guint32 thread, FpStates *states);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpBuilder, fp_builder_free)
