/* Faults in a known number of pages. tests/data/counters/record records it. */
#include <sys/mman.h>

#define PAGE 4096L

static void
touch (long n_pages)
{
  char *memory
      = mmap (0, n_pages * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

  madvise (memory, n_pages * PAGE, MADV_NOHUGEPAGE);
  for (long i = 0; i < n_pages; i++)
    memory[i * PAGE] = 1;
}

static void
few (void)
{
  touch (100);
}
static void
many (void)
{
  touch (1000);
}
static void
spin (void)
{
  for (volatile long i = 0; i < 5000000; i++)
    continue;
}

int
main (void)
{
  few ();
  many ();
  spin ();
  return 0;
}
