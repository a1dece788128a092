#include "readers/ctf/direct/fp-ctf-workers.h"

/* One thread takes in what these decode, and more would not make it faster. */
#define MAX_THREADS 7
#define SLICES_AHEAD_PER_THREAD 24

/* This many slices of a stream that is being read are decoded however far ahead others are. */
#define N_URGENT_SLICES 3

typedef struct
{
  FpCtfQueue *queue;
  GList link;             /* in the queue */
  GSequenceIter *pending; /* NULL once it has started */
  FpTime time;            /* FP_TIME_MIN if it is urgent */
  gboolean is_done;
  FpCtfPlace place;
  FpCtfSlice slice;
} Job;

struct FpCtfWorkers
{
  GMutex lock; /* over all of this, the queues, and jobs that are not running */
  GCond has_work;
  GCond has_result;
  GSequence *pending; /* of Job, by time */
  guint n_ahead;      /* started and not yet taken */
  guint max_ahead;
  GQueue spare_jobs; /* whose buffers are still in the cache */
  gboolean is_stopping;
  GPtrArray *threads;
  FpCtfWorkspace workspace; /* the taker's */
};

static void
job_free (Job *job)
{
  FP_COLUMN_CLEAR (job->slice.words);
  g_free (job->slice.cause);
  g_free (job->place.registers);
  g_free (job);
}

static void
free_jobs (GQueue *jobs)
{
  for (GList *link; (link = g_queue_pop_head_link (jobs)) != NULL;)
    job_free (link->data);
}

static int
compare_jobs (gconstpointer a, gconstpointer b, gpointer unused)
{
  return (((const Job *)a)->time > ((const Job *)b)->time)
         - (((const Job *)a)->time < ((const Job *)b)->time);
}

static void
add_job (FpCtfWorkers *self, FpCtfQueue *queue, GList *after, FpCtfPlace place, guint64 clock)
{
  GList *spare = g_queue_pop_head_link (&self->spare_jobs);
  Job *job = spare != NULL ? spare->data : g_new0 (Job, 1);

  g_free (job->slice.cause);
  job->slice.words.len = 0;
  *job = (Job){ queue,
                { job },
                .time = fp_ctf_stream_class_get_time (queue->source->stream_class, clock),
                .place = place,
                .slice = { job->slice.words } };
  g_queue_insert_after_link (&queue->jobs, after, &job->link);
  job->pending = g_sequence_insert_sorted (self->pending, job, compare_jobs, NULL);
}

/* As many packets as make a slice. Without a time of their own they depend on those before. */
static void
add_next_packets (FpCtfWorkers *self, FpCtfQueue *queue)
{
  const FpCtfSource *source = queue->source;
  const FpCtfPacket *packets = (const FpCtfPacket *)source->packets->data;
  const guint first = queue->next_packet;

  if (first >= queue->end_packet)
    return;
  if (source->stream_class->frequency != 0
      && !fp_ctf_stream_class_has (source->stream_class, FP_CTF_ROLE_BEGIN))
    queue->next_packet = queue->end_packet;
  for (guint64 size = 0; queue->next_packet < queue->end_packet && size < source->slice_bytes;)
    size += fp_ctf_packet_get_size (&packets[queue->next_packet++]);
  add_job (self, queue, queue->jobs.tail, (FpCtfPlace){ first, queue->next_packet },
           packets[first].begin);
}

static void
hurry (FpCtfQueue *queue)
{
  const GList *link = queue->jobs.head;

  for (guint i = 0; i < N_URGENT_SLICES && link != NULL; i++, link = link->next)
    {
      Job *job = link->data;

      if (job->pending != NULL && job->time != FP_TIME_MIN)
        {
          job->time = FP_TIME_MIN;
          g_sequence_sort_changed (job->pending, compare_jobs, NULL);
        }
    }
}

static Job *
find_work (const FpCtfWorkers *self)
{
  GSequenceIter *first = g_sequence_get_begin_iter (self->pending);
  Job *job = !g_sequence_iter_is_end (first) ? g_sequence_get (first) : NULL;

  return job != NULL && (job->time == FP_TIME_MIN || self->n_ahead < self->max_ahead) ? job : NULL;
}

