#include "readers/perf/fp-perf-orphans.h"

/* A name on one page of code is taken to be in one binary. */
#define PAGE_BITS 12

#define SEVERAL_BINARIES (FP_NONE - 1)

typedef struct
{
  FpFrameId frame;
  guint64 address;
} Sighting;

struct FpPerfOrphans
{
  FP_COLUMN (Sighting) sightings;
  FpIndex by_page; /* (frame, page) -> sighting */
};

FpPerfOrphans *
fp_perf_orphans_new (void)
{
  return g_new0 (FpPerfOrphans, 1);
}

void
fp_perf_orphans_free (FpPerfOrphans *self)
{
  FP_COLUMN_CLEAR (self->sightings);
  fp_index_clear (&self->by_page);
  g_free (self);
}

void
fp_perf_orphans_add (FpPerfOrphans *self, FpFrameId frame, guint64 address)
{
  if (fp_index_lookup (&self->by_page, frame, address >> PAGE_BITS) != FP_NONE)
    return;
  fp_index_insert (&self->by_page, frame, address >> PAGE_BITS, self->sightings.len);
  FP_COLUMN_APPEND (self->sightings, (Sighting){ frame, address });
}

static FpNameId
agree (FpNameId known, FpNameId found)
{
  return known == FP_NO_NAME || known == found ? found
         : found == FP_NO_NAME                 ? known
                                               : SEVERAL_BINARIES;
}

static FpNameId
get_binary (const FpIndex *binaries, guint64 key)
{
  const FpNameId binary = fp_index_lookup (binaries, key, 0);

  return binary != FP_NONE ? binary : FP_NO_NAME;
}

static void
note_binary (FpIndex *binaries, guint64 key, FpNameId binary)
{
  fp_index_insert (binaries, key, 0, agree (get_binary (binaries, key), binary));
}

void
fp_perf_orphans_place (const FpPerfOrphans *self, FpPerfMappings *mappings, FpBuilder *builder)
{
  g_auto (FpIndex) binaries = { 0 }; /* by frame */

  for (gsize i = 0; i < self->sightings.len; i++)
    note_binary (&binaries, self->sightings.data[i].frame,
                 fp_perf_mappings_find_binary (mappings, self->sightings.data[i].address));
  for (gsize i = 0; i < self->sightings.len; i++)
    {
      const FpFrameId frame = self->sightings.data[i].frame;
      const FpNameId binary = get_binary (&binaries, frame);

      if (binary != FP_NO_NAME && binary != SEVERAL_BINARIES)
        fp_builder_set_frame_binary (builder, frame, binary);
    }
}
