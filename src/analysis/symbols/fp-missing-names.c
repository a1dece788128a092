#include "config.h"

#include "symbols/fp-missing-names.h"

#include "base/fp-text.h"

#include <glib/gi18n-lib.h>

/* perf leaves a few samples unnamed in nearly every recording, which are not worth a warning. */
#define NOTABLE_SHARE 0.1

/* The unnamed addresses of one binary, of all kernels, or of no known binary. */
typedef struct
{
  const FpAddressGroup *group; /* the first of them */
  guint n_addresses;
  double share; /* of the self cost, as a mean over the hosts */
} Gap;

static guint
count_missing (const FpAddressGroup *group)
{
  const FpAddress *previous = NULL;
  guint n = 0;

  for (guint i = 0; i < group->addresses->len && !group->has_all_symbols; i++)
    {
      const FpAddress *address = &g_array_index (group->addresses, FpAddress, i);
      if (address->function.name != NULL)
        continue;
      n += previous == NULL || previous->address != address->address
           || address->address == FP_NO_ADDRESS;
      previous = address;
    }
  return n;
}

/* By frame: its share of the capture's time in calls, or with no calls, of its default type. */
static double *
measure_frames (const FpCapture *capture)
{
  double *shares = g_new0 (double, capture->frames.len + 1);
  const FpStack *stacks = capture->stacks.data;
  double total = 0;

  for (gsize t = 0; t < capture->threads.len; t++)
    for (gsize l = 0; l < capture->threads.data[t].lanes.len; l++)
      {
        const FpLane *lane = &capture->threads.data[t].lanes.data[l];

        for (gsize i = 0; i + 1 < lane->steps.len; i++)
          if (lane->steps.data[i].stack != FP_EMPTY_STACK)
            shares[stacks[lane->steps.data[i].stack].frame]
                += (double)(lane->times.data[i + 1] - lane->times.data[i]);
      }
  for (gsize i = 0; i < capture->frames.len; i++)
    total += shares[i];

  const gboolean has_calls = total > 0;
  for (gsize t = 0; t < capture->threads.len && !has_calls; t++)
    for (gsize i = 0; i < capture->threads.data[t].samples.rows.len; i++)
      {
        const FpSample *row = &capture->threads.data[t].samples.rows.data[i];

        if (row->type == 0 && row->stack != FP_EMPTY_STACK)
          {
            shares[stacks[row->stack].frame] += (double)row->weight;
            total += (double)row->weight;
          }
      }
  for (gsize i = 0; i < capture->frames.len && total > 0; i++)
    shares[i] /= total;
  return shares;
}

/* `shares` holds the result of measure_frames() for each capture, once it is needed. */
static double
measure_group (const FpAddressGroup *group, FpCapture *const *captures, GPtrArray *shares)
{
  double sum = 0;

  for (guint i = 0; i < group->addresses->len; i++)
    {
      const FpAddress *address = &g_array_index (group->addresses, FpAddress, i);
      if (address->function.name != NULL)
        continue;
      if (shares->pdata[address->capture] == NULL)
        shares->pdata[address->capture] = measure_frames (captures[address->capture]);
      sum += ((const double *)shares->pdata[address->capture])[address->frame];
    }
  return sum / shares->len;
}

static int
compare_gaps (gconstpointer first, gconstpointer second)
{
  const Gap *a = first, *b = second;

  if (a->share != b->share)
    return a->share < b->share ? 1 : -1;
  return (a->n_addresses < b->n_addresses) - (a->n_addresses > b->n_addresses);
}

static gboolean
is_notable (const Gap *gap)
{
  return !gap->group->has_offsets || gap->share > NOTABLE_SHARE;
}

/* The costliest first, down to the last that is notable. */
static GArray *
find_gaps (const GPtrArray *groups, FpCapture *const *captures, guint n_captures)
{
  GArray *gaps = g_array_new (FALSE, FALSE, sizeof (Gap));
  g_autoptr (GPtrArray) shares = g_ptr_array_new_with_free_func (g_free);
  Gap kernel = { 0 }, unmapped = { 0 };

  g_ptr_array_set_size (shares, (int)n_captures);
  for (guint i = 0; i < groups->len; i++)
    {
      const FpAddressGroup *group = groups->pdata[i];
      const guint n = count_missing (group);
      if (n == 0)
        continue;

      const Gap gap = { group, n, measure_group (group, captures, shares) };
      Gap *sum = group->kind == FP_GROUP_KERNEL ? &kernel : &unmapped;
      if (group->kind == FP_GROUP_BINARY)
        g_array_append_val (gaps, gap);
      else
        *sum = (Gap){ group, sum->n_addresses + n, sum->share + gap.share };
    }
  if (kernel.group != NULL)
    g_array_append_val (gaps, kernel);
  if (unmapped.group != NULL)
    g_array_append_val (gaps, unmapped);
  g_array_sort (gaps, compare_gaps);
  while (gaps->len > 0 && !is_notable (&g_array_index (gaps, Gap, gaps->len - 1)))
    g_array_set_size (gaps, gaps->len - 1);
  return gaps;
}

