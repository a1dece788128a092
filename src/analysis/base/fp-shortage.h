/* Notices that memory is about to run out, wherever in the program that happens. Columns and
 * indices, which hold nearly all of it, say here what they take. */
#pragma once

#include <glib.h>

/* Called on any thread, to stop the work in hand. Returns whether there was any to stop. */
typedef gboolean (*FpShortageFunc) (const GError *error);

/* Call it first thing in main(). With no `func`, or if an allocation fails where no work can be
 * stopped, the program prints the error and exits with status 1. */
void fp_shortage_watch (const char *program, FpShortageFunc func);

/* Before a block is allocated. */
void fp_shortage_check (gsize n_bytes);

/* For an array that must hold `needed` items: twice its capacity, or less if memory is short. */
gsize fp_choose_capacity (gsize capacity, gsize needed, gsize item_size);
