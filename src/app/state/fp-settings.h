/* What the application remembers between runs. The keys are in data/, in the schema. */
#pragma once

#include <gio/gio.h>

/* Shared, and for the main thread only. */
GSettings *fp_settings_get (void);
