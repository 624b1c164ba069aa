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

/* The caller's memory for a policy. It is stream-ordered, like cudaMallocAsync, RMM and PyTorch's:
 * what is released may still be in use by work queued on `stream`, which is NULL on the host.
 * Threads that share the policy may call it at once. Zero-initialised, and grows only at the end.
 */
typedef struct strake_allocator {
  size_t size; /* sizeof(strake_allocator) */
  void *context;
  void *(*allocate)(void *context, size_t bytes, void *stream); /* aligned to 256; NULL fails */
  void (*release)(void *context, void *memory, size_t bytes, void *stream);
} strake_allocator;

/* A policy like `parent`, which it may outlive, whose scratch and strake_alloc_async go through a
 * copy of `allocator`, on the caller's thread. So do those of policies made from it. Until a trim
 * or close it may keep 1 MiB; other scratch goes back before a call returns. A call that cannot
 * allocate gives MEMORY and writes nothing. A captured call's scratch is not the allocator's. */
STRAKE_API strake_status strake_policy_with_allocator(const strake_policy *parent,
                                                      const strake_allocator *allocator,
                                                      strake_policy **policy);

/* Waits for queued work, and gives back what the policy's scratch and its pool hold idle. INVALID
 * in a capture. */
STRAKE_API strake_status strake_policy_trim(strake_policy *policy);

/* Waits for queued work. Graphs captured from the policy are valid until then. NULL is fine. */
STRAKE_API void strake_policy_close(strake_policy *policy);

/* "seq", "cpu", "cuda", ...; NULL for a NULL policy. */
STRAKE_API const char *strake_policy_backend(const strake_policy *policy);

/* The ordinal of the policy's GPU, and the CUstream that it queues on. UNSUPPORTED on the host. */
STRAKE_API strake_status strake_policy_stream(strake_policy *policy, int *device, void **stream);

/* Algorithms may return before their work is done. This waits for it. */
STRAKE_API strake_status strake_sync(strake_policy *policy);

/* Memory that the policy can reach, and the host perhaps cannot, aligned to 256 bytes. Algorithms
 * accept any such memory, whoever allocated it. Zero bytes give NULL. */
STRAKE_API strake_status strake_alloc(strake_policy *policy, size_t bytes, void **memory);

/* Takes effect after queued work. NULL is fine. */
STRAKE_API strake_status strake_free(strake_policy *policy, void *memory);

/* Like those two, but from the policy's pool or allocator, and with no wait. The memory is usable
 * by work queued later on this policy, and is freed after the work queued so far on the policy that
 * frees it. INVALID in a capture. Neither pair frees the other's memory. */
STRAKE_API strake_status strake_alloc_async(strake_policy *policy, size_t bytes, void **memory);
STRAKE_API strake_status strake_free_async(strake_policy *policy, void *memory);

/* Copies to, from or within that memory, after earlier work; returns when the copy is done.
 * The two ranges may not overlap. */
STRAKE_API strake_status strake_copy(strake_policy *policy, void *to, const void *from,
                                     size_t bytes);

#ifdef __cplusplus
}
#endif
#endif
