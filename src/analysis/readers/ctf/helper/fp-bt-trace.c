#include "readers/ctf/helper/fp-bt-trace.h"

#include "readers/ctf/helper/fp-bt-describe.h"
#include "readers/ctf/helper/fp-bt-failure.h"

#include <glib/gi18n.h>

typedef struct
{
  bt_self_component_port_input *self_input;
  bt_message_iterator *iterator;
  gboolean has_ended;
  char *failure;
  FpBtEncoder encoder;
  guint32 n_batches;
} Port;

typedef void (*Task) (Port *port, bt_self_component_sink *sink, gpointer data);

struct FpBtTrace
{
  GStrv folders;
  bt_graph *graph;
  char *failure;
  Port *ports;
  guint n_ports;

  /* Iterators may be used only inside the sink, so work is left here for it. */
  Task task;
  Port *task_port;
  gpointer task_data;
};

static bt_component_class_initialize_method_status
sink_initialize (bt_self_component_sink *sink,
                 bt_self_component_sink_configuration *configuration,
                 const bt_value *params,
                 void *data)
{
  FpBtTrace *self = data;

  bt_self_component_set_data (bt_self_component_sink_as_self_component (sink), self);
  for (guint i = 0; i < self->n_ports; i++)
    {
      g_autofree char *name = g_strdup_printf ("%u", i);
      if (bt_self_component_sink_add_input_port (sink, name, NULL, &self->ports[i].self_input)
          != BT_SELF_COMPONENT_ADD_PORT_STATUS_OK)
        return BT_COMPONENT_CLASS_INITIALIZE_METHOD_STATUS_ERROR;
    }
  return BT_COMPONENT_CLASS_INITIALIZE_METHOD_STATUS_OK;
}

static bt_component_class_sink_consume_method_status
sink_consume (bt_self_component_sink *sink)
{
  FpBtTrace *self = bt_self_component_get_data (bt_self_component_sink_as_self_component (sink));

  self->task (self->task_port, sink, self->task_data);
  return BT_COMPONENT_CLASS_SINK_CONSUME_METHOD_STATUS_OK;
}

static const bt_component_source *
add_source (FpBtTrace *self)
{
  static const bt_plugin *plugin;
  const bt_component_source *source = NULL;

  if (plugin == NULL
      && bt_plugin_find ("ctf", BT_TRUE, BT_FALSE, BT_TRUE, BT_TRUE, BT_FALSE, &plugin)
             != BT_PLUGIN_FIND_STATUS_OK)
    {
      self->failure = g_strdup (N_ ("libbabeltrace2's ctf plugin is not installed"));
      return NULL;
    }

  bt_value *params = bt_value_map_create ();
  bt_value *inputs = NULL;
  bt_value_map_insert_empty_array_entry (params, "inputs", &inputs);
  for (guint i = 0; self->folders[i] != NULL; i++)
    bt_value_array_append_string_element (inputs, self->folders[i]);
  if (bt_graph_add_source_component (
          self->graph, bt_plugin_borrow_source_component_class_by_name_const (plugin, "fs"),
          "source", params, BT_LOGGING_LEVEL_ERROR, &source)
      != BT_GRAPH_ADD_COMPONENT_STATUS_OK)
    {
      self->failure = fp_bt_take_failure ();
      source = NULL;
    }
  bt_value_put_ref (params);
  return source;
}

static gboolean
add_sink (FpBtTrace *self, const bt_component_source *source)
{
  bt_component_class_sink *sink_class = bt_component_class_sink_create ("flamepath", sink_consume);
  const bt_component_sink *sink = NULL;

  bt_component_class_sink_set_initialize_method (sink_class, sink_initialize);
  gboolean ok = bt_graph_add_sink_component_with_initialize_method_data (
                    self->graph, sink_class, "sink", NULL, self, BT_LOGGING_LEVEL_NONE, &sink)
                == BT_GRAPH_ADD_COMPONENT_STATUS_OK;
  for (guint i = 0; ok && i < self->n_ports; i++)
    ok = bt_graph_connect_ports (self->graph,
                                 bt_component_source_borrow_output_port_by_index_const (source, i),
                                 bt_component_sink_borrow_input_port_by_index_const (sink, i), NULL)
         == BT_GRAPH_CONNECT_PORTS_STATUS_OK;
  bt_component_class_sink_put_ref (sink_class);
  return ok;
}

static void
open_graph (FpBtTrace *self)
{
  fp_bt_clear_log ();
  self->graph = bt_graph_create (FP_BT_MIP_VERSION);

  const bt_component_source *source = add_source (self);
  if (source == NULL)
    return;
  self->n_ports = bt_component_source_get_output_port_count (source);
  self->ports = g_new0 (Port, self->n_ports);
  for (guint i = 0; i < self->n_ports; i++)
    fp_bt_encoder_init (&self->ports[i].encoder);
  if (!add_sink (self, source))
    self->failure = fp_bt_take_failure ();
}

static gboolean
check (const char *failure, GError **error)
{
  if (failure != NULL)
    g_set_error_literal (error, G_FILE_ERROR, G_FILE_ERROR_FAILED, failure);
  return failure == NULL;
}

