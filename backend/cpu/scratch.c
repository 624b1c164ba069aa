#include "backend/cpu/scratch.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <strake/view.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

typedef struct block {
  size_t capacity;
  alignas(STRAKE_MAX_TYPE_ALIGN) char memory[];
} block;

struct strake_cpu_scratch {
  block *_Atomic spare;
};

strake_cpu_scratch *strake_cpu_scratch_create(void) {
  return calloc(1, sizeof(strake_cpu_scratch));
}

void strake_cpu_scratch_destroy(strake_cpu_scratch *scratch) {
  if (scratch) free(atomic_load(&scratch->spare));
  free(scratch);
}

char *strake_cpu_borrow(strake_cpu_scratch *scratch, size_t bytes) {
  block *spare = atomic_exchange(&scratch->spare, NULL);
  if (spare && spare->capacity >= bytes) return spare->memory;
  free(spare);
  const bool is_large = bytes >= 4 * (size_t)HUGE_PAGE;
  void *allocation;
  if (bytes > PTRDIFF_MAX || posix_memalign(&allocation, is_large ? HUGE_PAGE : alignof(block),
                                            sizeof(block) + bytes) != 0)
    return NULL;
  /* A sort writes to hundreds of places at once, and with small pages each would miss the TLB. */
  if (is_large) madvise(allocation, bytes, MADV_HUGEPAGE);
  block *created = allocation;
  created->capacity = bytes;
  return created->memory;
}

void strake_cpu_give_back(strake_cpu_scratch *scratch, void *memory) {
  free(atomic_exchange(&scratch->spare, (block *)((char *)memory - offsetof(block, memory))));
}
