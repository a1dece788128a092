/* Files that are installed with the programs. */
#pragma once

#include <glib.h>

/* A build folder has a link called `name` beside each program. Gives that, or else `installed`. */
char *fp_find_program_file (const char *name, const char *installed);
