/* A bounded set of helper processes, and the requests that they have yet to answer. A helper that
 * dies fails the request that it was serving, and a new one takes over the rest. */
#pragma once

#include "readers/ctf/fp-ctf-wire.h"

#include <gio/gio.h>

typedef struct FpCtfPool FpCtfPool;

/* Takes `body`, and may make further requests. */
typedef void (*FpCtfAnswerFunc) (const FpCtfWireHeader *header, void *body, gpointer user_data);

typedef struct
{
  FpCtfWireType type;
  guint trace;
  guint port;
  FpCtfWireRead read;
  FpCtfAnswerFunc on_answer;
  gpointer user_data;
} FpCtfRequest;

/* Helpers start at their first request. */
FpCtfPool *fp_ctf_pool_new (GCancellable *cancellable);

/* Ends and reaps them. */
void fp_ctf_pool_free (FpCtfPool *pool);

guint fp_ctf_pool_get_size (const FpCtfPool *pool);

/* Returns the number by which requests name the trace in the NULL-terminated `folders`. */
guint fp_ctf_pool_add_trace (FpCtfPool *pool, const char *const *folders);

void fp_ctf_pool_request (FpCtfPool *pool, guint helper, const FpCtfRequest *request);

/* Sends requests and delivers answers. Returns FALSE once cancelled. */
gboolean fp_ctf_pool_iterate (FpCtfPool *pool, gboolean may_block);

/* Whether a helper could not even be started, so that trying other input is pointless. */
gboolean fp_ctf_pool_is_broken (const FpCtfPool *pool);
