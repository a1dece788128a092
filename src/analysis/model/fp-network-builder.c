#include "model/fp-network-builder.h"
#include "model/fp-builder-edit.h"

#define MAX_CPUS 65536

#define MAX_PACKETS_OUTSIDE_RANGE 1000000

/* A driver hands the kernel no more packets at once. */
#define MAX_CANDIDATES 64

typedef struct
{
  guint32 packet;
  gboolean starts_batch;
  FpTime batch_end; /* FP_TIME_MAX but in the last of a batch */
} Arrival;

typedef struct
{
  FP_COLUMN (FpTime) times;
  FP_COLUMN (Arrival) arrivals;
  /* The last reception and the last send. */
  FpPacketPlace places[2];
  guint32 packets[2];
} Cpu;

typedef struct
{
  FpTime time;
  FpTime wait_start;
  guint32 cpu;
  FpPacketWakeup link;
} Wait;

typedef FP_COLUMN (Wait) Waits;

struct FpNetworkBuilder
{
  FpCapture *capture;
  FpNetwork *network;
  FpRange kept;
  gsize n_outside;
  FpFlowTable flows;
  FP_COLUMN (Cpu) cpus;
  FpIndex writers; /* (flow, thread) for each thread that sent on a flow, and (flow, FP_NONE) */
};

FpNetworkBuilder *
fp_network_builder_new (FpBuilder *capture_builder)
{
  FpNetworkBuilder *builder = g_new0 (FpNetworkBuilder, 1);

  builder->capture = fp_builder_edit_capture (capture_builder);
  builder->network = &builder->capture->network;
  builder->kept = FP_RANGE_ALL;
  return builder;
}

void
fp_network_builder_set_kept_range (FpNetworkBuilder *builder, FpRange range)
{
  builder->kept = range;
}

static gboolean
is_outside (const FpNetworkBuilder *builder, const FpPacket *packet)
{
  return packet->time < builder->kept.from || packet->time >= builder->kept.to;
}

static gboolean
is_seen_again (const FpNetworkBuilder *builder,
               const Cpu *cpu,
               const FpPacket *packet,
               FpPacketPlace place)
{
  const FpPacketPlace *last_place = &cpu->places[packet->is_sent];

  if (place.buffer == 0 || place.buffer != last_place->buffer || place.device == last_place->device)
    return FALSE;

  const FpPacket *last = &builder->network->packets.data[cpu->packets[packet->is_sent]];
  /* A retransmission can reuse the buffer, but it comes later than this. */
  return packet->time - last->time < 5000000 && last->flow == packet->flow
         && last->sequence == packet->sequence && last->acknowledgement == packet->acknowledgement
         && last->length == packet->length && last->tag == packet->tag;
}

static guint32
append_packet (FpNetworkBuilder *builder, const FpPacket *packet)
{
  FpPacketFlow *flow = &builder->network->flows.data[packet->flow];

  flow->is_sent |= packet->is_sent;
  flow->is_received |= !packet->is_sent;
  FP_COLUMN_APPEND (builder->network->packets, *packet);
  return builder->network->packets.len - 1;
}

void
fp_network_builder_add (FpNetworkBuilder *builder,
                        const FpPacketFlow *flow,
                        FpPacket packet,
                        FpPacketPlace place)
{
  if (is_outside (builder, &packet) && builder->n_outside++ >= MAX_PACKETS_OUTSIDE_RANGE)
    return;
  if (is_outside (builder, &packet) && packet.is_sent)
    packet.thread = place.runner;
  packet.flow = fp_flow_table_add (&builder->flows, flow, 0);
  if (packet.flow == builder->network->flows.len)
    FP_COLUMN_APPEND (builder->network->flows, *flow);
  if (packet.cpu >= MAX_CPUS)
    {
      append_packet (builder, &packet);
      return;
    }
  while (builder->cpus.len <= packet.cpu)
    FP_COLUMN_APPEND (builder->cpus, (Cpu){ 0 });

  Cpu *cpu = &builder->cpus.data[packet.cpu];
  if (!is_seen_again (builder, cpu, &packet, place))
    cpu->packets[packet.is_sent] = append_packet (builder, &packet);
  cpu->places[packet.is_sent] = place;
  if (packet.is_sent)
    return;

  const gboolean starts_batch
      = cpu->arrivals.len == 0 || FP_COLUMN_LAST (cpu->arrivals).batch_end != FP_TIME_MAX;
  FP_COLUMN_APPEND (cpu->times, packet.time);
  FP_COLUMN_APPEND (cpu->arrivals, (Arrival){ cpu->packets[FALSE], starts_batch, FP_TIME_MAX });
}

