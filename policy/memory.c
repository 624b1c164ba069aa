#include "policy/ledger.h"
#include "policy/vtable.h"

static strake_status check_request(size_t bytes, void **memory) {
  if (!memory) return STRAKE_INVALID("memory is NULL");
  *memory = NULL;
  if (bytes <= PTRDIFF_MAX) return STRAKE_OK;
  return STRAKE_FAIL(STRAKE_ERROR_MEMORY, "bytes: cannot allocate %zu bytes", bytes);
}

strake_status strake_alloc(strake_policy *policy, size_t bytes, void **memory) {
  STRAKE_TRY(check_request(bytes, memory));
  STRAKE_REQUIRE_SLOT(policy, alloc);
  if (bytes == 0) return STRAKE_OK;
  STRAKE_TRY(policy->backend->alloc(policy, bytes, memory));
  strake_ledger_forget(*memory); /* an arena that once lay here may have gone with no free */
  return STRAKE_OK;
}

strake_status strake_free(strake_policy *policy, void *memory) {
  STRAKE_REQUIRE_SLOT(policy, free);
  if (!memory) return STRAKE_OK;
  if (strake_ledger_has(memory))
    return STRAKE_INVALID("memory: %p is from strake_alloc_async; use strake_free_async", memory);
  return policy->backend->free(policy, memory);
}

static bool has_pool(const strake_policy *policy) {
  return policy && STRAKE_HAS_SLOT(policy->backend, alloc_async) &&
         STRAKE_HAS_SLOT(policy->backend, free_async);
}

strake_status strake_alloc_async(strake_policy *policy, size_t bytes, void **memory) {
  if (!has_pool(policy)) return strake_alloc(policy, bytes, memory);
  STRAKE_TRY(check_request(bytes, memory));
  return bytes ? policy->backend->alloc_async(policy, bytes, memory) : STRAKE_OK;
}

strake_status strake_free_async(strake_policy *policy, void *memory) {
  if (!has_pool(policy)) return strake_free(policy, memory);
  return memory ? policy->backend->free_async(policy, memory) : STRAKE_OK;
}

strake_status strake_policy_trim(strake_policy *policy) {
  if (policy && STRAKE_HAS_SLOT(policy->backend, trim)) return policy->backend->trim(policy);
  return strake_sync(policy);
}

strake_status strake_copy(strake_policy *policy, void *to, const void *from, size_t bytes) {
  STRAKE_REQUIRE_SLOT(policy, copy);
  if (bytes == 0) return STRAKE_OK;
  if (!to || !from) return STRAKE_INVALID("%s is NULL", to ? "from" : "to");
  const uintptr_t low = (uintptr_t)to < (uintptr_t)from ? (uintptr_t)to : (uintptr_t)from;
  const uintptr_t high = (uintptr_t)to < (uintptr_t)from ? (uintptr_t)from : (uintptr_t)to;
  if (bytes > PTRDIFF_MAX || bytes > UINTPTR_MAX - high)
    return STRAKE_INVALID("bytes: %zu overflows the address space", bytes);
  if (high - low < bytes) return STRAKE_INVALID("to and from overlap");
  return policy->backend->copy(policy, to, from, bytes);
}
