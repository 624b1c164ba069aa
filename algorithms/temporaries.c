#include "algorithms/temporaries.h"

#include "policy/vtable.h"

static bool lends(const strake_policy *policy) {
  return STRAKE_HAS_SLOT(policy->backend, borrow) && STRAKE_HAS_SLOT(policy->backend, give_back);
}

static strake_status allocate_instead(strake_policy *policy, size_t bytes, void **memory) {
  STRAKE_REQUIRE_SLOT(policy, free);
  /* A policy that could not free it, such as one that is being captured, says so here. */
  STRAKE_TRY(strake_sync(policy));
  return strake_alloc_async(policy, bytes, memory);
}

strake_status strake_borrow(strake_temporaries *temporaries, strake_type type, size_t n,
                            strake_view *array) {
  strake_policy *policy = temporaries->policy;
  ptrdiff_t bytes;
  if (__builtin_mul_overflow(n, strake_type_size(type), &bytes) ||
      temporaries->count == STRAKE_MAX_TEMPORARIES)
    return STRAKE_FAIL(STRAKE_ERROR_MEMORY, "n: no room for a temporary array of %zu items", n);
  void *memory;
  STRAKE_TRY(lends(policy) ? policy->backend->borrow(policy, (size_t)bytes, &memory)
                           : allocate_instead(policy, (size_t)bytes, &memory));
  temporaries->borrowed[temporaries->count].memory = memory;
  temporaries->borrowed[temporaries->count++].bytes = (size_t)bytes;
  *array = strake_array(type, memory);
  return STRAKE_OK;
}

strake_status strake_give_back(strake_temporaries *temporaries, strake_status status) {
  strake_policy *policy = temporaries->policy;
  while (temporaries->count) {
    void *memory = temporaries->borrowed[--temporaries->count].memory;
    if (lends(policy)) {
      policy->backend->give_back(policy, memory, temporaries->borrowed[temporaries->count].bytes);
    } else {
      const strake_status freed = strake_free_async(policy, memory);
      if (status == STRAKE_OK) status = freed;
    }
  }
  return status;
}