void
fp_network_builder_end_batch (FpNetworkBuilder *builder, guint32 cpu, FpTime time)
{
  if (cpu < builder->cpus.len && builder->cpus.data[cpu].arrivals.len > 0)
    {
      Arrival *last = &FP_COLUMN_LAST (builder->cpus.data[cpu].arrivals);
      last->batch_end = MIN (last->batch_end, time);
    }
}

static void
link_directions (FpNetworkBuilder *builder)
{
  for (guint32 i = 0; i < builder->network->flows.len; i++)
    {
      FpPacketFlow *flow = &builder->network->flows.data[i];
      const FpPacketFlow reverse = { flow->destination, flow->source,   flow->destination_port,
                                     flow->source_port, flow->protocol, flow->ends };

      flow->reverse = flow->ends == FP_ENDS_SOCKET ? i
                      : flow->ends == FP_ENDS_ADDRESSES
                          ? fp_flow_table_find (&builder->flows, &reverse, 0)
                          : FP_NONE;
    }
}

/* The kernel threads that do the work of network interrupts. */
static gboolean
is_driver_thread (const FpCapture *capture, guint32 thread)
{
  const char *name
      = thread != FP_NONE ? fp_capture_get_name (capture, capture->threads.data[thread].name) : "";

  return g_str_has_prefix (name, "napi/") || g_str_has_prefix (name, "irq/")
         || g_str_has_prefix (name, "ksoftirqd/");
}

/* The thread on the packet's CPU, unless an interrupt or the kernel's stand-in for one sent it. */
static guint32
find_sender (const FpCapture *capture, const FpPacket *packet)
{
  if (packet->cpu >= capture->cpus.len)
    return FP_NONE;

  const FpCpu *cpu = &capture->cpus.data[packet->cpu];
  const gsize turn = fp_times_find_after (cpu->times.data, cpu->times.len, packet->time);
  const guint32 id = turn > 0 ? cpu->threads.data[turn - 1] : FP_NONE;
  if (id == FP_NONE)
    return FP_NONE;

  const FpThread *thread = &capture->threads.data[id];
  const gsize state
      = fp_times_find_after (thread->states.times.data, thread->states.times.len, packet->time);
  return state > 0 && fp_state_is_running (thread->states.changes.data[state - 1].state)
                 && !is_driver_thread (capture, id)
             ? id
             : FP_NONE;
}

static void
find_senders (FpNetworkBuilder *builder)
{
  for (gsize i = 0; i < builder->network->packets.len; i++)
    {
      FpPacket *packet = &builder->network->packets.data[i];

      if (is_outside (builder, packet))
        packet->thread
            = is_driver_thread (builder->capture, packet->thread) ? FP_NONE : packet->thread;
      else if (packet->is_sent && packet->thread == FP_NONE)
        packet->thread = find_sender (builder->capture, packet);
      if (packet->is_sent && packet->thread != FP_NONE)
        {
          fp_index_insert (&builder->writers, packet->flow, packet->thread, 0);
          fp_index_insert (&builder->writers, packet->flow, FP_NONE, 0);
        }
    }
}

static void
collect_waits (const FpNetworkBuilder *builder, guint32 id, Waits *waits)
{
  const FpThread *thread = &builder->capture->threads.data[id];

  for (gsize i = 0; i < thread->states.changes.len; i++)
    {
      const FpStateChange change = thread->states.changes.data[i];

      if (!fp_state_is_blocked (change.state) || change.detail == FP_NONE)
        continue;

      const FpWakeup *wakeup = &thread->wakeups.data[change.detail];
      if (wakeup->cpu < builder->cpus.len
          && (change.state == FP_STATE_WAIT_NETWORK
              || is_driver_thread (builder->capture, wakeup->waker)))
        FP_COLUMN_APPEND (*waits, (Wait){ wakeup->time,
                                          thread->states.times.data[i],
                                          wakeup->cpu,
                                          { id, change.detail } });
    }
}

