#include "model/fp-functions.h"

#include "base/fp-index.h"
#include "base/fp-text.h"

struct FpFunctions
{
  FpNames *names;
  FP_COLUMN (FpFunction) functions;
  FpIndex by_name;
  GPtrArray *by_frame; /* an FpFunctionId array for each capture */
  FP_COLUMN (FpMissingBinary) missing;
  GPtrArray *warnings;
  GPtrArray *inputs;
  FpSourcePlaces source_places;
};

FpFunctions *
fp_functions_new (FpCapture *const *captures, guint n_captures)
{
  FpFunctions *functions = g_atomic_rc_box_new0 (FpFunctions);

  functions->names = fp_names_new ();
  functions->warnings = g_ptr_array_new_with_free_func (g_free);
  functions->inputs = g_ptr_array_new_with_free_func (g_free);
  functions->by_frame = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; i < n_captures; i++)
    g_ptr_array_add (functions->by_frame, g_new0 (FpFunctionId, captures[i]->frames.len));
  return functions;
}

static void
clear_functions (gpointer data)
{
  FpFunctions *functions = data;

  for (gsize i = 0; i < functions->missing.len; i++)
    g_free (functions->missing.data[i].path);
  FP_COLUMN_CLEAR (functions->missing);
  FP_COLUMN_CLEAR (functions->functions);
  fp_index_clear (&functions->by_name);
  g_ptr_array_unref (functions->by_frame);
  g_ptr_array_unref (functions->warnings);
  g_ptr_array_unref (functions->inputs);
  g_strfreev (functions->source_places.sysroots);
  g_strfreev (functions->source_places.folders);
  fp_names_free (functions->names);
}

FpFunctions *
fp_functions_ref (FpFunctions *functions)
{
  return g_atomic_rc_box_acquire (functions);
}

void
fp_functions_unref (FpFunctions *functions)
{
  g_atomic_rc_box_release_full (functions, clear_functions);
}

static const char *
keep (FpFunctions *functions, const char *text)
{
  return fp_names_get (functions->names,
                       text != NULL ? fp_names_intern (functions->names, text, -1) : FP_NO_NAME);
}

void
fp_functions_bind (FpFunctions *functions,
                   guint capture,
                   FpFrameId frame,
                   const FpFunction *function)
{
  const char *binary = keep (functions, function->binary);
  const char *slash = strrchr (binary, '/');
  const FpNameId name = fp_names_intern (functions->names, function->name, -1);
  const FpNameId binary_name
      = fp_names_intern (functions->names, slash != NULL ? slash + 1 : binary, -1);
  const FpNameId file = function->is_per_file && function->file != NULL
                            ? fp_names_intern (functions->names, function->file, -1)
                            : FP_NO_NAME;
  const guint64 place = (guint64)file << 32 | binary_name;
  FpFunctionId id = fp_index_lookup (&functions->by_name, name, place);

  if (id == FP_NONE)
    {
      id = functions->functions.len;
      FP_COLUMN_APPEND (
          functions->functions,
          (FpFunction){ fp_names_get (functions->names, name), binary,
                        keep (functions, function->file), function->line,
                        function->is_unnamed || g_str_has_prefix (function->name, "0x"),
                        function->is_per_file });
      fp_index_insert (&functions->by_name, name, place, id);
    }
  ((FpFunctionId *)functions->by_frame->pdata[capture])[frame] = id;
}

void
fp_functions_add_missing (FpFunctions *functions,
                          const char *path,
                          FpMissingReason reason,
                          guint n_addresses)
{
  FP_COLUMN_APPEND (functions->missing,
                    (FpMissingBinary){ g_strdup (keep (functions, path)), reason, n_addresses });
}

void
fp_functions_warn (FpFunctions *functions, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  fp_warnings_add_valist (functions->warnings, format, args);
  va_end (args);
}

void
fp_functions_add_input (FpFunctions *functions, const char *path)
{
  g_ptr_array_add (functions->inputs, g_strdup (path));
}

const GPtrArray *
fp_functions_get_inputs (const FpFunctions *functions)
{
  return functions->inputs;
}

void
fp_functions_set_source_places (FpFunctions *functions, FpSourcePlaces places)
{
  functions->source_places = places;
}

const FpSourcePlaces *
fp_functions_get_source_places (const FpFunctions *functions)
{
  return &functions->source_places;
}

guint
fp_functions_get_count (const FpFunctions *functions)
{
  return functions->functions.len;
}

const FpFunction *
fp_functions_get (const FpFunctions *functions, FpFunctionId id)
{
  return &functions->functions.data[id];
}

const FpFunctionId *
fp_functions_get_by_frame (const FpFunctions *functions, guint capture)
{
  return functions->by_frame->pdata[capture];
}

const FpMissingBinary *
fp_functions_get_missing (const FpFunctions *functions, guint *n_missing)
{
  *n_missing = functions->missing.len;
  return functions->missing.data;
}

const GPtrArray *
fp_functions_get_warnings (const FpFunctions *functions)
{
  return functions->warnings;
}
