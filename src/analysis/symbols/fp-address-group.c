#include "symbols/fp-address-group.h"

#include "base/fp-text.h"
#include "symbols/fp-demangle.h"

#include <fnmatch.h>

#define DELETED_SUFFIX " (deleted)"

typedef struct
{
  GPtrArray *groups;
  GHashTable *by_binary;
} Collector;

static void
free_group (gpointer data)
{
  FpAddressGroup *group = data;
  g_free (group->binary.path);
  g_free (group->binary.build_id);
  g_free (group->binary.debug_link);
  g_array_unref (group->addresses);
  g_string_chunk_free (group->strings);
  fp_binary_search_clear (&group->search);
  g_free (group);
}

static FpAddressGroup *
add_group (Collector *collector, FpAddressGroupKind kind)
{
  FpAddressGroup *group = g_new0 (FpAddressGroup, 1);
  group->kind = kind;
  group->addresses = g_array_new (FALSE, FALSE, sizeof (FpAddress));
  group->strings = g_string_chunk_new (1024);
  g_ptr_array_add (collector->groups, group);
  return group;
}

static FpAddressGroup *
get_binary_group (Collector *collector, const FpBinary *binary, gboolean has_offsets)
{
  g_autofree char *key = g_strconcat (binary->build_id != NULL ? binary->build_id : "",
                                      has_offsets ? "+" : ":", binary->path, NULL);
  FpAddressGroup *group = g_hash_table_lookup (collector->by_binary, key);

  if (group == NULL)
    {
      const gsize cut
          = g_str_has_suffix (binary->path, DELETED_SUFFIX) ? strlen (DELETED_SUFFIX) : 0;
      group = add_group (collector, FP_GROUP_BINARY);
      group->has_offsets = has_offsets;
      group->is_jit = fnmatch ("*/perf-*.map", binary->path, 0) == 0;
      group->binary.path = g_strndup (binary->path, strlen (binary->path) - cut);
      group->binary.build_id = g_strdup (binary->build_id);
      g_hash_table_insert (collector->by_binary, g_steal_pointer (&key), group);
    }
  if (group->binary.debug_link == NULL)
    group->binary.debug_link = g_strdup (binary->debug_link);
  return group;
}

/* perf's names for the memory that holds a JIT's code. */
static gboolean
is_anonymous (const FpBinary *binary)
{
  return *binary->path == '\0' || g_str_equal (binary->path, "//anon")
         || g_str_has_prefix (binary->path, "[anon")
         || fnmatch ("/tmp/perf-*.map", binary->path, 0) == 0;
}

/* For each frame, whether a sample caught a thread there, in the middle of a function. */
static guint8 *
find_sampled_frames (const FpCapture *capture)
{
  guint8 *is_sampled = g_new0 (guint8, capture->frames.len + 1);

  for (gsize t = 0; t < capture->threads.len; t++)
    {
      const FpSamples *samples = &capture->threads.data[t].samples;
      for (gsize i = 0; i < samples->rows.len; i++)
        for (FpStackId id = samples->rows.data[i].stack; id != FP_EMPTY_STACK;)
          {
            const FpStack *stack = &capture->stacks.data[id];
            const FpFrame *frame = &capture->frames.data[stack->frame];
            is_sampled[stack->frame] = TRUE;
            /* Under the kernel's frames lies the place where the program entered it. */
            id = frame->name == FP_NO_NAME && frame->process == FP_NONE ? stack->parent
                                                                        : FP_EMPTY_STACK;
          }
    }
  return is_sampled;
}

static gboolean
goes_by_offset (const FpCapture *capture, const FpFrame *frame)
{
  return frame->file_offset != 0
         && (frame->name != FP_NO_NAME || !is_anonymous (&capture->binaries.data[frame->binary]));
}

static void
collect_offsets (Collector *collector, const FpCapture *capture, guint32 index)
{
  g_autofree FpAddressGroup **by_binary = g_new0 (FpAddressGroup *, capture->binaries.len + 1);

  for (FpFrameId id = 0; id < capture->frames.len; id++)
    {
      const FpFrame *frame = &capture->frames.data[id];
      if (!goes_by_offset (capture, frame))
        continue;

      const FpBinary *binary = &capture->binaries.data[frame->binary];
      FpAddressGroup **group = &by_binary[frame->binary];
      if (*group == NULL)
        *group = get_binary_group (collector, binary, TRUE);

      const FpAddress address
          = { .capture = index,
              .frame = id,
              .pid = -1,
              .address = frame->file_offset - (frame->is_return_address ? 1 : 0) };
      g_array_append_val ((*group)->addresses, address);
      (*group)->n_unnamed++;
    }
}

