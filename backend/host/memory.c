#include "backend/host/memory.h"

#include <stdlib.h>
#include <string.h>

#include "policy/error.h"

enum { ALIGNMENT = 256 };

strake_status strake_host_alloc(strake_policy *policy, size_t bytes, void **memory) {
  (void)policy;
  if (posix_memalign(memory, ALIGNMENT, bytes) == 0) return STRAKE_OK;
  return STRAKE_FAIL(STRAKE_ERROR_MEMORY, "bytes: cannot allocate %zu bytes of host memory", bytes);
}

strake_status strake_host_free(strake_policy *policy, void *memory) {
  (void)policy;
  free(memory);
  return STRAKE_OK;
}

strake_status strake_host_copy(strake_policy *policy, void *to, const void *from, size_t bytes) {
  (void)policy;
  memcpy(to, from, bytes);
  return STRAKE_OK;
}