static void
wake_a_worker (FpCtfWorkers *self)
{
  if (find_work (self) != NULL)
    g_cond_signal (&self->has_work);
}

/* Unlocks while it decodes. */
static void
run_job (FpCtfWorkers *self, Job *job, FpCtfWorkspace *workspace)
{
  FpCtfQueue *queue = job->queue;

  g_sequence_remove (g_steal_pointer (&job->pending));
  self->n_ahead++;
  if (job->place.end_packet == queue->next_packet)
    add_next_packets (self, queue);
  wake_a_worker (self);

  g_mutex_unlock (&self->lock);
  fp_ctf_slice_decode (&job->slice, queue->source, &job->place, workspace);
  g_mutex_lock (&self->lock);

  if (job->place.packet < job->place.end_packet)
    add_job (self, queue, &job->link, job->place, job->place.clock);
  job->place.registers = NULL;
  job->is_done = TRUE;
  hurry (queue);
  g_cond_signal (&self->has_result);
}

static gpointer
work (gpointer data)
{
  FpCtfWorkers *self = data;
  g_auto (FpCtfWorkspace) workspace = { 0 };

  g_mutex_lock (&self->lock);
  while (!self->is_stopping)
    {
      Job *job = find_work (self);

      if (job != NULL)
        run_job (self, job, &workspace);
      else
        g_cond_wait (&self->has_work, &self->lock);
    }
  g_mutex_unlock (&self->lock);
  return NULL;
}

const FpCtfSlice *
fp_ctf_workers_take (FpCtfWorkers *workers, FpCtfQueue *queue)
{
  g_mutex_lock (&workers->lock);
  if (queue->taken != NULL)
    g_queue_push_head_link (&workers->spare_jobs, &((Job *)queue->taken)->link);
  if (queue->jobs.length == 0)
    add_next_packets (workers, queue);

  Job *next = queue->taken = g_queue_peek_head (&queue->jobs);
  while (next != NULL && !next->is_done)
    {
      Job *job = next->pending != NULL ? next : find_work (workers);

      if (job != NULL)
        run_job (workers, job, &workers->workspace);
      else
        g_cond_wait (&workers->has_result, &workers->lock);
    }
  if (next != NULL)
    {
      g_queue_pop_head_link (&queue->jobs);
      workers->n_ahead--;
      hurry (queue);
      wake_a_worker (workers);
    }
  g_mutex_unlock (&workers->lock);
  return next != NULL ? &next->slice : NULL;
}

FpCtfWorkers *
fp_ctf_workers_new (void)
{
  FpCtfWorkers *self = g_new0 (FpCtfWorkers, 1);
  const guint n_threads = MIN (g_get_num_processors () - 1, MAX_THREADS);

  g_mutex_init (&self->lock);
  g_cond_init (&self->has_work);
  g_cond_init (&self->has_result);
  self->pending = g_sequence_new (NULL);
  self->max_ahead = SLICES_AHEAD_PER_THREAD * n_threads;
  self->threads = g_ptr_array_new ();
  for (guint i = 0; i < n_threads; i++)
    {
      GThread *thread = g_thread_try_new ("decoder", work, self, NULL);

      if (thread != NULL)
        g_ptr_array_add (self->threads, thread);
    }
  return self;
}

void
fp_ctf_workers_free (FpCtfWorkers *workers)
{
  g_mutex_lock (&workers->lock);
  workers->is_stopping = TRUE;
  g_cond_broadcast (&workers->has_work);
  g_mutex_unlock (&workers->lock);
  for (guint i = 0; i < workers->threads->len; i++)
    g_thread_join (workers->threads->pdata[i]);

  free_jobs (&workers->spare_jobs);
  fp_ctf_workspace_clear (&workers->workspace);
  g_ptr_array_unref (workers->threads);
  g_sequence_free (workers->pending);
  g_cond_clear (&workers->has_work);
  g_cond_clear (&workers->has_result);
  g_mutex_clear (&workers->lock);
  g_free (workers);
}

void
fp_ctf_queue_clear (FpCtfQueue *queue)
{
  free_jobs (&queue->jobs);
  g_clear_pointer (&queue->taken, job_free);
}
