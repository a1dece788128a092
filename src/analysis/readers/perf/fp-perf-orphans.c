#include "readers/perf/fp-perf-orphans.h"

/* Their times have to fit in one argument of a command. */
#define MAX_SAMPLES_ASKED_FOR 2048

/* A name on one page of code is taken to be in one binary. */
#define PAGE_BITS 12

#define SEVERAL_BINARIES (FP_NONE - 1)
#define NS_PER_SECOND G_GINT64_CONSTANT (1000000000)

typedef struct
{
  FpFrameId frame;
  guint64 address;
  FpTime time;
  FpNameId binary; /* FP_NO_NAME until it is found */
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
fp_perf_orphans_add (FpPerfOrphans *self, FpFrameId frame, guint64 address, FpTime time)
{
  if (fp_index_lookup (&self->by_page, frame, address >> PAGE_BITS) != FP_NONE)
    return;
  fp_index_insert (&self->by_page, frame, address >> PAGE_BITS, self->sightings.len);
  FP_COLUMN_APPEND (self->sightings, (Sighting){ frame, address, time, FP_NO_NAME });
}

void
fp_perf_orphans_search_mappings (FpPerfOrphans *self, FpPerfMappings *mappings)
{
  for (gsize i = 0; i < self->sightings.len; i++)
    self->sightings.data[i].binary
        = fp_perf_mappings_find_binary (mappings, self->sightings.data[i].address);
}

char *
fp_perf_orphans_get_time_option (const FpPerfOrphans *self)
{
  g_autoptr (GString) ranges = g_string_new (NULL);
  FpTime end = 0;
  guint n_ranges = 0;

  /* perf refuses ranges that touch or are out of order. */
  for (gsize i = 0; i < self->sightings.len && n_ranges < MAX_SAMPLES_ASKED_FOR; i++)
    {
      const FpTime time = self->sightings.data[i].time;

      if (self->sightings.data[i].binary != FP_NO_NAME || time <= end || time == FP_TIME_MAX)
        continue;
      end = time + 1;
      n_ranges++;
      g_string_append_printf (ranges, " %" G_GINT64_FORMAT ".%09d,%" G_GINT64_FORMAT ".%09d",
                              time / NS_PER_SECOND, (int)(time % NS_PER_SECOND),
                              end / NS_PER_SECOND, (int)(end % NS_PER_SECOND));
    }
  return ranges->len > 0 ? g_strconcat ("--time=", ranges->str + 1, NULL) : NULL;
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
fp_perf_orphans_search_chains (FpPerfOrphans *self, FpInput *text, FpBuilder *builder)
{
  g_auto (FpIndex) binaries = { 0 }; /* by address */
  FpLine line = { 0 };

  while (fp_input_read_line (text, &line))
    {
      FpPerfSyntax syntax = { .in_sample = TRUE };
      FpPerfLine parsed;

      if (fp_perf_parse_line (&syntax, fp_line_get_slice (&line), &parsed) != FP_PERF_LINE_FRAME)
        continue;
      note_binary (&binaries, parsed.frame.address, fp_slice_intern (parsed.frame.binary, builder));
    }
  for (gsize i = 0; i < self->sightings.len; i++)
    {
      Sighting *sighting = &self->sightings.data[i];

      sighting->binary = agree (sighting->binary, get_binary (&binaries, sighting->address));
    }
}

void
fp_perf_orphans_place (const FpPerfOrphans *self, FpBuilder *builder)
{
  g_auto (FpIndex) binaries = { 0 }; /* by frame */

  for (gsize i = 0; i < self->sightings.len; i++)
    note_binary (&binaries, self->sightings.data[i].frame, self->sightings.data[i].binary);
  for (gsize i = 0; i < self->sightings.len; i++)
    {
      const FpFrameId frame = self->sightings.data[i].frame;
      const FpNameId binary = get_binary (&binaries, frame);

      if (binary != FP_NO_NAME && binary != SEVERAL_BINARIES)
        fp_builder_set_frame_binary (builder, frame, binary);
    }
}
