/* Policies: where work runs. Any thread may use one, and its work runs in call order.
 * Host arguments (strings, values, argument structs) are read before a call returns. */
#ifndef STRAKE_POLICY_H
#define STRAKE_POLICY_H

#include <stddef.h>
#include <strake/status.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct strake_policy strake_policy; /* starts with its vtable: <strake/backend.h> */

/* `spec` is "seq", "cpu", "cpu:threads=8", "cuda", "cuda:1", or "auto" (cuda if usable, else
 * cpu). NULL means $STRAKE_POLICY, else "auto". A named backend never falls back to another.
 * "cuda" takes the current context's device, else device 0, with its primary context and legacy
 * default stream. On failure *policy is NULL. */
STRAKE_API strake_status strake_policy_open(const char *spec, strake_policy **policy);

/* A policy like `parent`, which it may outlive, that queues on the caller's CUstream, in that
 * stream's context. The stream must outlive the policy. Host backends ignore `stream`. */
STRAKE_API strake_status strake_policy_on(const strake_policy *parent, void *stream,
                                          strake_policy **policy);

/* A policy for warming `policy` up, to be closed before it. An algorithm called on it is checked,
 * compiled and loaded, and `policy` gets the scratch and threads that the call needs, but nothing
 * is run, read or written, not even a host result. strake_copy copies nothing; the other functions
 * act as on `policy`. */
STRAKE_API strake_status strake_policy_warm_up(strake_policy *policy, strake_policy **warm_up);

/* Waits for queued work. Graphs captured from the policy are valid until then. NULL is fine. */
STRAKE_API void strake_policy_close(strake_policy *policy);

/* "seq", "cpu", "cuda", ...; NULL for a NULL policy. */
STRAKE_API const char *strake_policy_backend(const strake_policy *policy);

/* Algorithms may return before their work is done. This waits for it. */
STRAKE_API strake_status strake_sync(strake_policy *policy);

/* Memory that the policy can reach, and the host perhaps cannot, aligned to 256 bytes. Algorithms
 * accept any such memory, whoever allocated it. Zero bytes give NULL. */
STRAKE_API strake_status strake_alloc(strake_policy *policy, size_t bytes, void **memory);

/* Takes effect after queued work. NULL is fine. */
STRAKE_API strake_status strake_free(strake_policy *policy, void *memory);

/* Copies to, from or within that memory, after earlier work; returns when the copy is done.
 * The two ranges may not overlap. */
STRAKE_API strake_status strake_copy(strake_policy *policy, void *to, const void *from,
                                     size_t bytes);

#ifdef __cplusplus
}
#endif
#endif
