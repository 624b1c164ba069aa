/* The memory slots of a backend whose memory is the host's. */
#ifndef STRAKE_HOST_MEMORY_H
#define STRAKE_HOST_MEMORY_H

#include <strake/backend.h>

strake_status strake_host_alloc(strake_policy *policy, size_t bytes, void **memory);
strake_status strake_host_free(strake_policy *policy, void *memory);
strake_status strake_host_copy(strake_policy *policy, void *to, const void *from, size_t bytes);

#endif
