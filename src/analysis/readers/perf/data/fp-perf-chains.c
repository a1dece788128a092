#include "readers/perf/data/fp-perf-chains.h"

#include "symbols/fp-unwind.h"

#define CACHE_BITS 14
#define CONTEXT_USER_DEFERRED ((guint64)-640)
#define AARCH64_LINK_REGISTER_ONLY ((guint64)1 << 30)
#define NO_REGISTER 0xff

/* In the cache these stand for a space's version. */
#define IN_KERNEL (G_MAXUINT64 >> 1)
#define IN_NO_SPACE 0

typedef struct
{
  guint64 address;
  guint64 context; /* the space's version, and whether it is a return address */
  const FpPerfPlace *place;
} Cached;

struct FpPerfWalker
{
  FpPerfBinaries *binaries;
  const FpProcessor *processor;
  FpPerfBinary *kernel;
  FpPerfBinary *unknown;
  FP_COLUMN (const FpPerfPlace *) places;
  /* Of the sample at hand. */
  const FpPerfSpace *space;
  FpPerfBinary *generated;
  Cached cache[1 << CACHE_BITS];
};

FpPerfWalker *
fp_perf_walker_new (FpPerfBinaries *binaries)
{
  FpPerfWalker *self = g_new0 (FpPerfWalker, 1);

  self->binaries = binaries;
  self->processor = fp_perf_binaries_get_processor (binaries);
  self->kernel = fp_perf_binaries_get (binaries, FP_PERF_CODE_KERNEL, FP_KERNEL_BINARY, NULL);
  self->unknown = fp_perf_binaries_get (binaries, FP_PERF_CODE_UNKNOWN, "", NULL);
  FP_COLUMN_RESERVE (self->places, 1);
  return self;
}

void
fp_perf_walker_free (FpPerfWalker *self)
{
  FP_COLUMN_CLEAR (self->places);
  g_free (self);
}

void
fp_perf_walker_reset (FpPerfWalker *self)
{
  self->places.len = 0;
}

const FpPerfPlace *const *
fp_perf_chain_get_places (const FpPerfChain *chain)
{
  return chain->walker->places.data + chain->first;
}

static G_GNUC_NO_INLINE const FpPerfPlace *
look_up (FpPerfWalker *self, guint64 version, guint64 address, gboolean is_return_address)
{
  FpPerfBinary *binary = version == IN_KERNEL ? self->kernel : self->unknown;

  if (version != IN_KERNEL && version != IN_NO_SPACE)
    {
      const FpMappedRange *code
          = fp_range_map_find (self->space->code, address - is_return_address);

      if (code == NULL)
        return NULL;
      binary = code->value != NULL ? code->value : self->generated;
      if (code->value != NULL)
        address += code->offset - code->start;
    }
  return fp_perf_binaries_get_place (self->binaries, binary, address, is_return_address);
}

/* NULL for an address that lies in none of the space's code. */
static inline const FpPerfPlace *
find_place (FpPerfWalker *self, guint64 version, guint64 address, gboolean is_return_address)
{
  const guint64 context = version << 1 | is_return_address;
  Cached *cached
      = &self->cache[(address + (context << 40)) * 0x9e3779b97f4a7c15u >> (64 - CACHE_BITS)];

  /* Processes that share a space each have their own map of generated code. */
  if (G_UNLIKELY (cached->address != address || cached->context != context || cached->place == NULL
                  || (self->space != NULL && self->space->is_shared
                      && cached->place->binary->kind == FP_PERF_CODE_GENERATED
                      && cached->place->binary != self->generated)))
    *cached = (Cached){ address, context, look_up (self, version, address, is_return_address) };
  return cached->place;
}

static inline const FpPerfPlace *
add_place (FpPerfWalker *self, guint64 version, guint64 address, gboolean is_return_address)
{
  const FpPerfPlace *place = find_place (self, version, address, is_return_address);

  if (G_LIKELY (place != NULL))
    FP_COLUMN_APPEND (self->places, place);
  return place;
}

/* A caller that is in no code is junk, but the sampled instruction is what it is. */
static inline const FpPerfPlace *
add_user_place (FpPerfWalker *self, guint64 address, gboolean is_return_address, gboolean is_leaf)
{
  const FpPerfPlace *place = add_place (
      self, self->space != NULL ? self->space->version : IN_NO_SPACE, address, is_return_address);

  return G_LIKELY (place != NULL) || !is_leaf ? place
                                              : add_place (self, IN_NO_SPACE, address, FALSE);
}

