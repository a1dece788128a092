#include "symbols/fp-jit-dump.h"

#include "base/fp-bytes.h"
#include "symbols/fp-range-map.h"

#define MAGIC 0x4a695444
#define HEADER_SIZE 40
#define RECORD_HEADER_SIZE 16
#define FLAG_PROCESSOR_CLOCK 1

enum
{
  CODE_LOAD,
  CODE_MOVE
};

struct FpJitDump
{
  GMappedFile *file;
  FpBytes rest; /* the records that are not yet in `code` */
  gboolean has_monotonic_times;
  FpRangeMap *code; /* to names, which lie in the file */
};

FpJitDump *
fp_jit_dump_open (const char *path)
{
  g_autoptr (GMappedFile) file
      = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new (path, FALSE, NULL) : NULL;

  if (file == NULL)
    return NULL;

  FpBytes bytes
      = { (const guint8 *)g_mapped_file_get_contents (file), g_mapped_file_get_length (file) };
  bytes.is_swapped = fp_bytes_get_number (bytes, 0, 4) != MAGIC;
  if (fp_bytes_get_number (bytes, 0, 4) != MAGIC)
    return NULL;

  const FpBytes header
      = fp_bytes_take (&bytes, MAX (fp_bytes_get_number (bytes, 8, 4), HEADER_SIZE));
  FpJitDump *self = g_new (FpJitDump, 1);
  *self = (FpJitDump){ g_steal_pointer (&file), bytes,
                       (fp_bytes_get_number (header, 32, 8) & FLAG_PROCESSOR_CLOCK) == 0,
                       fp_range_map_new () };
  return self;
}

void
fp_jit_dump_free (FpJitDump *self)
{
  fp_range_map_free (self->code);
  g_mapped_file_unref (self->file);
  g_free (self);
}

static void
apply_record (FpJitDump *self, FpBytes record)
{
  const guint32 kind = fp_bytes_get_number (record, 0, 4);

  fp_bytes_take (&record, RECORD_HEADER_SIZE + 16); /* and the pid, the tid and the mapping */

  const FpMappedRange *old
      = kind == CODE_MOVE ? fp_range_map_find (self->code, fp_bytes_take_64 (&record)) : NULL;
  const guint64 start = fp_bytes_take_64 (&record);
  const guint64 size = fp_bytes_take_64 (&record);

  fp_bytes_take_64 (&record); /* its serial number */

  gconstpointer name = kind == CODE_LOAD ? fp_bytes_take_text (&record).at
                       : old != NULL     ? old->value
                                         : NULL;
  if (name != NULL && !record.is_short)
    fp_range_map_add (self->code, (FpMappedRange){ start, start + size, 0, (gpointer)name });
}

const char *
fp_jit_dump_find (FpJitDump *self, guint64 address, FpTime time)
{
  while (self->rest.left > 0
         && (!self->has_monotonic_times || (FpTime)fp_bytes_get_number (self->rest, 8, 8) <= time))
    apply_record (self, fp_bytes_take (&self->rest, MAX (fp_bytes_get_number (self->rest, 4, 4),
                                                         RECORD_HEADER_SIZE)));

  const FpMappedRange *range = fp_range_map_find (self->code, address);
  return range != NULL ? range->value : NULL;
}
