/* Bundles: kernels compiled ahead of time, for machines that have no compiler. */
#ifndef STRAKE_KERNELS_H
#define STRAKE_KERNELS_H

#include <stddef.h>
#include <strake/policy.h>
#include <strake/status.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { STRAKE_MAX_BUNDLE_BYTES = 1 << 30 };

/* A warm-up policy that needs no device, and whose memory is the host's. For each call made on it,
 * it compiles what any call needs that differs only in its addresses, sizes and values, under the
 * shipped tuning. `targets` is such as "sm_80,sm_90,x86-64-v3"; a host's serves seq and cpu. */
STRAKE_API strake_status strake_policy_compiler(const char *targets, strake_policy **policy);

/* Those kernels as one block, to write, link in or broadcast. The caller frees it with free(). */
STRAKE_API strake_status strake_kernels_save(strake_policy *compiler, void **bundle, size_t *size);

/* Copies them in for this process, ahead of the disk cache. $STRAKE_KERNELS names such files, of
 * any owner and with colons between: a bundle is code. A damaged one, or one from another build of
 * Strake, is INVALID with the cause, here or from strake_policy_open. A policy's option
 * compile=never makes a kernel in no bundle or cache UNAVAILABLE, and opens `cuda` with no NVRTC.
 */
STRAKE_API strake_status strake_kernels_load(const void *bundle, size_t size);

#ifdef __cplusplus
}
#endif
#endif
