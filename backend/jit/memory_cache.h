/* The kernels that this process has loaded. It takes no lock. */
#ifndef STRAKE_JIT_MEMORY_CACHE_H
#define STRAKE_JIT_MEMORY_CACHE_H

#include "backend/jit/jit.h"

/* What a request's kernel depends on, beside the request. */
typedef struct strake_vintage {
  uint64_t generation; /* read before the files were */
  strake_digest files;
} strake_vintage;

/* New after any change to the headers or the bundles. */
uint64_t strake_jit_generation(void);

/* Stands for a kernel that compile=never did not find, until the next generation. */
extern const char strake_missing_kernel[];

/* NULL also if the source's headers may have changed. Its time does not depend on them. */
const void *strake_recall_kernel(const strake_kernel_request *request);

/* The kernel from the same files, if there is one. The function above then finds it again. */
const void *strake_renew_kernel(const strake_kernel_request *request, strake_vintage vintage);

/* Room to remember a kernel, taken before it is loaded for good. From malloc, or NULL. */
typedef struct strake_kernel_entry strake_kernel_entry;
strake_kernel_entry *strake_new_entry(const strake_kernel_request *request);

/* Keeps the entry. */
void strake_remember_kernel(strake_kernel_entry *created, strake_vintage vintage,
                            const void *kernel);

#endif
