/* Who talked to whom: the hosts in a ring, and a line for each pair. */
#pragma once

#include "model/fp-sync.h"
#include "paint/fp-plot-frame.h"

/* Either may be FP_NONE. */
typedef struct
{
  guint32 host;
  guint32 pair;
} FpClockMapItem;

#define FP_CLOCK_MAP_NOTHING ((FpClockMapItem){ FP_NONE, FP_NONE })
#define FP_CLOCK_MAP_WINDOW ((FpPlotWindow){ { -1, -1 }, { 1, 1 } })

typedef struct
{
  const FpSync *sync;
  FpPlotFrame frame; /* all of the picture's area, with FP_CLOCK_MAP_WINDOW or a part of it */
  FpClockMapItem selected;
} FpClockMap;

/* It paints no background. */
void fp_clock_map_paint (const FpClockMap *map,
                         const FpPalette *palette,
                         FpLabelCache *labels,
                         cairo_t *cr);
FpClockMapItem fp_clock_map_hit (const FpClockMap *map, FpLabelCache *labels, FpPlotPoint pixel);

FpColor fp_quality_get_color (FpQuality quality, const FpPalette *palette);

/* One line on a host's clock: "−2.84 s ± 412 µs", "Reference". */
char *fp_sync_host_describe (const FpSyncHost *host);
