/* A profile's rows, filtered, grouped and sorted for showing. Immutable. */
#pragma once

#include "calltree/fp-profile.h"
#include "eventtypes/fp-metric.h"

typedef enum
{
  FP_COLUMN_NAME,
  FP_COLUMN_SELF,
  FP_COLUMN_TOTAL,
  FP_COLUMN_SECOND_SELF,
  FP_COLUMN_SECOND_TOTAL,
  FP_COLUMN_CALLS,
  FP_COLUMN_MEAN, /* these four are of the calls' durations */
  FP_COLUMN_MIN,
  FP_COLUMN_MAX,
  FP_COLUMN_DEVIATION,
  FP_COLUMN_BINARY,
} FpColumn;

#define FP_N_COLUMNS (FP_COLUMN_BINARY + 1)

typedef enum
{
  FP_TABLE_FLAT, /* every function, and each cycle as a group too */
  FP_TABLE_BY_BINARY,
  FP_TABLE_BY_FILE,
} FpTableGrouping;

#define FP_N_TABLE_FILTERS 2

/* Copies hold references. */
typedef struct
{
  FpProfile *profile;
  FpMetric *metric;
  FpMetric *second_metric; /* or NULL */
  FpColumn sort_column;
  gboolean ascending;
  GRegex *filters[FP_N_TABLE_FILTERS]; /* a name must match each that is set */
  FpTableGrouping grouping;
  GStrv open_groups; /* the names of those that list their members, as all do under a filter; or
                        NULL */
} FpTableSpec;

FpTableSpec *fp_table_spec_copy (const FpTableSpec *spec);
void fp_table_spec_free (FpTableSpec *spec);

typedef struct
{
  const FpProfile *profile; /* that has its figures */
  guint32 row;
  guint32 group;              /* that it heads or is listed under, or FP_NONE */
  const FpFunction *function; /* NULL for the head of a group */
  const char *name;
  guint32 n_members; /* of a group, after filtering */
  gboolean is_open;
} FpTableRow;

typedef struct
{
  FpTableSpec *spec;
  FP_COLUMN (FpTableRow) rows;
  guint32 n_functions; /* that pass the filters */
  FpProfile *groups;
  GPtrArray *group_names;
} FpFunctionTable;

FpFunctionTable *
fp_function_table_new (const FpTableSpec *spec, GCancellable *cancellable, GError **error);
void fp_function_table_free (FpFunctionTable *table);

/* Of a column of numbers. Durations are in nanoseconds. */
FpValue
fp_function_table_get_value (const FpFunctionTable *table, const FpTableRow *row, FpColumn column);

/* The metric of a column of costs, and NULL for the others. */
const FpMetric *fp_function_table_get_metric (const FpFunctionTable *table, FpColumn column);

/* Whether the recording and the spec can fill the column. */
gboolean fp_function_table_has_column (const FpFunctionTable *table, FpColumn column);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FpFunctionTable, fp_function_table_free)