static void
collect_addresses (Collector *collector, const FpCapture *capture, guint32 index)
{
  g_autofree FpAddressGroup **by_binary = g_new0 (FpAddressGroup *, capture->binaries.len + 1);
  g_autofree FpAddressGroup **by_process = g_new0 (FpAddressGroup *, capture->processes.len + 1);
  g_autofree guint8 *is_sampled = find_sampled_frames (capture);
  FpAddressGroup *kernel = NULL;

  for (FpFrameId id = 0; id < capture->frames.len; id++)
    {
      const FpFrame *frame = &capture->frames.data[id];
      if (frame->name != FP_NO_NAME || goes_by_offset (capture, frame))
        continue;

      const gboolean in_kernel = frame->process == FP_NONE;
      const gboolean in_file = !in_kernel && frame->binary != FP_NONE
                               && !is_anonymous (&capture->binaries.data[frame->binary]);
      FpAddressGroup **group = in_kernel ? &kernel
                               : in_file ? &by_binary[frame->binary]
                                         : &by_process[frame->process];
      if (*group == NULL)
        *group = in_file
                     ? get_binary_group (collector, &capture->binaries.data[frame->binary], FALSE)
                     : add_group (collector, in_kernel ? FP_GROUP_KERNEL : FP_GROUP_UNMAPPED);

      const guint64 load_bias = in_file ? frame->load_bias : 0;
      const FpAddress address = {
        .capture = index,
        .frame = id,
        .pid = in_kernel ? -1 : capture->processes.data[frame->process].pid,
        .address = frame->address - load_bias - (frame->is_return_address ? 1 : 0),
        .load_bias = load_bias,
        .is_entry = !in_kernel && !frame->is_return_address && !is_sampled[id],
      };
      g_array_append_val ((*group)->addresses, address);
      (*group)->n_unnamed++;
    }
}

static int
compare_addresses (gconstpointer a, gconstpointer b)
{
  const guint64 x = ((const FpAddress *)a)->address, y = ((const FpAddress *)b)->address;
  return (x > y) - (x < y);
}

GPtrArray *
fp_address_groups_collect (FpCapture *const *captures, guint n_captures)
{
  g_autoptr (GHashTable) by_binary = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Collector collector = { g_ptr_array_new_with_free_func (free_group), by_binary };

  for (guint i = 0; i < n_captures; i++)
    {
      collect_addresses (&collector, captures[i], i);
      collect_offsets (&collector, captures[i], i);
    }
  for (guint i = 0; i < collector.groups->len; i++)
    g_array_sort (((FpAddressGroup *)collector.groups->pdata[i])->addresses, compare_addresses);
  return collector.groups;
}

void
fp_address_group_locate (FpAddressGroup *group, const FpElf *code)
{
  for (guint i = 0; i < group->addresses->len; i++)
    {
      guint64 *address = &g_array_index (group->addresses, FpAddress, i).address;
      *address = code != NULL ? fp_elf_find_address (code, *address) : FP_NO_ADDRESS;
    }
  g_array_sort (group->addresses, compare_addresses);
}

void
fp_address_group_find_starts (FpAddressGroup *group, const FpElf *code)
{
  g_autoptr (FpSymbolTable) bounds = NULL;

  for (guint i = 0; i < group->addresses->len; i++)
    {
      FpAddress *address = &g_array_index (group->addresses, FpAddress, i);
      if (address->function.name != NULL || address->is_entry)
        continue;
      if (bounds == NULL)
        bounds = fp_elf_read_bounds (code);

      const FpSymbol *function = fp_symbol_table_find (bounds, address->address);
      address->start = function != NULL ? function->start : 0;
    }
}

static const char *
keep_text (const FpAddressGroup *group, const char *text)
{
  g_autofree char *clean = fp_text_sanitize (text, -1);
  return g_string_chunk_insert_const (group->strings, clean);
}

static const char *
keep_name (const FpAddressGroup *group, const FpSymbol *symbol)
{
  g_autofree char *demangled = fp_demangle (symbol->name);
  return keep_text (group, demangled != NULL ? demangled : symbol->name);
}

static const char *
keep_binary (const FpAddressGroup *group)
{
  return group->kind == FP_GROUP_BINARY   ? keep_text (group, group->binary.path)
         : group->kind == FP_GROUP_KERNEL ? FP_KERNEL_BINARY
                                          : "";
}

static FpFunction
describe (const FpAddressGroup *group, const FpSymbol *symbol, FpElf *elf)
{
  FpFunction function = { .name = keep_name (group, symbol), .line = symbol->line };
  g_autofree char *file = elf != NULL ? fp_elf_find_source (elf, symbol->start, &function.line)
                                      : g_strdup (symbol->file);

  function.binary
      = symbol->module != NULL ? keep_text (group, symbol->module) : keep_binary (group);
  function.file = file != NULL ? keep_text (group, file) : "";
  return function;
}

