/* Entries are only ever added, by compare-and-swap. So a slow compile blocks no other thread, and
 * a fork can catch no lock held. Threads that race for one kernel may each compile it. */
#include "backend/jit/memory_cache.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "backend/jit/loaded_bundles.h"
#include "backend/jit/source/headers.h"

enum { BUCKETS = 1024 };

typedef struct strake_kernel_entry {
  struct strake_kernel_entry *next;
  strake_kernel_request request; /* its strings point into `strings` */
  const void *kernel;
  _Atomic uint64_t generation; /* the last in which it was right, or 0 if it always is */
  strake_digest files;
  char strings[];
} entry;

const char strake_missing_kernel[] = "";

static entry *_Atomic buckets[BUCKETS];

/* Guesses, by the addresses of a request's strings, which spare a warm call the hash of its source.
 */
static entry *_Atomic recent[BUCKETS];

/* Each word has an odd factor of its own, so no product waits for another. */
static uint64_t sum_words(const void *data, size_t size) {
  uint64_t sum = 0, factor = 1, word;
#pragma GCC unroll 32
  for (size_t at = 0; at + sizeof word <= size; at += sizeof word) {
    memcpy(&word, (const char *)data + at, sizeof word);
    sum += word * (factor *= 0x9E3779B97F4A7C15u);
  }
  return sum;
}

static uint64_t hash_but_for_strings(const strake_kernel_request *request) {
  const uint64_t hash = strake_hash_word(0, sum_words(&request->key, sizeof request->key));
  return strake_hash_word(hash, sum_words(&request->binding.shape, sizeof request->binding.shape));
}

static uint64_t request_hash(const strake_kernel_request *request) {
  uint64_t hash = hash_but_for_strings(request);
  for (int role = 0; role < STRAKE_ROLE_COUNT; role++) {
    const char *string = request->binding.strings[role];
    if (string) hash = strake_hash(hash, string, strlen(string));
  }
  return hash;
}

bool strake_same_request(const strake_kernel_request *a, const strake_kernel_request *b) {
  if (memcmp(&a->key, &b->key, sizeof a->key) != 0 ||
      memcmp(&a->binding.shape, &b->binding.shape, sizeof a->binding.shape) != 0)
    return false;
  for (int role = 0; role < STRAKE_ROLE_COUNT; role++) {
    const char *left = a->binding.strings[role], *right = b->binding.strings[role];
    if (left && right ? strcmp(left, right) != 0 : left != right) return false;
  }
  return true;
}

entry *strake_new_entry(const strake_kernel_request *request) {
  const char *const *strings = request->binding.strings;
  size_t size = sizeof(entry);
  for (int role = 0; role < STRAKE_ROLE_COUNT; role++)
    if (strings[role]) size += strlen(strings[role]) + 1;
  entry *created = malloc(size);
  if (!created) return NULL;
  created->request = *request;
  char *space = created->strings;
  for (int role = 0; role < STRAKE_ROLE_COUNT; role++) {
    if (!strings[role]) continue;
    created->request.binding.strings[role] = space;
    space = stpcpy(space, strings[role]) + 1;
  }
  return created;
}

static entry *_Atomic *bucket_of(const strake_kernel_request *request) {
  return &buckets[request_hash(request) % BUCKETS];
}

uint64_t strake_jit_generation(void) {
  return strake_headers_generation() + strake_loaded_bundles();
}

static bool answers(entry *each, const strake_kernel_request *request) {
  const uint64_t generation = atomic_load(&each->generation);
  return (!generation || generation == strake_jit_generation()) &&
         strake_same_request(&each->request, request);
}

const void *strake_recall_kernel(const strake_kernel_request *request) {
  const uint64_t addresses =
      sum_words((const void *)request->binding.strings, sizeof request->binding.strings);
  entry *_Atomic *guess =
      &recent[strake_hash_word(hash_but_for_strings(request), addresses) % BUCKETS];
  entry *each = atomic_load(guess);
  if (each && answers(each, request)) return each->kernel;
  const void *found = NULL;
  for (each = atomic_load(bucket_of(request)); each; each = each->next) {
    if (!answers(each, request)) continue;
    found = each->kernel;
    if (found == strake_missing_kernel) continue;
    atomic_store(guess, each);
    break;
  }
  return found;
}

const void *strake_renew_kernel(const strake_kernel_request *request, strake_vintage vintage) {
  for (entry *each = atomic_load(bucket_of(request)); each; each = each->next) {
    if (each->kernel == strake_missing_kernel ||
        strake_digest_compare(each->files, vintage.files) != 0 ||
        !strake_same_request(&each->request, request))
      continue;
    if (atomic_load(&each->generation)) atomic_store(&each->generation, vintage.generation);
    return each->kernel;
  }
  return NULL;
}

void strake_remember_kernel(entry *created, strake_vintage vintage, const void *kernel) {
  const strake_kernel_request *request = &created->request;
  entry *_Atomic *bucket = bucket_of(request);
  const bool may_change = kernel == strake_missing_kernel ||
                          strake_may_include(request->binding.strings[STRAKE_ROLE_SOURCE]);
  created->kernel = kernel;
  created->files = vintage.files;
  atomic_init(&created->generation, may_change ? vintage.generation : 0);
  created->next = atomic_load(bucket);
  while (!atomic_compare_exchange_weak(bucket, &created->next, created)) continue;
}
