#include "scratch.h"

#include <stdio.h>
#include <stdlib.h>

#include "traits.h"
#include "try.h"

/* Temporaries stay with the policy, so a warm call neither allocates nor faults pages in. */
static bool lends(const strake_policy *policy) {
  return HAS_SLOT(policy, borrow) && HAS_SLOT(policy, give_back);
}

static strake_status take(strake_scratch *scratch, size_t n, size_t size, bool is_on_heap,
                          void *pointer) {
  strake_policy *policy = scratch->policy;
  void *memory = NULL;
  if (n && size) {
    if (n > PTRDIFF_MAX / 2 / size || scratch->count == STRAKE_MAX_SCRATCH_BLOCKS)
      return FAIL(STRAKE_ERROR_MEMORY, "n: no room for a temporary array of %zu items", n);
    const size_t bytes = strake_round_up(n * size, STRAKE_MAX_TYPE_ALIGN);
    if (!is_on_heap)
      TRY(lends(policy) ? policy->backend->borrow(policy, bytes, &memory)
                        : strake_alloc_async(policy, bytes, &memory));
    else if (!(memory = aligned_alloc(STRAKE_MAX_TYPE_ALIGN, bytes)))
      return OUT_OF_HOST_MEMORY();
    scratch->blocks[scratch->count].memory = memory;
    scratch->blocks[scratch->count].bytes = bytes;
    scratch->blocks[scratch->count++].is_on_heap = is_on_heap;
  }
  memcpy(pointer, &memory, sizeof memory);
  return STRAKE_OK;
}

strake_status strake_scratch_take(strake_scratch *scratch, size_t n, size_t size, void *pointer) {
  return take(scratch, n, size, false, pointer);
}

strake_status strake_scratch_take_host(strake_scratch *scratch, size_t n, size_t size,
                                       void *pointer) {
  return take(scratch, n, size, true, pointer);
}

strake_status strake_scratch_release(strake_scratch *scratch, strake_status status) {
  strake_policy *policy = scratch->policy;
  char message[MESSAGE_CAPACITY];
  if (status != STRAKE_OK) snprintf(message, sizeof message, "%s", strake_last_error());
  while (scratch->count) {
    void *memory = scratch->blocks[--scratch->count].memory;
    if (scratch->blocks[scratch->count].is_on_heap)
      free(memory);
    else if (lends(policy))
      policy->backend->give_back(policy, memory, scratch->blocks[scratch->count].bytes);
    else
      strake_free_async(policy, memory);
  }
  return status == STRAKE_OK ? status : strake_set_error(status, message);
}
