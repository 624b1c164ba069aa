/* The memory of a backend whose memory is the host's. */
#ifndef STRAKE_HOST_MEMORY_H
#define STRAKE_HOST_MEMORY_H

#include <strake/backend.h>

/* A policy's scratch: from the caller's allocator, or from the heap, where a few blocks may be kept
 * between calls so that a warm call does not allocate. */
typedef struct strake_host_scratch strake_host_scratch;

typedef struct strake_host_compiling {
  bool never;
  uint32_t target;
  struct strake_kernel_watcher *watcher; /* only in a warm-up policy */
} strake_host_compiling;

/* Every such policy starts with this. */
typedef struct strake_host_policy {
  strake_policy base;
  strake_allocator allocator;   /* zeros: the heap */
  strake_host_scratch *scratch; /* NULL: nothing is kept. A warm-up policy has the warmed one's */
  bool is_warm_up;              /* calls stop before they read or write */
  strake_host_compiling compiling;
} strake_host_policy;

strake_host_scratch *strake_host_scratch_create(void);
void strake_host_scratch_destroy(strake_host_scratch *scratch); /* NULL is fine */

/* Vtable slots. Calls that overlap each borrow memory of their own. */
strake_status strake_host_alloc(strake_policy *policy, size_t bytes, void **memory);
strake_status strake_host_free(strake_policy *policy, void *memory);
strake_status strake_host_alloc_async(strake_policy *policy, size_t bytes, void **memory);
strake_status strake_host_free_async(strake_policy *policy, void *memory);
strake_status strake_host_borrow(strake_policy *policy, size_t bytes, void **memory);
void strake_host_give_back(strake_policy *policy, void *memory, size_t bytes);
strake_status strake_host_trim(strake_policy *policy);

#define STRAKE_HOST_MEMORY_SLOTS                                                                \
  .alloc = strake_host_alloc, .free = strake_host_free, .alloc_async = strake_host_alloc_async, \
  .free_async = strake_host_free_async, .borrow = strake_host_borrow,                           \
  .give_back = strake_host_give_back, .trim = strake_host_trim

#endif
