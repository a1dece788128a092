/* Builds the calls of several threads at once. Cores take each thread as far as it repeats calls
 * that are known, which changes nothing that threads share; then one core deals with what stopped
 * them. Nothing here depends on the number of cores, so neither does the result. */
#include "base/fp-parallel.h"
#include "model/builder/fp-call-tracker.h"

/* What fits a core's cache beside the stacks. */
#define CALLS_PER_ROUND 65536

/* Fewer calls than this do not repay the start of a thread. Cores are not counted, but presumed. */
#define MIN_CALLS_PER_CORE 4096
#define PRESUMED_CORES 8

/* New calls come in bursts, so this many after one are built in turn too. */
#define CALLS_AFTER_STOP 256

/* A part of the queue's calls, of one thread. */
typedef struct
{
  guint32 thread;
  guint32 first; /* that is not built yet */
  guint32 end;
  guint32 next; /* the thread's next piece, or FP_NONE */
} Piece;

/* The pieces of one thread. */
typedef struct
{
  guint32 first; /* that is not built yet, or FP_NONE */
  guint32 last;
  gsize n_built; /* in the last parallel pass */
} Chain;

struct FpCallQueue
{
  FP_COLUMN (FpBareCall) calls;
  FP_COLUMN (Piece) pieces;
  FP_COLUMN (Chain) chains;
};

void
fp_call_queue_free (FpCallQueue *queue)
{
  FP_COLUMN_CLEAR (queue->calls);
  FP_COLUMN_CLEAR (queue->pieces);
  FP_COLUMN_CLEAR (queue->chains);
  g_free (queue);
}

/* Returns how many calls it built. */
static gsize
build_plain_calls (const FpBuilder *builder, Piece *piece, guint32 end)
{
  const gsize n = fp_builder_add_plain_calls (
      builder, piece->thread, builder->queue->calls.data + piece->first, end - piece->first);

  piece->first += n;
  return n;
}

static void
build_any_calls (FpBuilder *builder, Piece *piece, guint32 end)
{
  while (piece->first < end)
    {
      build_plain_calls (builder, piece, end);
      if (piece->first < end)
        {
          const FpBareCall *call = &builder->queue->calls.data[piece->first++];

          fp_builder_add_call_event (builder, piece->thread,
                                     &(FpCallEvent){ call->time, call->address, call->call_site },
                                     call->is_entry);
        }
    }
}

static void
build_chain (gsize index, gpointer data)
{
  const FpBuilder *builder = data;
  Chain chain = builder->queue->chains.data[index];

  for (chain.n_built = 0; chain.first != FP_NONE;)
    {
      Piece *piece = &builder->queue->pieces.data[chain.first];

      chain.n_built += build_plain_calls (builder, piece, piece->end);
      if (piece->first < piece->end)
        break;
      chain.first = piece->next;
    }
  builder->queue->chains.data[index] = chain;
}

/* Leaves only the chains that have calls left. Returns how many calls were built in parallel. */
static gsize
run_parallel_pass (FpBuilder *builder)
{
  FpCallQueue *queue = builder->queue;
  gsize n_built = 0, n_left = 0;

  fp_parallel_for (queue->chains.len, build_chain, builder);
  for (gsize i = 0; i < queue->chains.len; i++)
    {
      const Chain chain = queue->chains.data[i];

      n_built += chain.n_built;
      if (chain.first != FP_NONE)
        {
          Piece *piece = &queue->pieces.data[chain.first];

          build_any_calls (builder, piece, MIN (piece->end, piece->first + CALLS_AFTER_STOP));
          queue->chains.data[n_left++] = chain;
        }
    }
  queue->chains.len = n_left;
  return n_built;
}

