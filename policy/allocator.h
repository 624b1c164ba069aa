/* Calls to a caller's allocator. */
#ifndef STRAKE_POLICY_ALLOCATOR_H
#define STRAKE_POLICY_ALLOCATOR_H

#include "policy/error.h"

enum { STRAKE_MEMORY_ALIGN = 256 };

static inline void strake_allocator_release(const strake_allocator *allocator, void *memory,
                                            size_t bytes, void *stream) {
  allocator->release(allocator->context, memory, bytes, stream);
}

static inline strake_status strake_allocator_allocate(const strake_allocator *allocator,
                                                      size_t bytes, void *stream, void **memory) {
  void *given = allocator->allocate(allocator->context, bytes, stream);
  if (!given) return STRAKE_FAIL(STRAKE_ERROR_MEMORY, "allocator: no room for %zu bytes", bytes);
  if ((uintptr_t)given % STRAKE_MEMORY_ALIGN != 0) {
    strake_allocator_release(allocator, given, bytes, stream);
    return STRAKE_INVALID("allocator: the address %p is not aligned to %d bytes", given,
                          STRAKE_MEMORY_ALIGN);
  }
  *memory = given;
  return STRAKE_OK;
}

#endif