static void
load_registers (FpUnwinder *unwinder, const FpPerfRecord *record)
{
  /* From perf's order to DWARF's, which on AArch64 are the same. */
  static const guint8 x86_64[]
      = { 0,           3,           2,           1,           4,           5,
          6,           7,           16,          NO_REGISTER, NO_REGISTER, NO_REGISTER,
          NO_REGISTER, NO_REGISTER, NO_REGISTER, NO_REGISTER, 8,           9,
          10,          11,          12,          13,          14,          15 };
  FpBytes values = record->registers;

  for (guint64 rest = record->attr->user_registers; rest != 0; rest &= rest - 1)
    {
      const guint bit = __builtin_ctzll (rest);
      const guint64 value = fp_bytes_take_64 (&values);
      const guint number = unwinder->processor != &fp_processor_x86_64 ? bit
                           : bit < G_N_ELEMENTS (x86_64)               ? x86_64[bit]
                                                                       : NO_REGISTER;
      if (number < FP_N_REGISTERS)
        unwinder->registers[number] = value;
    }
}

static gboolean
lacks_binary (const FpPerfPlace *place)
{
  return place->binary->kind == FP_PERF_CODE_UNKNOWN
         || (place->binary->kind == FP_PERF_CODE_FILE && place->binary->rules == NULL);
}

static FpPerfStackEnd
unwind (FpPerfWalker *self, const FpPerfRecord *record)
{
  const FpProcessor *processor = self->processor;
  FpUnwinder unwinder = { processor, record->stack };
  const guint64 *counter = &unwinder.registers[processor->program_counter];
  FpPerfStackEnd failure = FP_PERF_STACK_NO_RULE;

  load_registers (&unwinder, record);
  unwinder.stack_start = unwinder.registers[processor->stack_pointer];

  const FpPerfPlace *place = add_user_place (self, *counter, FALSE, TRUE);
  /* Each caller but the first takes a word of the stack at least. */
  for (gsize n = record->stack.left / 8 + 2; n > 0 && place != NULL; n--)
    {
      const FpUnwindStep step = fp_unwinder_step (&unwinder, place->rule);

      if (G_UNLIKELY (place->rule == NULL) && lacks_binary (place))
        {
          failure = FP_PERF_STACK_NO_BINARY;
          if (step != FP_UNWIND_CALLER || self->space == NULL)
            break;
        }
      if (step != FP_UNWIND_CALLER)
        return step == FP_UNWIND_ROOT        ? FP_PERF_STACK_WHOLE
               : step == FP_UNWIND_PAST_COPY ? FP_PERF_STACK_PAST_COPY
                                             : failure;
      place = add_user_place (self, *counter, unwinder.is_return_address, FALSE);
    }
  return failure;
}

/* The processor keeps the latest calls that have not returned. */
static void
add_branches (FpPerfWalker *self, FpBytes branches)
{
  while (branches.left > 0
         && add_user_place (
                self, fp_bytes_get_number (fp_bytes_take (&branches, FP_PERF_BRANCH_SIZE), 0, 8),
                FALSE, FALSE)
                != NULL)
    ;
}

/* On AArch64 a function that calls no other leaves its caller out of the chain, so perf records the
 * link register too. */
static void
add_caller_of_leaf (FpPerfWalker *self, const FpPerfRecord *record, guint64 next)
{
  const FpFrameRule *rule = FP_COLUMN_LAST (self->places)->rule;

  if (self->processor != &fp_processor_aarch64 || rule == NULL || rule->is_outermost
      || record->attr->user_registers != AARCH64_LINK_REGISTER_ONLY)
    return;
  for (guint i = 0; i < rule->n_saved; i++)
    if (rule->saved[i].target == self->processor->return_address)
      return;

  const guint64 link
      = fp_bytes_get_number (record->registers, 0, 8) & self->processor->address_mask;
  if (link != next)
    add_user_place (self, link, TRUE, FALSE);
}

static inline gboolean
is_context (guint64 address)
{
  return address >= (guint64)PERF_CONTEXT_MAX;
}

