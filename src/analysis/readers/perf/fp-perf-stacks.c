#include "readers/perf/fp-perf-stacks.h"

#include <sys/mman.h>

/* Past this many bytes of lines the cache starts again, so that it cannot grow with the file. */
#define MAX_CACHE_SIZE ((gsize)16 << 20)
#define MIN_SLOTS (1u << 12)
#define MAX_SLOTS (1u << 19)
#define MAX_LINE_LENGTH 8192
#define CACHE_LINE_SIZE 64
#define HUGE_PAGE_SIZE ((gsize)2 << 20)

typedef struct
{
  guint64 address;
  FpFrameId id;
  guint32 entry : 30; /* or 0 */
  guint32 lacks_binary : 1;
  guint32 is_inlined : 1;
} Frame;

/* Its text follows it in the cache. */
typedef struct
{
  Frame frame;
  guint32 length;
  guint32 caller; /* the entry that came after it last time, or 0 */
  /* The stack that it made last time, and on top of which. */
  FpStackId stack;
  FpStackId callers;
} Entry;

typedef struct
{
  guint32 entry;
  guint32 hash;
} Slot;

struct FpPerfStacks
{
  FpBuilder *builder;
  FpPerfOrphans *orphans;
  char *cache; /* entries go by their offset in it, which is never 0 */
  gsize cache_size;
  Slot *slots;
  guint n_slots;
  guint n_entries;
  guint32 last_entry;       /* of this sample's last line, or 0 */
  FP_COLUMN (Frame) frames; /* of this sample, innermost first */
};

/* The table starts small, so that it stays in the processor's cache. */
static void
empty_cache (FpPerfStacks *self)
{
  for (gsize i = 0; i < self->frames.len; i++)
    self->frames.data[i].entry = 0;
  g_free (self->slots);
  self->n_slots = CLAMP (2 * self->n_slots, MIN_SLOTS, MAX_SLOTS);
  self->slots = g_new0 (Slot, self->n_slots);
  self->cache_size = sizeof (Entry);
  self->n_entries = self->last_entry = 0;
}

FpPerfStacks *
fp_perf_stacks_new (FpBuilder *builder, FpPerfOrphans *orphans)
{
  FpPerfStacks *self = g_new0 (FpPerfStacks, 1);

  self->builder = builder;
  self->orphans = orphans;
  self->cache = g_aligned_alloc (1, MAX_CACHE_SIZE + HUGE_PAGE_SIZE, HUGE_PAGE_SIZE);
  madvise (self->cache, MAX_CACHE_SIZE, MADV_HUGEPAGE); /* it is read at random */
  empty_cache (self);
  return self;
}

void
fp_perf_stacks_free (FpPerfStacks *self)
{
  FP_COLUMN_CLEAR (self->frames);

  g_free (self->slots);
  g_aligned_free (self->cache);
  g_free (self);
}

static inline guint64
mix (guint64 hash, const char *sixteen_bytes)
{
  guint64 words[2];

  memcpy (words, sixteen_bytes, sizeof words);

  const unsigned __int128 product
      = (unsigned __int128)(words[0] ^ 0x9e3779b97f4a7c15u) * (words[1] ^ hash);
  return (guint64)product ^ (guint64)(product >> 64);
}

/* The innermost frame can be at any instruction, and would only crowd out the callers. */
static inline gboolean
is_cacheable (const FpPerfStacks *self, FpSlice line)
{
  return self->frames.len > 0 && fp_slice_length (line) >= 16
         && fp_slice_length (line) <= MAX_LINE_LENGTH;
}

static inline guint64
hash_line (FpSlice line)
{
  guint64 hash = 0xd6e8feb86659fd93u;

  for (const char *at = line.start; at + 16 < line.end; at += 16)
    hash = mix (hash, at);
  return mix (hash, line.end - 16);
}

static inline Entry *
get_entry (const FpPerfStacks *self, guint32 offset)
{
  return (Entry *)(gpointer)(self->cache + offset);
}

static inline gboolean
holds_line (const Entry *entry, FpSlice line)
{
  return entry->length == fp_slice_length (line)
         && memcmp (entry + 1, line.start, entry->length) == 0;
}

/* The slot of the line, or a free one that is ready for it. */
static inline Slot *
find_slot (const FpPerfStacks *self, FpSlice line, guint64 hash)
{
  for (guint i = hash >> 32;; i++)
    {
      Slot *slot = &self->slots[i & (self->n_slots - 1)];

      if (slot->entry == 0)
        slot->hash = (guint32)hash;
      if (slot->entry == 0
          || (slot->hash == (guint32)hash && holds_line (get_entry (self, slot->entry), line)))
        return slot;
    }
}

static inline void
add_entry (FpPerfStacks *self, guint32 entry)
{
  if (self->last_entry != 0)
    get_entry (self, self->last_entry)->caller = entry;
  self->last_entry = entry;

  /* Waiting for memory is most of the cost, and the next line takes a while to find. */
  const char *likely_next = self->cache + get_entry (self, entry)->caller;
  __builtin_prefetch (likely_next);
  __builtin_prefetch (likely_next + CACHE_LINE_SIZE);
  FP_COLUMN_APPEND (self->frames, get_entry (self, entry)->frame);
}

