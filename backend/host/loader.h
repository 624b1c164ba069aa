/* Loads host kernels, which are shared objects. */
#ifndef STRAKE_HOST_LOADER_H
#define STRAKE_HOST_LOADER_H

#include "backend/jit/jit.h"

/* Each takes up to four of the 65530 mappings that Linux allows a process. */
enum { STRAKE_MAX_HOST_KERNELS = 14000 };

/* False for one that was cut short, whose loading would raise SIGBUS. */
bool strake_is_whole_shared_object(strake_blob image);

/* For a toolchain. */
strake_status strake_load_host_kernel(const strake_kernel_key *key, strake_blob image,
                                      const void **kernel);

#endif