static FpPerfStackEnd
add_user_chain (FpPerfWalker *self, const FpPerfRecord *record, FpBytes chain)
{
  add_user_place (self, fp_bytes_take_64 (&chain), FALSE, TRUE);
  if (record->branches.left > 0
      && (record->attr->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK) != 0)
    {
      add_branches (self, record->branches);
      return FP_PERF_STACK_WHOLE;
    }
  add_caller_of_leaf (self, record, fp_bytes_get_number (chain, 0, 8));
  while (chain.left > 0)
    {
      const guint64 address = fp_bytes_take_64 (&chain);

      if (address == 0 && chain.left == 0)
        break;
      if (is_context (address) || address == 0
          || add_user_place (self, address, TRUE, FALSE) == NULL)
        return FP_PERF_STACK_NO_FRAME_POINTER;
    }
  return FP_PERF_STACK_WHOLE;
}

static guint64
get_context (const FpPerfRecord *record)
{
  switch (record->misc & PERF_RECORD_MISC_CPUMODE_MASK)
    {
    case PERF_RECORD_MISC_KERNEL:
      return PERF_CONTEXT_KERNEL;
    case PERF_RECORD_MISC_USER:
    case PERF_RECORD_MISC_CPUMODE_UNKNOWN:
      return PERF_CONTEXT_USER;
    default:
      return PERF_CONTEXT_GUEST;
    }
}

/* Takes what comes before the program's own addresses. */
static void
add_system_chain (FpPerfWalker *self, FpBytes *rest, guint64 context, FpPerfChain *chain)
{
  for (gboolean is_caller = FALSE; rest->left > 0;)
    {
      const guint64 address = fp_bytes_get_number (*rest, 0, 8);

      if (!is_context (address) && context == (guint64)PERF_CONTEXT_USER)
        return;
      fp_bytes_take_64 (rest);
      if (address == CONTEXT_USER_DEFERRED)
        {
          chain->is_deferred = TRUE;
          chain->cookie = fp_bytes_take_64 (rest);
        }
      else if (is_context (address))
        context = address;
      else if (address != 0)
        add_place (self, context == (guint64)PERF_CONTEXT_KERNEL ? IN_KERNEL : IN_NO_SPACE, address,
                   is_caller);
      is_caller = !is_context (address);
    }
}

FpPerfChain
fp_perf_walker_walk (FpPerfWalker *self,
                     const FpPerfRecord *record,
                     const FpPerfSpace *space,
                     FpPerfBinary *generated)
{
  const gboolean is_sample = record->type == PERF_RECORD_SAMPLE;
  const guint64 context = is_sample ? get_context (record) : (guint64)PERF_CONTEXT_USER;
  const gboolean can_unwind = self->processor != NULL && record->registers.left > 0
                              && (record->attr->sample_type & PERF_SAMPLE_STACK_USER) != 0;
  FpPerfChain chain = { self, self->places.len };
  FpBytes rest = record->chain;

  self->space = space;
  self->generated = generated;
  add_system_chain (self, &rest, context, &chain);
  if (self->places.len == chain.first && record->address != 0
      && context != (guint64)PERF_CONTEXT_USER)
    add_place (self, context == (guint64)PERF_CONTEXT_KERNEL ? IN_KERNEL : IN_NO_SPACE,
               record->address, FALSE);

  const gsize n_addresses = self->places.len - chain.first + rest.left / 8;
  if (can_unwind && (record->stack.left > 0 || rest.left == 0))
    {
      chain.is_deferred = FALSE;
      chain.end = unwind (self, record);
    }
  else if (rest.left > 0)
    {
      chain.end = add_user_chain (self, record, rest);
      if (chain.end == FP_PERF_STACK_WHOLE && n_addresses == record->attr->max_chain_length)
        chain.end = FP_PERF_STACK_PAST_LIMIT;
    }
  else if (!chain.is_deferred)
    {
      if (record->address != 0 && context == (guint64)PERF_CONTEXT_USER)
        add_user_place (self, record->address, FALSE, TRUE);
      if ((record->attr->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK) != 0)
        add_branches (self, record->branches);
      if (record->stack.left > 0)
        chain.end = FP_PERF_STACK_OTHER_PROCESSOR;
    }
  chain.length = self->places.len - chain.first;
  return chain;
}