gboolean
fp_perf_stacks_add_known (FpPerfStacks *self, FpSlice line)
{
  if (!is_cacheable (self, line))
    return FALSE;

  guint32 entry = self->last_entry != 0 ? get_entry (self, self->last_entry)->caller : 0;
  const guint64 hash = hash_line (line);

  __builtin_prefetch (&self->slots[(hash >> 32) & (self->n_slots - 1)]);
  if (entry == 0 || !holds_line (get_entry (self, entry), line))
    entry = find_slot (self, line, hash)->entry;
  if (entry != 0)
    add_entry (self, entry);
  return entry != 0;
}

static FpFrameId
get_named_frame (FpBuilder *builder, FpSlice name, FpSlice binary)
{
  return fp_builder_get_named_frame (builder, fp_slice_intern (name, builder),
                                     fp_slice_intern (binary, builder), FP_NO_NAME);
}

/* It goes by the number that perf printed, unless kallsyms or its binary later tells more. */
static FpFrameId
get_nameless_frame (FpBuilder *builder,
                    const FpPerfFrame *frame,
                    guint64 offset,
                    gboolean is_caller)
{
  if (frame->address >= FP_FIRST_KERNEL_ADDRESS)
    return fp_builder_get_address_frame (builder, FP_NONE, frame->address, FALSE, 0);

  char number[sizeof "0x" + 16];
  const int length
      = g_snprintf (number, sizeof number, "0x%" G_GINT64_MODIFIER "x", frame->address);
  const FpFrameId id
      = get_named_frame (builder, (FpSlice){ number, number + length }, frame->binary);

  /* A JIT's map stands for a binary, in which it lists code by its addresses. */
  if (fp_perf_frame_is_in_file (frame))
    fp_builder_set_frame_offset (builder, id, offset, is_caller);
  else if (fp_slice_has_suffix (frame->binary, ".map"))
    fp_builder_set_frame_offset (builder, id, frame->address, is_caller);
  return id;
}

static Frame
make_frame (FpPerfStacks *self, const FpPerfFrame *frame, guint64 offset)
{
  /* Under the kernel's frames lies the very place where the program entered it. */
  const gboolean is_caller
      = self->frames.len > 0 && FP_COLUMN_LAST (self->frames).address < FP_FIRST_KERNEL_ADDRESS;
  const gboolean is_named = !fp_slice_is_empty (frame->symbol);

  return (Frame){ frame->address,
                  is_named ? get_named_frame (self->builder, frame->symbol, frame->binary)
                           : get_nameless_frame (self->builder, frame, offset, is_caller),
                  .lacks_binary = is_named && fp_slice_is_empty (frame->binary),
                  .is_inlined = is_named && frame->is_inlined };
}

FpStackId
fp_perf_stacks_get_single (FpPerfStacks *self, const FpPerfFrame *frame, guint64 offset)
{
  return fp_builder_push_frame (self->builder, FP_EMPTY_STACK, make_frame (self, frame, offset).id);
}

void
fp_perf_stacks_add (FpPerfStacks *self,
                    const FpPerfFrame *frame,
                    guint64 offset_in_file,
                    FpSlice line)
{
  Frame made = make_frame (self, frame, offset_in_file);

  if (!is_cacheable (self, line))
    {
      FP_COLUMN_APPEND (self->frames, made);
      return;
    }

  const gsize length = fp_slice_length (line);
  const gsize size = sizeof (Entry) + (length + 7) / 8 * 8;
  if (self->cache_size + size > MAX_CACHE_SIZE || self->n_entries >= self->n_slots / 2)
    empty_cache (self);

  const guint32 offset = self->cache_size;
  find_slot (self, line, hash_line (line))->entry = made.entry = offset;
  *get_entry (self, offset) = (Entry){ made, length, .callers = FP_NONE };
  memcpy (get_entry (self, offset) + 1, line.start, length);
  self->cache_size += size;
  self->n_entries++;
  add_entry (self, offset);
}

/* perf prints no binary for an inlined frame: it is that of the outer frame at the same address. */
static FpFrameId
place_inlined (FpBuilder *builder, FpFrameId inlined, FpFrameId outer)
{
  const FpCapture *capture = fp_builder_get_capture (builder);

  return capture->frames.data[outer].binary != FP_NONE
             ? fp_builder_get_inlined_frame (builder, outer, capture->frames.data[inlined].name)
             : inlined;
}

static inline FpStackId
push (FpPerfStacks *self, FpStackId callers, const Frame *frame)
{
  if (frame->entry == 0)
    return fp_builder_push_frame (self->builder, callers, frame->id);

  Entry *entry = get_entry (self, frame->entry);
  if (entry->callers != callers)
    {
      entry->callers = callers;
      entry->stack = fp_builder_push_frame (self->builder, callers, frame->id);
    }
  return entry->stack;
}

FpStackId
fp_perf_stacks_take (FpPerfStacks *self)
{
  FpStackId stack = FP_EMPTY_STACK;

  for (gsize i = self->frames.len; i-- > 0;)
    {
      Frame *frame = &self->frames.data[i];
      const Frame printed = *frame;

      if (frame->lacks_binary && i + 1 < self->frames.len && frame->address == frame[1].address)
        *frame = (Frame){ frame->address, place_inlined (self->builder, frame->id, frame[1].id) };
      if (printed.is_inlined && frame->id == printed.id)
        fp_perf_orphans_add (self->orphans, frame->id, frame->address);
      stack = push (self, stack, frame);
    }
  self->frames.len = self->last_entry = 0;
  return stack;
}
