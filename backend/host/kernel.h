/* How a host policy gets its kernels. */
#ifndef STRAKE_HOST_KERNEL_H
#define STRAKE_HOST_KERNEL_H

#include "backend/host/memory.h"
#include "backend/jit/jit.h"

/* Sets the request's toolchain and target. The kernel is the address of the object that the text
 * exports as strake_kernel. A policy that has a watcher gets one of zeros. */
strake_status strake_host_kernel(const strake_policy *policy, strake_kernel_request *request,
                                 const void **kernel);

/* The vtable's slot. */
strake_status strake_host_defines(strake_policy *policy, const char *source, const char *name,
                                  bool *defines);

#endif
