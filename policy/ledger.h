/* The process's live memory from strake_alloc_async. A caller's allocator needs the size back, and
 * any policy of the same kind may free it. */
#ifndef STRAKE_POLICY_LEDGER_H
#define STRAKE_POLICY_LEDGER_H

#include <stdbool.h>
#include <strake/policy.h>

typedef struct strake_allocation {
  void *memory;
  size_t bytes;
  strake_allocator allocator; /* zeros: the backend's own */
  bool is_on_host;
} strake_allocation;

/* Replaces that allocator's entry at the address, since a caller may empty its arena without
 * freeing. */
strake_status strake_ledger_add(const strake_allocation *allocation);

/* Removes the entry from the freeing policy's allocator, else the newest. INVALID if there is none
 * in that kind of memory. */
strake_status strake_ledger_take(void *memory, bool is_on_host, const strake_allocator *allocator,
                                 strake_allocation *allocation);

bool strake_ledger_has(void *memory);
void strake_ledger_forget(void *memory);

#endif