static gboolean
serves (const FpSymbolFile *file, const FpAddress *address)
{
  return file->pid < 0 || file->pid == address->pid;
}

static const FpSymbol *
find_symbol (const FpSymbolFile *file, const FpAddress *address)
{
  const guint64 bias = file->kind == FP_SYMBOL_FILE_PERF_MAP ? address->load_bias : 0;
  return fp_symbol_table_find (fp_symbol_file_get_table (file), address->address + bias);
}

/* A pointer to Thumb code is one more than its address. */
static gboolean
is_start (const FpSymbol *symbol, const FpAddress *address)
{
  return address->address == symbol->start || address->address == (symbol->start | 1);
}

/* An entry past the start of a symbol with no size is a function that the file leaves out. */
static gboolean
can_name (const FpSymbol *symbol, const FpAddress *address)
{
  return symbol != NULL && (symbol->size > 0 || !address->is_entry || is_start (symbol, address));
}

guint
fp_address_group_apply_file (FpAddressGroup *group, const FpSymbolFile *file)
{
  const guint before = group->n_unnamed;
  const FpSymbol *described = NULL;
  FpFunction function = { 0 };

  for (guint i = 0; i < group->addresses->len && group->n_unnamed > 0; i++)
    {
      FpAddress *address = &g_array_index (group->addresses, FpAddress, i);
      if (address->function.name != NULL || !serves (file, address))
        continue;

      const FpSymbol *symbol = find_symbol (file, address);
      if (!can_name (symbol, address))
        continue;
      if (symbol != described)
        function = describe (group, symbol, file->elf);
      described = symbol;
      address->function = function;
      group->n_unnamed--;
    }
  return before - group->n_unnamed;
}

guint
fp_address_group_apply_elf (FpAddressGroup *group, FpElf *elf)
{
  return fp_address_group_apply_file (
      group, &(FpSymbolFile){ .kind = FP_SYMBOL_FILE_ELF, .elf = elf, .pid = -1 });
}

FpSymbolFit
fp_address_group_measure (const FpAddressGroup *group, const FpSymbolFile *file)
{
  FpSymbolFit fit = { 0 };
  const FpAddress *previous = NULL;

  for (guint i = 0; i < group->addresses->len; i++)
    {
      const FpAddress *address = &g_array_index (group->addresses, FpAddress, i);
      /* An address is no better evidence for being seen in many processes. */
      if (!serves (file, address) || (previous != NULL && previous->address == address->address))
        continue;
      previous = address;

      const FpSymbol *symbol = find_symbol (file, address);
      fit.n_entries += address->is_entry;
      fit.n_entries_inside += address->is_entry && symbol != NULL;
      fit.n_entries_exact += address->is_entry && symbol != NULL && is_start (symbol, address);
      if (!can_name (symbol, address))
        continue;
      fit.n_covered++;
      if (address->function.name != NULL)
        (*(g_str_equal (address->function.name, keep_name (group, symbol)) ? &fit.n_agreeing
                                                                           : &fit.n_conflicting))++;
    }
  return fit;
}

/* An instrumented call goes by its bare address, and the samples inside it must go by the same. */
static char *
make_prefix (const FpAddressGroup *group, const char *binary)
{
  for (guint i = 0; i < group->addresses->len; i++)
    if (g_array_index (group->addresses, FpAddress, i).is_entry)
      return g_strdup ("");

  g_autofree char *name = g_path_get_basename (binary);
  return g_strconcat (name, "+", NULL);
}

static char *
make_stand_in (const FpCapture *capture, const FpAddress *address, const char *prefix)
{
  const FpFrame *frame = &capture->frames.data[address->frame];

  if (address->start != 0)
    return g_strdup_printf ("%s0x%" G_GINT64_MODIFIER "x", prefix, address->start);
  if (frame->name != FP_NO_NAME)
    return g_strdup (fp_capture_get_name (capture, frame->name));
  return g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", frame->address - address->load_bias);
}

void
fp_address_group_bind (const FpAddressGroup *group,
                       FpCapture *const *captures,
                       FpFunctions *functions)
{
  const char *binary = keep_binary (group);
  g_autofree char *prefix = make_prefix (group, binary);

  for (guint i = 0; i < group->addresses->len; i++)
    {
      const FpAddress *address = &g_array_index (group->addresses, FpAddress, i);
      g_autofree char *stand_in = address->function.name == NULL
                                      ? make_stand_in (captures[address->capture], address, prefix)
                                      : NULL;
      const FpFunction unnamed
          = { .name = stand_in, .binary = binary, .file = "", .is_unnamed = TRUE };

      fp_functions_bind (functions, address->capture, address->frame,
                         stand_in != NULL ? &unnamed : &address->function);
    }
}
