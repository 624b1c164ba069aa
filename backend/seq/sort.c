/* Gives each key an unsigned rank, merge-sorts the ranks, and then moves the items. */
#include <string.h>

#include "backend/host/counts.h"
#include "backend/seq/seq.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/types.h"

typedef struct entry {
  uint64_t rank;
  size_t index;
} entry;

static uint64_t bits_of(const void *key, size_t size) {
  static const strake_type unsigned_types[] = {
      [1] = STRAKE_U8, [2] = STRAKE_U16, [4] = STRAKE_U32, [8] = STRAKE_U64};
  uint64_t bits;
  strake_scalar_convert(STRAKE_U64, &bits, unsigned_types[size], key);
  return bits;
}

static uint64_t ascending_rank(const strake_sort_job *job, size_t i) {
  const size_t size = strake_type_size(job->key_type);
  const uint64_t bits = bits_of((const char *)job->keys + i * size, size);
  const uint64_t sign = (uint64_t)1 << (8 * size - 1), magnitude = bits & (sign - 1);
  if (!strake_type_is_integer(job->key_type)) {
    if (job->nans_greatest && magnitude > strake_infinity_bits(job->key_type)) return UINT64_MAX;
    return bits & sign ? sign - magnitude : sign + magnitude;
  }
  if (job->bits) return bits >> job->low_bit & UINT64_MAX >> (64 - job->bits);
  return job->key_type <= STRAKE_I64 ? bits ^ sign : bits;
}

static void merge_sort(entry *entries, size_t n, entry *spare) {
  if (n < 2) return;
  const size_t half = n / 2;
  merge_sort(entries, half, spare);
  merge_sort(entries + half, n - half, spare);
  memcpy(spare, entries, half * sizeof *entries);
  for (size_t left = 0, right = half, to = 0; left < half; to++) {
    /* A tie goes to the earlier item. */
    const bool right_first = right < n && entries[right].rank < spare[left].rank;
    entries[to] = right_first ? entries[right++] : spare[left++];
  }
}

/* Goes through `spare`, since `to` may be `from`. */
static void permute(void *to, const char *from, size_t size, const entry *order, size_t n,
                    char *spare) {
  for (size_t i = 0; i < n; i++) memcpy(spare + i * size, from + order[i].index * size, size);
  memcpy(to, spare, n * size);
}

static void store_indices(const strake_sort_job *job, const entry *order) {
  for (size_t i = 0; i < job->n; i++) {
    const uint64_t index = order[i].index;
    strake_scalar_convert(job->value_size == 4 ? STRAKE_U32 : STRAKE_U64,
                          (char *)job->sorted_values + i * job->value_size, STRAKE_U64, &index);
  }
}

static void sort(const strake_sort_job *job, entry *order, void *spare) {
  for (size_t i = 0; i < job->n; i++) {
    const uint64_t rank = ascending_rank(job, i);
    order[i] = (entry){job->descending ? ~rank : rank, i};
  }
  merge_sort(order, job->n, spare);
  if (job->sorted_keys)
    permute(job->sorted_keys, job->keys, strake_type_size(job->key_type), order, job->n, spare);
  if (job->values_are_indices)
    store_indices(job, order);
  else if (job->value_size)
    permute(job->sorted_values, job->values, job->value_size, order, job->n, spare);
}

strake_status strake_seq_sort(strake_policy *policy, const strake_sort_job *given) {
  strake_sort_job limited = *given;
  const strake_sort_job *job = &limited;
  limited.n = strake_host_limited(policy, given->n, given->limit);
  if (job->n == 0) return STRAKE_OK;
  size_t bytes;
  if (__builtin_mul_overflow(job->n, sizeof(entry) + strake_max(job->value_size, sizeof(entry)),
                             &bytes))
    return STRAKE_OUT_OF_MEMORY();
  void *order;
  STRAKE_TRY(strake_host_borrow(policy, bytes, &order));
  if (!strake_seq_is_warm_up(policy)) sort(job, order, (entry *)order + job->n);
  strake_host_give_back(policy, order, bytes);
  return STRAKE_OK;
}
