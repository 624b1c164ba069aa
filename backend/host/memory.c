#include "backend/host/memory.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "policy/allocator.h"
#include "policy/ledger.h"

enum { HUGE_PAGE = 2 << 20, KEPT_BLOCKS = 8 };

typedef struct block {
  size_t capacity;
  alignas(STRAKE_MEMORY_ALIGN) char memory[];
} block;

/* A stack that grows downwards, so that a call that repeats finds each of its blocks again. It has
 * no lock for a fork to catch. */
struct strake_host_scratch {
  block *_Atomic kept[KEPT_BLOCKS];
};

static void free_kept(strake_host_scratch *scratch) {
  for (size_t i = 0; scratch && i < KEPT_BLOCKS; i++)
    free(atomic_exchange(&scratch->kept[i], NULL));
}

strake_host_scratch *strake_host_scratch_create(void) {
  return calloc(1, sizeof(strake_host_scratch));
}

void strake_host_scratch_destroy(strake_host_scratch *scratch) {
  free_kept(scratch);
  free(scratch);
}

static strake_host_policy *host_of(strake_policy *policy) { return (strake_host_policy *)policy; }

strake_status strake_host_trim(strake_policy *policy) {
  free_kept(host_of(policy)->scratch);
  return STRAKE_OK;
}

static strake_status from_heap(strake_policy *policy, size_t align, size_t bytes, void **memory) {
  if (posix_memalign(memory, align, bytes) == 0) return STRAKE_OK;
  strake_host_trim(policy);
  if (posix_memalign(memory, align, bytes) == 0) return STRAKE_OK;
  return STRAKE_FAIL(STRAKE_ERROR_MEMORY, "bytes: cannot allocate %zu bytes of host memory", bytes);
}

strake_status strake_host_alloc(strake_policy *policy, size_t bytes, void **memory) {
  return from_heap(policy, STRAKE_MEMORY_ALIGN, bytes, memory);
}

strake_status strake_host_free(strake_policy *policy, void *memory) {
  (void)policy;
  free(memory);
  return STRAKE_OK;
}

static void release(const strake_allocation *allocation) {
  if (allocation->allocator.release)
    strake_allocator_release(&allocation->allocator, allocation->memory, allocation->bytes, NULL);
  else
    free(allocation->memory);
}

/* The heap is the host's pool. */
strake_status strake_host_alloc_async(strake_policy *policy, size_t bytes, void **memory) {
  strake_allocation made = {
      .bytes = bytes, .allocator = host_of(policy)->allocator, .is_on_host = true};
  STRAKE_TRY(made.allocator.allocate
                 ? strake_allocator_allocate(&made.allocator, bytes, NULL, &made.memory)
                 : strake_host_alloc(policy, bytes, &made.memory));
  const strake_status status = strake_ledger_add(&made);
  if (status == STRAKE_OK)
    *memory = made.memory;
  else
    release(&made);
  return status;
}

strake_status strake_host_free_async(strake_policy *policy, void *memory) {
  strake_allocation allocation;
  STRAKE_TRY(strake_ledger_take(memory, true, &host_of(policy)->allocator, &allocation));
  release(&allocation);
  return STRAKE_OK;
}

static block *pop(strake_host_scratch *scratch) {
  block *top = NULL;
  for (size_t i = 0; scratch && !top && i < KEPT_BLOCKS; i++)
    if (atomic_load_explicit(&scratch->kept[i], memory_order_relaxed))
      top = atomic_exchange(&scratch->kept[i], NULL);
  return top;
}

static bool push(strake_host_scratch *scratch, block *spare) {
  for (size_t i = KEPT_BLOCKS; scratch && i-- > 0;) {
    block *none = NULL;
    if (atomic_compare_exchange_strong(&scratch->kept[i], &none, spare)) return true;
  }
  return false;
}

strake_status strake_host_borrow(strake_policy *policy, size_t bytes, void **memory) {
  const strake_host_policy *host = host_of(policy);
  if (bytes > PTRDIFF_MAX) return STRAKE_OUT_OF_MEMORY();
  if (host->allocator.allocate)
    return strake_allocator_allocate(&host->allocator, bytes, NULL, memory);
  block *spare = pop(host->scratch);
  if (!spare || spare->capacity < bytes) {
    free(spare);
    const bool is_large = bytes >= 4 * (size_t)HUGE_PAGE;
    void *created;
    if (from_heap(policy, is_large ? HUGE_PAGE : alignof(block), sizeof(block) + bytes, &created))
      return STRAKE_OUT_OF_MEMORY();
    /* A sort writes to hundreds of places at once, and with small pages each would miss the TLB. */
    if (is_large) madvise(created, bytes, MADV_HUGEPAGE);
    spare = created;
    spare->capacity = bytes;
  }
  *memory = spare->memory;
  return STRAKE_OK;
}

void strake_host_give_back(strake_policy *policy, void *memory, size_t bytes) {
  const strake_host_policy *host = host_of(policy);
  if (host->allocator.release) {
    strake_allocator_release(&host->allocator, memory, bytes, NULL);
    return;
  }
  block *spare = (block *)((char *)memory - offsetof(block, memory));
  if (!push(host->scratch, spare)) free(spare);
}