void
fp_builder_flush_calls (FpBuilder *builder)
{
  FpCallQueue *queue = builder->queue;

  if (queue == NULL || queue->calls.len == 0)
    return;
  for (gsize n = queue->calls.len;
       queue->chains.len > 1 && n >= MIN_CALLS_PER_CORE * MIN (queue->chains.len, PRESUMED_CORES);)
    n = run_parallel_pass (builder);
  for (gsize i = 0; i < queue->pieces.len; i++)
    {
      Piece *piece = &queue->pieces.data[i];

      build_any_calls (builder, piece, piece->end);
      builder->threads.data[piece->thread].chain_plus_one = 0;
    }
  queue->calls.len = queue->pieces.len = queue->chains.len = 0;
}

static void
add_piece (FpBuilder *builder, guint32 thread, guint32 first, guint32 end)
{
  FpCallQueue *queue = builder->queue;
  guint32 *chain_plus_one = &builder->threads.data[thread].chain_plus_one;
  const guint32 index = queue->pieces.len;

  if (*chain_plus_one == 0)
    {
      FP_COLUMN_APPEND (queue->chains, (Chain){ index, index });
      *chain_plus_one = queue->chains.len;
    }
  else if (FP_COLUMN_LAST (queue->pieces).thread == thread)
    {
      FP_COLUMN_LAST (queue->pieces).end = end;
      return;
    }
  else
    {
      Chain *chain = &queue->chains.data[*chain_plus_one - 1];

      queue->pieces.data[chain->last].next = index;
      chain->last = index;
    }
  FP_COLUMN_APPEND (queue->pieces, (Piece){ thread, first, end, FP_NONE });
}

void
fp_builder_add_calls (
    FpBuilder *builder, guint32 thread, const FpBareCall *calls, guint n_calls, FpTime start)
{
  if (builder->queue == NULL)
    builder->queue = g_new0 (FpCallQueue, 1);
  /* It may be a forked child, whose callers are found among its parent's earlier calls. */
  if (G_UNLIKELY (builder->threads.data[thread].calls == NULL)
      && builder->threads.data[thread].chain_plus_one == 0
      && fp_builder_is_main_thread (builder, thread))
    fp_builder_flush_calls (builder);

  FpCallQueue *queue = builder->queue;
  const guint64 shift = (guint64)start - (guint64)calls[0].time;

  FP_COLUMN_RESERVE (queue->calls, n_calls);

  FpBareCall *copies
      = memcpy (queue->calls.data + queue->calls.len, calls, n_calls * sizeof *calls);
  for (guint i = 0; shift != 0 && i < n_calls; i++)
    copies[i].time = (FpTime)((guint64)copies[i].time + shift);
  add_piece (builder, thread, queue->calls.len, queue->calls.len + n_calls);
  queue->calls.len += n_calls;
  if (queue->calls.len >= CALLS_PER_ROUND)
    fp_builder_flush_calls (builder);
}

/* What follows must come after the calls that are queued. */

void
fp_builder_enter (FpBuilder *builder, guint32 thread, const FpCallEvent *event)
{
  fp_builder_flush_calls (builder);
  fp_builder_add_call_event (builder, thread, event, TRUE);
}

void
fp_builder_exit (FpBuilder *builder, guint32 thread, const FpCallEvent *event)
{
  fp_builder_flush_calls (builder);
  fp_builder_add_call_event (builder, thread, event, FALSE);
}

FpStackId
fp_builder_get_open_stack (FpBuilder *builder, guint32 thread)
{
  fp_builder_flush_calls (builder);

  const FpCallTracker *calls = builder->threads.data[thread].calls;
  return calls != NULL ? fp_call_tracker_get_stack (calls) : FP_EMPTY_STACK;
}

void
fp_builder_add_loss (FpBuilder *builder, const FpLoss *loss)
{
  FP_COLUMN_APPEND (builder->capture->losses, *loss);
  builder->capture->n_lost_events += loss->n_events;
  if (!loss->in_kernel)
    {
      fp_builder_flush_calls (builder);
      builder->n_call_losses++;
      builder->call_loss_end = MAX (builder->call_loss_end, loss->range.to);
    }
}

void
fp_builder_close_calls (FpBuilder *builder, guint32 thread, FpTime time)
{
  fp_builder_flush_calls (builder);
  fp_builder_close_built_calls (builder, thread, time);
}
