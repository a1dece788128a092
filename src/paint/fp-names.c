#include "paint/fp-names.h"

#include <glib/gi18n.h>

char *
fp_text_shorten (const char *text, gsize max_characters)
{
  const char *end = text;

  /* A path need not be UTF-8, so a character may be cut short by the NUL. */
  for (gsize i = 0; i < max_characters && *end != '\0'; i++)
    end += strnlen (end, (gsize)(g_utf8_next_char (end) - end));
  return *end == '\0'
             ? g_strdup (text)
             : g_string_free (g_string_append (g_string_new_len (text, end - text), "…"), FALSE);
}

const char *
fp_node_get_label (const FpCallTree *tree, FpNodeId node)
{
  const FpNode *data = &fp_call_tree_get_nodes (tree)[node];
  const FpRecording *recording = fp_call_tree_get_recording (tree);
  const char *name = fp_call_tree_get_name (tree, node);

  switch (data->kind)
    {
    case FP_NODE_STATE:
      return fp_state_get_label (data->id);
    case FP_NODE_THREAD:
      return recording->threads.data[data->id].label;
    case FP_NODE_PROCESS:
      return recording->processes.data[data->id].label;
    case FP_NODE_NAME:
      return g_str_equal (name, "unnamed") ? _ ("unnamed") : name;
    default:
      return name;
    }
}

const char *
fp_label_skip_host (const FpRecording *recording, guint32 host, const char *label)
{
  const char *name = recording->hosts.len > 1 ? recording->hosts.data[host].name : NULL;

  return name != NULL && g_str_has_prefix (label, name) && label[strlen (name)] == ':'
             ? label + strlen (name) + 1
             : label;
}

const char *
fp_node_get_brief_label (const FpCallTree *tree, FpNodeId node)
{
  const FpNode *data = &fp_call_tree_get_nodes (tree)[node];
  const FpRecording *recording = fp_call_tree_get_recording (tree);
  const char *label = fp_node_get_label (tree, node);

  if (data->kind == FP_NODE_THREAD)
    return fp_label_skip_host (recording, recording->threads.data[data->id].host, label);
  if (data->kind == FP_NODE_PROCESS)
    return fp_label_skip_host (recording, recording->processes.data[data->id].host, label);
  return label;
}
