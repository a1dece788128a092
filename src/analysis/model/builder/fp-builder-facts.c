/* What readers add that needs no bookkeeping. */
#include "model/builder/fp-builder-private.h"

void
fp_builder_set_format (FpBuilder *builder, const FpInputFormat *format, gboolean has_packets)
{
  builder->capture->format = format;
  builder->capture->lacks_network = !has_packets;
}

void
fp_builder_set_timed (FpBuilder *builder, gboolean timed)
{
  builder->capture->timed = timed;
}

void
fp_builder_set_dwarf_stacks (FpBuilder *builder, gboolean has_dwarf_stacks)
{
  builder->capture->has_dwarf_stacks = has_dwarf_stacks;
}

void
fp_builder_set_tracer_command (FpBuilder *builder, FpNameId command)
{
  builder->capture->tracer_command = command;
}

void
fp_builder_add_decoder (FpBuilder *builder, FpDecoder decoder)
{
  builder->capture->decoders |= decoder;
}

void
fp_builder_set_type_scale (FpBuilder *builder, guint16 type, guint scale)
{
  builder->capture->types.data[type].scale = scale;
}

void
fp_builder_add_counter_type (FpBuilder *builder, guint16 type)
{
  FP_COLUMN_APPEND (builder->capture->counter_types, type);
}

void
fp_builder_add_definition (FpBuilder *builder, FpTypeDefinition definition)
{
  FP_COLUMN_APPEND (builder->capture->definitions, definition);
}

void
fp_builder_set_vtid (FpBuilder *builder, guint32 thread, gint64 vtid)
{
  builder->capture->threads.data[thread].vtid = vtid;
}

void
fp_builder_add_graph (FpBuilder *builder, guint32 thread, FpCallGraph graph)
{
  FP_COLUMN_APPEND (builder->capture->threads.data[thread].graphs, graph);
}

guint32
fp_builder_store_args (FpBuilder *builder, const char *json, gsize length)
{
  FpCapture *capture = builder->capture;
  const gsize offset = capture->args.len;

  if (offset + length >= FP_NONE)
    return FP_NONE;
  FP_COLUMN_RESERVE (capture->args, length + 1);
  memcpy (capture->args.data + offset, json, length);
  capture->args.data[offset + length] = '\0';
  capture->args.len += length + 1;
  return offset;
}

void
fp_builder_add_call_args (FpBuilder *builder, guint32 thread, FpTime start, FpCallArgsRow row)
{
  FpCallArgs *args = &builder->capture->threads.data[thread].call_args;

  FP_COLUMN_APPEND (args->times, start);
  FP_COLUMN_APPEND (args->rows, row);
}

void
fp_builder_add_gauge (FpBuilder *builder, guint32 process, FpNameId name)
{
  FP_COLUMN_APPEND (builder->capture->gauges, (FpGauge){ process, name });
}

void
fp_builder_add_gauge_value (FpBuilder *builder, guint32 gauge, FpTime time, double value)
{
  FP_COLUMN_APPEND (builder->capture->gauges.data[gauge].times, time);
  FP_COLUMN_APPEND (builder->capture->gauges.data[gauge].values, value);
}

void
fp_builder_add_flow (FpBuilder *builder, FpFlow flow)
{
  FP_COLUMN_APPEND (builder->capture->flows, flow);
}

void
fp_builder_restore_range (FpBuilder *builder, FpRange range)
{
  builder->capture->range = range;
}

void
fp_builder_remove_instants (FpBuilder *builder, guint32 thread)
{
  FpInstants *instants = &builder->capture->threads.data[thread].instants;

  instants->times.len = instants->names.len = 0;
}

guint32
fp_builder_merge_args (FpBuilder *builder, guint32 first, guint32 second)
{
  FpCapture *capture = builder->capture;

  if (first == FP_NONE || second == FP_NONE)
    return MIN (first, second);

  const gsize offset = capture->args.len;
  const gsize n_first = strlen (capture->args.data + first);
  const gsize n_second = strlen (capture->args.data + second);
  if (offset + n_first + n_second >= FP_NONE)
    return first;
  FP_COLUMN_RESERVE (capture->args, n_first + n_second);
  memcpy (capture->args.data + offset, capture->args.data + first, n_first);
  capture->args.data[offset + n_first - 1] = ',';
  memcpy (capture->args.data + offset + n_first, capture->args.data + second + 1, n_second);
  capture->args.len += n_first + n_second;
  return offset;
}

void
fp_builder_add_bare_packet (FpBuilder *builder, const FpPacket *packet)
{
  FpNetwork *network = &builder->capture->network;

  if (network->flows.len == 0)
    FP_COLUMN_APPEND (network->flows,
                      (FpPacketFlow){ .ends = FP_ENDS_UNKNOWN, .reverse = FP_NONE });
  FP_COLUMN_APPEND (network->packets, *packet);
}

static int
compare_packets (const void *a, const void *b)
{
  const FpPacket *left = a;
  const FpPacket *right = b;

  return left->time != right->time ? (left->time > right->time) - (left->time < right->time)
                                   : right->is_sent - left->is_sent;
}

void
fp_builder_sort_packets (FpBuilder *builder)
{
  FpNetwork *network = &builder->capture->network;

  if (network->packets.len > 0)
    qsort (network->packets.data, network->packets.len, sizeof (FpPacket), compare_packets);
}
