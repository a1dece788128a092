#pragma once

#include <glib.h>

/* Where this process sees the file that the machine's other programs know as `path`. */
char *fp_host_path (const char *path);