static char *
explain_missing (const FpAddressGroup *group)
{
  const FpBinarySearch *search = &group->search;
  const char *culprit
      = group->reason == FP_MISSING_OTHER_BUILD ? search->other_build : search->unreadable;
  g_autofree char *other = culprit != NULL ? fp_text_sanitize (culprit, -1) : NULL;

  if (group->is_jit)
    return g_strdup (_ ("A JIT compiled that code. Give the map that it wrote by the end of the "
                        "run as a symbol file (--symbols)."));
  if (group->reason == FP_MISSING_STRIPPED)
    return g_strdup (_ ("The binary is stripped. Install its debug symbols (a -dbgsym or "
                        "-debuginfo package), or give the folder "
                        "that holds its debug file (--sysroot) or a symbol file (--symbols)."));
  if (group->reason == FP_MISSING_OTHER_BUILD)
    return g_strdup_printf (
        _ ("%s was not used, because it does not match the build id or the addresses in the trace. "
           "Give the folder that holds the traced build (--sysroot) or a symbol file (--symbols)."),
        other);
  if (other != NULL)
    return g_strdup_printf (_ ("%s cannot be read: %s. Give the folder that holds a good copy "
                               "(--sysroot) or a symbol file (--symbols)."),
                            other, search->read_error->message);
  if (group->has_offsets && group->binary.build_id == NULL)
    return g_strdup (_ ("The trace does not say which build of it ran. Give the folder that holds "
                        "that build (--sysroot), which is / if it is the one on this machine."));
  return g_strdup (_ ("The binary was not found. Give the folder that holds it (--sysroot) or a "
                      "symbol file (--symbols)."));
}

static gboolean
needs_frame_pointers (const FpAddressGroup *group, FpCapture *const *captures)
{
  for (guint i = 0; i < group->addresses->len && group->has_offsets; i++)
    if (!captures[g_array_index (group->addresses, FpAddress, i).capture]->has_dwarf_stacks)
      return TRUE;
  return FALSE;
}

static void
report_binary (FpFunctions *functions,
               const FpAddressGroup *group,
               FpCapture *const *captures,
               guint n)
{
  g_autofree char *path = fp_text_sanitize (group->binary.path, -1);
  g_autofree char *remedy = explain_missing (group);
  /* Distributions that strip their programs mostly leave out the frame pointers too. */
  g_autofree char *explanation
      = g_strjoin (" ", remedy,
                   group->reason == FP_MISSING_STRIPPED && needs_frame_pointers (group, captures)
                       ? _ ("If their callers look wrong too, record with --call-graph dwarf.")
                       : NULL,
                   NULL);

  fp_functions_add_missing (functions, path, group->reason, n);
  /* Translators: the last part is whole sentences that give the cause and the remedy. */
  fp_functions_warn (
      functions,
      ngettext ("%u address in %s has no name. %s", "%u addresses in %s have no name. %s", n), n,
      path, explanation);
}

static void
report_kernel (FpFunctions *functions, guint n)
{
  fp_functions_add_missing (functions, FP_KERNEL_BINARY, FP_MISSING_NOT_FOUND, n);
  fp_functions_warn (
      functions,
      ngettext ("%u kernel address has no name. Give a copy of /proc/kallsyms from the traced "
                "boot as a symbol file (--symbols).",
                "%u kernel addresses have no name. Give a copy of /proc/kallsyms from the "
                "traced boot as a symbol file (--symbols).",
                n),
      n);
}

static void
report_unmapped (FpFunctions *functions, guint n)
{
  fp_functions_add_missing (functions, "", FP_MISSING_NO_MAPPING, n);
  fp_functions_warn (
      functions,
      ngettext ("%u address has no name, because the trace does not say which binary holds it. "
                "Give a symbol file (--symbols), or record the lttng_ust_statedump:* and "
                "lttng_ust_lib:* events too.",
                "%u addresses have no name, because the trace does not say which binary holds "
                "them. Give a symbol file (--symbols), or record the lttng_ust_statedump:* and "
                "lttng_ust_lib:* events too.",
                n),
      n);
}

/* Unless it is the very reason that names are missing. */
static void
report_other_build (FpFunctions *functions, const FpAddressGroup *group)
{
  if (group->search.other_build == NULL
      || (group->reason == FP_MISSING_OTHER_BUILD && count_missing (group) > 0))
    return;

  g_autofree char *path = fp_text_sanitize (group->binary.path, -1);
  g_autofree char *other = fp_text_sanitize (group->search.other_build, -1);
  fp_functions_warn (functions,
                     _ ("%s was not used for %s, because it does not match the build id or the "
                        "addresses in the trace."),
                     other, path);
}

void
fp_missing_names_report (const GPtrArray *groups,
                         FpCapture *const *captures,
                         guint n_captures,
                         FpFunctions *functions)
{
  g_autoptr (GArray) gaps = find_gaps (groups, captures, n_captures);

  for (guint i = 0; i < gaps->len; i++)
    {
      const Gap *gap = &g_array_index (gaps, Gap, i);

      if (gap->group->kind == FP_GROUP_BINARY)
        report_binary (functions, gap->group, captures, gap->n_addresses);
      else if (gap->group->kind == FP_GROUP_KERNEL)
        report_kernel (functions, gap->n_addresses);
      else
        report_unmapped (functions, gap->n_addresses);
    }
  for (guint i = 0; i < groups->len; i++)
    report_other_build (functions, groups->pdata[i]);
}
