#include "policy/ledger.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

#include "policy/error.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *entries;

static void take_lock(void) { pthread_mutex_lock(&lock); }
static void drop_lock(void) { pthread_mutex_unlock(&lock); }

/* Host policies work in a forked child, so no other thread may hold the lock at the fork. */
static void guard_forks(void) { pthread_atfork(take_lock, drop_lock, drop_lock); }

static void open_ledger(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, guard_forks);
  take_lock();
}

static int compare_addresses(const void *a, const void *b) {
  const uintptr_t left = (uintptr_t)((const strake_allocation *)a)->memory;
  const uintptr_t right = (uintptr_t)((const strake_allocation *)b)->memory;
  return (left > right) - (left < right);
}

static strake_allocation *find(void *memory) {
  strake_allocation **node =
      tfind(&(strake_allocation){.memory = memory}, &entries, compare_addresses);
  return node ? *node : NULL;
}

static void erase(strake_allocation *entry) {
  if (entry) tdelete(entry, &entries, compare_addresses);
  free(entry);
}

strake_status strake_ledger_add(const strake_allocation *allocation) {
  strake_allocation *entry = malloc(sizeof *entry);
  if (!entry) return STRAKE_OUT_OF_MEMORY();
  *entry = *allocation;
  open_ledger();
  erase(find(entry->memory));
  const bool is_added = tsearch(entry, &entries, compare_addresses) != NULL;
  drop_lock();
  if (is_added) return STRAKE_OK;
  free(entry);
  return STRAKE_OUT_OF_MEMORY();
}

strake_status strake_ledger_take(void *memory, bool is_on_host, strake_allocation *allocation) {
  open_ledger();
  strake_allocation *entry = find(memory);
  const bool is_found = entry && entry->is_on_host == is_on_host;
  if (is_found) {
    *allocation = *entry;
    erase(entry);
  }
  drop_lock();
  if (is_found) return STRAKE_OK;
  return STRAKE_INVALID("memory: %p is not live memory from strake_alloc_async on a %s policy",
                        memory, is_on_host ? "host" : "cuda");
}

bool strake_ledger_has(void *memory) {
  open_ledger();
  const bool is_found = find(memory) != NULL;
  drop_lock();
  return is_found;
}

void strake_ledger_forget(void *memory) {
  open_ledger();
  erase(find(memory));
  drop_lock();
}
