#include "readers/perf/fp-perf-mappings.h"

/* A forked process has no records of its own, so each mapping is also kept under this. */
#define ANY_PID (-1)

/* A library is mapped above this, and has its code below it in its file. */
#define LIBRARY_BOUNDARY ((guint64)1 << 30)

typedef struct
{
  FpNameId binary;
  gint64 pid;
  guint64 start;
  guint64 size;
  guint64 offset;
} Mapping;

/* Numbers that a binary could hold. */
typedef struct
{
  guint64 start;
  guint64 end;
  FpNameId binary;
} Span;

/* Of the spans that start at or below `start`: the one that ends last, and where the last of any
 * other binary does. */
typedef struct
{
  Span furthest;
  guint64 rival_end;
} Reach;

struct FpPerfMappings
{
  FpBuilder *builder;
  GTree *mappings;
  FP_COLUMN (Reach) reaches; /* by start, once all mappings are known */
  enum
  {
    CHAINS_UNKNOWN,
    CHAINS_OF_OFFSETS,
    CHAINS_OF_ADDRESSES
  } chains;
};

/* Downwards, so that a lower bound is the nearest start at or below an address. */
static int
compare_mappings (gconstpointer first, gconstpointer second, gpointer unused)
{
  const Mapping *a = first, *b = second;

  if (a->binary != b->binary)
    return a->binary < b->binary ? 1 : -1;
  if (a->pid != b->pid)
    return a->pid < b->pid ? 1 : -1;
  return (a->start < b->start) - (a->start > b->start);
}

FpPerfMappings *
fp_perf_mappings_new (FpBuilder *builder)
{
  FpPerfMappings *self = g_new (FpPerfMappings, 1);

  *self = (FpPerfMappings){ builder, g_tree_new_full (compare_mappings, NULL, g_free, NULL) };
  return self;
}

void
fp_perf_mappings_free (FpPerfMappings *self)
{
  g_tree_unref (self->mappings);
  FP_COLUMN_CLEAR (self->reaches);
  g_free (self);
}

/* Takes "NUMBER" and the character after it, one of `ends`. */
static gboolean
take_number (FpSlice *text, const char *ends, guint64 *number)
{
  fp_slice_take_prefix (text, "0x");

  FpSlice digits = { text->start, text->start };
  while (digits.end < text->end && strchr (ends, *digits.end) == NULL)
    digits.end++;
  text->start = MIN (digits.end + 1, text->end);
  return fp_slice_to_address (digits, number);
}

/* "7/7: [0x55d0(0xf000) @ 0x3000 fe:00 2474 0]: r-xp /usr/bin/gzip" */
void
fp_perf_mappings_add (FpPerfMappings *self, FpSlice payload)
{
  FpSlice ids = fp_slice_take_word (&payload);
  Mapping mapping;

  if (!fp_slice_take_integer (&ids, &mapping.pid) || !fp_slice_take_prefix (&payload, " [")
      || !take_number (&payload, "(", &mapping.start) || !take_number (&payload, ")", &mapping.size)
      || !fp_slice_take_prefix (&payload, " @ ") || !take_number (&payload, " ]", &mapping.offset))
    return;

  const char *path = fp_slice_find_char (payload, '/');
  if (path == NULL)
    return;
  mapping.binary = fp_slice_intern ((FpSlice){ path, payload.end }, self->builder);
  g_tree_replace (self->mappings, g_memdup2 (&mapping, sizeof mapping), NULL);
  mapping.pid = ANY_PID;
  g_tree_replace (self->mappings, g_memdup2 (&mapping, sizeof mapping), NULL);
}

static const Mapping *
find_mapping (FpPerfMappings *self, FpNameId binary, gint64 pid, guint64 address)
{
  GTreeNode *node = g_tree_lower_bound (self->mappings, &(Mapping){ binary, pid, address });
  const Mapping *found = node != NULL ? g_tree_node_key (node) : NULL;

  return found != NULL && found->binary == binary && found->pid == pid
                 && address - found->start < found->size
             ? found
             : NULL;
}

