/* Entries are only ever added, by compare-and-swap. So a slow compile blocks no other thread, and
 * a fork can catch no lock held. Threads that race for one kernel may each compile it. */
#include <stdatomic.h>
#include <stdlib.h>

#include "backend/jit/hash.h"
#include "backend/jit/jit.h"
#include "policy/error.h"

enum { BUCKETS = 1024 };

typedef struct entry {
  struct entry *next;
  strake_kernel_request request; /* its strings point into `strings` */
  const void *kernel;
  char strings[];
} entry;

static entry *_Atomic buckets[BUCKETS];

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

static uint64_t hash_request(const strake_kernel_request *request) {
  uint64_t hash = strake_hash_word(0, sum_words(&request->key, sizeof request->key));
  hash = strake_hash_word(hash, sum_words(&request->binding.shape, sizeof request->binding.shape));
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

static entry *new_entry(const strake_kernel_request *request) {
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

const void *strake_jit_loaded_kernel(const strake_kernel_request *request) {
  const entry *each = atomic_load(&buckets[hash_request(request) % BUCKETS]);
  while (each && !strake_same_request(&each->request, request)) each = each->next;
  return each ? each->kernel : NULL;
}

strake_status strake_jit_load(const strake_kernel_request *request, strake_blob image,
                              const void **kernel) {
  entry *_Atomic *bucket = &buckets[hash_request(request) % BUCKETS];
  entry *created = new_entry(request);
  if (!created) return STRAKE_OUT_OF_MEMORY();
  const strake_status status = request->key.toolchain->load(&request->key, image, kernel);
  if (status != STRAKE_OK) {
    free(created);
    return status;
  }
  created->kernel = *kernel;
  created->next = atomic_load(bucket);
  while (!atomic_compare_exchange_weak(bucket, &created->next, created)) continue;
  return STRAKE_OK;
}

strake_status strake_jit_kernel(const strake_kernel_request *request, const void **kernel) {
  *kernel = strake_jit_loaded_kernel(request);
  if (*kernel) return STRAKE_OK;
  strake_blob image;
  STRAKE_TRY(strake_jit_image(request, &image));
  const strake_status status = strake_jit_load(request, image, kernel);
  free(image.data);
  return status;
}
