#include "paint/fp-names.h"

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

  return data->kind == FP_NODE_STATE ? fp_state_get_label (data->id)
                                     : fp_call_tree_get_name (tree, node);
}