guint64
fp_perf_mappings_find_offset (FpPerfMappings *self, gint64 pid, const FpPerfFrame *frame)
{
  const FpNameId binary = fp_slice_intern (frame->binary, self->builder);
  const Mapping *mapping = find_mapping (self, binary, pid, frame->address);

  if (mapping == NULL)
    mapping = find_mapping (self, binary, ANY_PID, frame->address);
  return mapping != NULL ? frame->address - mapping->start + mapping->offset : FP_NO_ADDRESS;
}

static gboolean
is_mapped_offset (FpPerfMappings *self, const FpPerfFrame *frame)
{
  const Mapping *mapping = find_mapping (self, fp_slice_intern (frame->binary, self->builder),
                                         ANY_PID, frame->address);
  return mapping == NULL || frame->address - mapping->offset < mapping->size;
}

/* A small number in a program tells nothing: it may be linked to run at a low address. */
gboolean
fp_perf_mappings_study_chain (FpPerfMappings *self, const FpPerfFrame *frame)
{
  const FpSlice path = frame->binary;

  if (self->chains != CHAINS_UNKNOWN || !fp_perf_frame_is_in_file (frame))
    return self->chains != CHAINS_UNKNOWN;
  if (frame->address >= LIBRARY_BOUNDARY)
    self->chains = CHAINS_OF_ADDRESSES;
  else if (fp_slice_has_suffix (path, ".so")
           || g_strstr_len (path.start, (gssize)fp_slice_length (path), ".so.") != NULL)
    self->chains = CHAINS_OF_OFFSETS;
  return self->chains != CHAINS_UNKNOWN;
}

guint64
fp_perf_mappings_find_chain_offset (FpPerfMappings *self, gint64 pid, const FpPerfFrame *frame)
{
  if (self->chains == CHAINS_OF_OFFSETS)
    return frame->address;

  const guint64 mapped = fp_perf_mappings_find_offset (self, pid, frame);
  if (self->chains == CHAINS_OF_ADDRESSES)
    return mapped;
  if (mapped == FP_NO_ADDRESS)
    return frame->address;
  /* It could be either only if the file's code reaches that far. */
  return is_mapped_offset (self, frame) ? FP_NO_ADDRESS : mapped;
}

static void
add_span (FpPerfMappings *self, const Mapping *mapping, guint64 start)
{
  const guint64 end = start + MIN (mapping->size, G_MAXUINT64 - start);

  FP_COLUMN_APPEND (self->reaches, (Reach){ { start, end, mapping->binary } });
}

static int
compare_starts (const void *a, const void *b)
{
  return FP_COMPARE (((const Reach *)a)->furthest.start, ((const Reach *)b)->furthest.start);
}

static void
find_reaches (FpPerfMappings *self)
{
  for (GTreeNode *node = g_tree_node_first (self->mappings); node != NULL;
       node = g_tree_node_next (node))
    {
      const Mapping *mapping = g_tree_node_key (node);

      if (self->chains != CHAINS_OF_OFFSETS)
        add_span (self, mapping, mapping->start);
      if (self->chains != CHAINS_OF_ADDRESSES)
        add_span (self, mapping, mapping->offset);
    }
  if (self->reaches.len > 0)
    qsort (self->reaches.data, self->reaches.len, sizeof (Reach), compare_starts);
  for (gsize i = 1; i < self->reaches.len; i++)
    {
      const Reach before = self->reaches.data[i - 1];
      const Span span = self->reaches.data[i].furthest;
      const Span *longer = span.end > before.furthest.end ? &span : &before.furthest;
      const guint64 rival_end
          = span.binary != before.furthest.binary ? MIN (span.end, before.furthest.end) : 0;

      self->reaches.data[i] = (Reach){ { span.start, longer->end, longer->binary },
                                       MAX (rival_end, before.rival_end) };
    }
}

FpNameId
fp_perf_mappings_find_binary (FpPerfMappings *self, guint64 number)
{
  if (self->reaches.len == 0)
    find_reaches (self);

  gsize low = 0;
  for (gsize high = self->reaches.len; low < high;)
    {
      const gsize middle = low + (high - low) / 2;

      if (self->reaches.data[middle].furthest.start <= number)
        low = middle + 1;
      else
        high = middle;
    }
  if (low == 0)
    return FP_NO_NAME;

  const Reach *reach = &self->reaches.data[low - 1];
  return number < reach->furthest.end && number >= reach->rival_end ? reach->furthest.binary
                                                                    : FP_NO_NAME;
}
