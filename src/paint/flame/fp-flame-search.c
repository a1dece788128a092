#include "paint/flame/fp-flame-search.h"

#include "base/fp-search.h"
#include "paint/fp-names.h"

struct FpFlameSearch
{
  FpFlameLayout *layout;
  const FpFlameFrame *frames;
  guint32 *matches_before; /* for each frame, and one more */
  GPtrArray *matches;      /* of frames */
  double share;
};

typedef enum
{
  UNTRIED,
  MATCHED,
  UNMATCHED
} Verdict;

static gboolean
find_matches (FpFlameSearch *search, const GRegex *regex, GCancellable *cancellable, GError **error)
{
  const FpCallTree *tree = fp_flame_layout_get_tree (search->layout);
  const FpNode *nodes = fp_call_tree_get_nodes (tree);
  const FpFunctions *functions = fp_call_tree_get_recording (tree)->functions;
  g_autofree guint8 *verdicts = g_new0 (guint8, fp_functions_get_count (functions));
  guint32 n_frames;

  search->frames = fp_flame_layout_get_frames (search->layout, &n_frames);
  search->matches_before = g_new0 (guint32, (gsize)n_frames + 1);
  /* The root's name is not the trace's, so it never matches. */
  for (guint32 i = 1; i < n_frames; i++)
    {
      const FpFlameFrame *frame = &search->frames[i];
      guint8 unshared = UNTRIED;
      guint8 *verdict
          = frame->kind == FP_NODE_FUNCTION ? &verdicts[nodes[frame->node].id] : &unshared;

      if (fp_poll_cancelled (i - 1, cancellable, error))
        return FALSE;
      if (*verdict == UNTRIED)
        *verdict = g_regex_match (regex, fp_node_get_label (tree, frame->node), 0, NULL)
                       ? MATCHED
                       : UNMATCHED;
      if (*verdict == MATCHED)
        g_ptr_array_add (search->matches, (gpointer)frame);
      search->matches_before[i + 1] = search->matches->len;
    }
  return TRUE;
}

static int
compare_starts (gconstpointer left, gconstpointer right)
{
  const FpFlameFrame *a = *(const FpFlameFrame *const *)left;
  const FpFlameFrame *b = *(const FpFlameFrame *const *)right;

  return (a->start > b->start) - (a->start < b->start);
}

static double
measure_share (const FpFlameSearch *search)
{
  gint64 covered = 0;
  gint64 end = 0;

  for (guint i = 0; i < search->matches->len; i++)
    {
      const FpFlameFrame *frame = search->matches->pdata[i];
      if (frame->start >= end)
        {
          covered += frame->width;
          end = frame->start + frame->width;
        }
    }
  return covered > 0 ? (double)covered / (double)fp_flame_layout_get_total (search->layout) : 0;
}

FpFlameSearch *
fp_flame_search_new (FpFlameLayout *layout,
                     const char *text,
                     gboolean is_regex,
                     GCancellable *cancellable,
                     GError **error)
{
  g_autoptr (GRegex) regex = fp_search_compile (text, is_regex, error);

  if (regex == NULL)
    return NULL;

  g_autoptr (FpFlameSearch) search = g_new0 (FpFlameSearch, 1);
  search->layout = fp_flame_layout_ref (layout);
  search->matches = g_ptr_array_new ();
  if (!find_matches (search, regex, cancellable, error))
    return NULL;
  /* The sort is stable, which keeps a caller before a callee with the same start. */
  g_ptr_array_sort (search->matches, compare_starts);
  search->share = measure_share (search);
  return g_steal_pointer (&search);
}

void
fp_flame_search_free (FpFlameSearch *search)
{
  fp_flame_layout_unref (search->layout);
  g_ptr_array_unref (search->matches);
  g_free (search->matches_before);
  g_free (search);
}

guint32
fp_flame_search_get_n_matches (const FpFlameSearch *search)
{
  return search->matches->len;
}

FpNodeId
fp_flame_search_get_match (const FpFlameSearch *search, guint32 index)
{
  g_return_val_if_fail (index < search->matches->len, FP_NONE);
  return ((const FpFlameFrame *)search->matches->pdata[index])->node;
}

double
fp_flame_search_get_share (const FpFlameSearch *search)
{
  return search->share;
}

gboolean
fp_flame_search_has_match (const FpFlameSearch *search, FpFlameRow frames)
{
  return search->matches_before[frames.end - search->frames]
         > search->matches_before[frames.begin - search->frames];
}
