#include "base/fp-huge-pages.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

/* The last huge page is partly unused, which a smaller block would feel. */
#define MIN_SIZE ((gsize)4 << 20)

void
fp_prefer_huge_pages (gpointer block)
{
  const gsize size = malloc_usable_size (block);
  const gsize head = GPOINTER_TO_SIZE (block) % (gsize)sysconf (_SC_PAGESIZE);

  /* All of its mapping, since realloc() cannot move one that the hint has split. */
  if (size >= MIN_SIZE)
    madvise ((char *)block - head, head + size, MADV_HUGEPAGE);
}
