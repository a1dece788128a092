/* The part of a source file that holds a function, with the costs of its lines. Making one blocks.
 */
#pragma once

#include "app/pages/functions/fp-function-tab.h"

typedef struct
{
  guint32 number;
  char *self; /* both NULL for a line with no costs */
  char *total;
  double heat; /* its total as a part of the costliest line's */
} FpListedLine;

typedef struct
{
  GStrv files; /* the function's own, and then those inlined in it */
  guint shown_file;
  char *problem; /* why the file's text is missing, or NULL */
  GString *text;
  FP_COLUMN (FpListedLine) lines; /* one for each line of `text` */
  guint first_shown;              /* the index of the line to scroll to */
  gboolean has_costs;
} FpSourceListing;

FpSourceListing *fp_source_listing_new (const FpChoice *choice, guint file);
void fp_source_listing_free (FpSourceListing *listing);