static gboolean
ensure_open (FpBtTrace *self, GError **error)
{
  if (self->graph == NULL)
    open_graph (self);
  return check (self->failure, error);
}

static void
run_task (FpBtTrace *self, Task task, Port *port, gpointer data)
{
  fp_bt_clear_log ();
  self->task = task;
  self->task_port = port;
  self->task_data = data;
  if (bt_graph_run_once (self->graph) < 0 && port->failure == NULL)
    port->failure = fp_bt_take_failure ();
}

/* Returns 0 at the end and on failure. The caller puts each message. */
static guint64
pull_messages (Port *port, bt_self_component_sink *sink, bt_message_array_const *messages)
{
  uint64_t count = 0;

  if (port->has_ended)
    return 0;
  if (port->iterator != NULL
      || bt_message_iterator_create_from_sink_component (sink, port->self_input, &port->iterator)
             == BT_MESSAGE_ITERATOR_CREATE_FROM_SINK_COMPONENT_STATUS_OK)
    {
      const bt_message_iterator_next_status status
          = bt_message_iterator_next (port->iterator, messages, &count);
      if (status == BT_MESSAGE_ITERATOR_NEXT_STATUS_OK)
        return count;
      port->has_ended = status == BT_MESSAGE_ITERATOR_NEXT_STATUS_END;
    }
  if (!port->has_ended)
    port->failure = fp_bt_take_failure ();
  port->has_ended = TRUE;
  BT_MESSAGE_ITERATOR_PUT_REF_AND_RESET (port->iterator);
  return 0;
}

static void
describe_port (Port *port, bt_self_component_sink *sink, gpointer data)
{
  Port probe = { .self_input = port->self_input };
  bt_message_array_const messages = NULL;
  const guint64 count = pull_messages (&probe, sink, &messages);
  guint32 cpu = FP_NONE;

  for (guint64 i = 0; i < count; i++)
    if (bt_message_get_type (messages[i]) == BT_MESSAGE_TYPE_PACKET_BEGINNING)
      cpu = fp_bt_packet_get_cpu (bt_message_packet_beginning_borrow_packet_const (messages[i]));
  if (count > 0)
    g_variant_builder_add_value (
        data,
        fp_bt_describe_stream (bt_message_stream_beginning_borrow_stream_const (messages[0]), cpu));
  else
    port->failure = probe.failure != NULL ? probe.failure : fp_bt_take_failure ();
  for (guint64 i = 0; i < count; i++)
    bt_message_put_ref (messages[i]);
  bt_message_iterator_put_ref (probe.iterator);
}

static void
fill_batch (Port *port, bt_self_component_sink *sink, gpointer data)
{
  const FpCtfWireRead *request = data;
  bt_message_array_const messages = NULL;
  guint64 count;

  fp_bt_encoder_begin_batch (&port->encoder);
  port->encoder.with_all_fields = request->with_all_fields != 0;
  while (port->encoder.words.len < request->batch_words
         && (count = pull_messages (port, sink, &messages)) > 0)
    for (guint64 i = 0; i < count; i++)
      {
        fp_bt_encoder_add (&port->encoder, messages[i]);
        bt_message_put_ref (messages[i]);
      }
}

FpBtTrace *
fp_bt_trace_new (GStrv folders)
{
  FpBtTrace *self = g_new0 (FpBtTrace, 1);

  self->folders = folders;
  return self;
}

void
fp_bt_trace_free (FpBtTrace *trace)
{
  for (guint i = 0; i < trace->n_ports; i++)
    {
      bt_message_iterator_put_ref (trace->ports[i].iterator);
      fp_bt_encoder_clear (&trace->ports[i].encoder);
      g_free (trace->ports[i].failure);
    }
  bt_graph_put_ref (trace->graph);
  g_strfreev (trace->folders);
  g_free (trace->failure);
  g_free (trace->ports);
  g_free (trace);
}

GVariant *
fp_bt_trace_list (FpBtTrace *trace, GError **error)
{
  g_autoptr (GVariantBuilder) builder = g_variant_builder_new (G_VARIANT_TYPE ("aa{sv}"));

  if (!ensure_open (trace, error))
    return NULL;
  for (guint i = 0; i < trace->n_ports; i++)
    {
      run_task (trace, describe_port, &trace->ports[i], builder);
      if (!check (trace->ports[i].failure, error))
        return NULL;
    }
  return g_variant_ref_sink (g_variant_builder_end (builder));
}

const FpBtEncoder *
fp_bt_trace_read (FpBtTrace *trace, guint port, const FpCtfWireRead *request, GError **error)
{
  if (!ensure_open (trace, error)
      || !check (port < trace->n_ports ? NULL : N_ ("the trace changed while it was read"), error))
    return NULL;

  Port *self = &trace->ports[port];
  for (; self->n_batches <= request->batch; self->n_batches++)
    run_task (trace, fill_batch, self, (gpointer)request);

  /* What came before a failure is sent first. */
  return self->encoder.words.len > 0 || check (self->failure, error) ? &self->encoder : NULL;
}
