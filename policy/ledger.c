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

/* An arena's first block has the arena's address, so an address has a list, the newest first. */
typedef struct record {
  strake_allocation allocation;
  struct record *older;
} record;

static int compare_addresses(const void *a, const void *b) {
  const uintptr_t left = (uintptr_t)((const record *)a)->allocation.memory;
  const uintptr_t right = (uintptr_t)((const record *)b)->allocation.memory;
  return (left > right) - (left < right);
}

/* Where the tree holds the newest entry, or NULL. */
static record **find(void *memory) {
  return tfind(&(record){.allocation.memory = memory}, &entries, compare_addresses);
}

static record *made_by(record *list, const strake_allocator *allocator) {
  while (list && (list->allocation.allocator.allocate != allocator->allocate ||
                  list->allocation.allocator.context != allocator->context))
    list = list->older;
  return list;
}

/* Erases the entries that are newer than `kept`, or all if that is NULL. */
static void erase_above(record **place, record *kept) {
  record *each = *place;
  if (kept)
    *place = kept;
  else
    tdelete(each, &entries, compare_addresses);
  for (record *older; each != kept; each = older) {
    older = each->older;
    free(each);
  }
}

/* If the same allocator gives an address again, or the backend does, what was there has gone. */
static void erase_stale(const strake_allocation *allocation) {
  record **place = find(allocation->memory);
  if (!place) return;
  const record *same = made_by(*place, &allocation->allocator);
  if (!allocation->allocator.allocate)
    erase_above(place, NULL);
  else if (same)
    erase_above(place, same->older);
}

strake_status strake_ledger_add(const strake_allocation *allocation) {
  record *created = malloc(sizeof *created);
  if (!created) return STRAKE_OUT_OF_MEMORY();
  *created = (record){*allocation, NULL};
  open_ledger();
  erase_stale(allocation);
  record **place = tsearch(created, &entries, compare_addresses);
  if (place && *place != created) {
    created->older = *place;
    *place = created;
  }
  drop_lock();
  if (place) return STRAKE_OK;
  free(created);
  return STRAKE_OUT_OF_MEMORY();
}

strake_status strake_ledger_take(void *memory, bool is_on_host, const strake_allocator *allocator,
                                 strake_allocation *allocation) {
  open_ledger();
  record **place = find(memory);
  record *found = place ? made_by(*place, allocator) : NULL;
  if (place && !found) found = *place;
  const bool is_found = found && found->allocation.is_on_host == is_on_host;
  if (is_found) {
    *allocation = found->allocation;
    erase_above(place, found->older);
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
  erase_stale(&(strake_allocation){.memory = memory});
  drop_lock();
}