static int
compare_waits (const void *a, const void *b)
{
  const Wait *left = a;
  const Wait *right = b;

  return left->time != right->time ? (left->time > right->time) - (left->time < right->time)
                                   : fp_packet_wakeup_compare (&left->link, &right->link);
}

/* No event says which socket a wake-up is for. The signs, the strongest first: the thread writes to
 * this connection; the packet has woken nobody else; it holds more
 * than an acknowledgement; no other thread writes to the connection; and it came during the wait.
 */
static guint
rate_cause (const FpNetworkBuilder *builder, const FpPacket *packet, const Wait *wait)
{
  const guint32 reverse = builder->network->flows.data[packet->flow].reverse;
  const gboolean is_own
      = fp_index_lookup (&builder->writers, reverse, wait->link.thread) != FP_NONE;
  const gboolean is_free = fp_index_lookup (&builder->writers, reverse, FP_NONE) == FP_NONE;
  const gboolean has_news
      = packet->length != 0 || packet->flags & (FP_TCP_FIN | FP_TCP_SYN | FP_TCP_RST);

  return 16 * is_own + 8 * (packet->thread == FP_NONE) + 4 * has_news + 2 * is_free
         + (packet->time >= wait->wait_start);
}

/* Packets are delivered in order, so the earliest wins a tie. */
static guint32
choose_cause (const FpNetworkBuilder *builder, const Wait *wait)
{
  const Cpu *cpu = &builder->cpus.data[wait->cpu];
  const gsize end = fp_times_find_after (cpu->times.data, cpu->times.len, wait->time);
  guint32 best = FP_NONE;
  guint best_rating = 0;

  if (end == 0 || cpu->arrivals.data[end - 1].batch_end < wait->time)
    return FP_NONE;
  for (gsize i = end; i-- > 0 && end - i <= MAX_CANDIDATES;)
    {
      const Arrival *arrival = &cpu->arrivals.data[i];
      const guint rating
          = rate_cause (builder, &builder->network->packets.data[arrival->packet], wait);

      if (rating >= best_rating)
        {
          best = arrival->packet;
          best_rating = rating;
        }
      if (arrival->starts_batch)
        break;
    }
  return best;
}

static void
link_wakeups (FpNetworkBuilder *builder)
{
  FpNetwork *network = builder->network;
  Waits waits = { 0 };

  for (guint32 i = 0; builder->cpus.len > 0 && i < builder->capture->threads.len; i++)
    collect_waits (builder, i, &waits);
  if (waits.len > 0)
    qsort (waits.data, waits.len, sizeof (Wait), compare_waits);
  for (gsize i = 0; i < waits.len; i++)
    {
      FpPacketWakeup link = waits.data[i].link;

      link.packet = choose_cause (builder, &waits.data[i]);
      if (link.packet == FP_NONE)
        continue;
      if (network->packets.data[link.packet].thread == FP_NONE)
        network->packets.data[link.packet].thread = link.thread;
      FP_COLUMN_APPEND (network->wakeups, link);
    }
  if (network->wakeups.len > 0)
    qsort (network->wakeups.data, network->wakeups.len, sizeof (FpPacketWakeup),
           fp_packet_wakeup_compare);
  FP_COLUMN_CLEAR (waits);
}

void
fp_network_builder_finish (FpNetworkBuilder *builder)
{
  link_directions (builder);
  find_senders (builder);
  link_wakeups (builder);
  for (gsize i = 0; i < builder->cpus.len; i++)
    {
      FP_COLUMN_CLEAR (builder->cpus.data[i].times);
      FP_COLUMN_CLEAR (builder->cpus.data[i].arrivals);
    }
  FP_COLUMN_CLEAR (builder->cpus);
  fp_flow_table_clear (&builder->flows);
  fp_index_clear (&builder->writers);
  g_free (builder);
}
