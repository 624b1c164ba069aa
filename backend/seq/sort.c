/* Merge-sorts the numbers of each segment's items, by an unsigned rank of each key or by the user's
 * `less`, and then moves the items. */
#include <string.h>

#include "backend/host/kernel.h"
#include "backend/host/sort_segments.h"
#include "backend/seq/seq.h"
#include "embedded.h"
#include "policy/error.h"

typedef struct entry {
  uint64_t rank;
  size_t index;
} entry;

typedef int less_function(const void *a, const void *b, const strake_view *context);

/* The views' types give no sizes, since a plain sort's values have none. */
typedef struct sorter {
  strake_segmented_sort_job job;
  size_t key_size, value_size;
  less_function *less;
} sorter;

static uint64_t bits_of(const void *key, size_t size) {
  static const strake_type unsigned_types[] = {
      [1] = STRAKE_U8, [2] = STRAKE_U16, [4] = STRAKE_U32, [8] = STRAKE_U64};
  uint64_t bits;
  strake_scalar_convert(STRAKE_U64, &bits, unsigned_types[size], key);
  return bits;
}

static uint64_t ascending_rank(const strake_segmented_sort_job *job, size_t i) {
  const strake_type type = job->order.key_type;
  const size_t size = strake_type_size(type);
  const uint64_t bits = bits_of(strake_view_item(job->keys, i), size);
  const uint64_t sign = (uint64_t)1 << (8 * size - 1), magnitude = bits & (sign - 1);
  if (!strake_type_is_integer(type)) {
    if (job->order.nans_greatest && magnitude > strake_infinity_bits(type)) return UINT64_MAX;
    return bits & sign ? sign - magnitude : sign + magnitude;
  }
  if (job->bits) return bits >> job->low_bit & UINT64_MAX >> (64 - job->bits);
  return type <= STRAKE_I64 ? bits ^ sign : bits;
}

static bool comes_before(const sorter *self, entry a, entry b) {
  const strake_view keys = self->job.keys;
  if (!self->less) return a.rank < b.rank;
  return self->less(strake_view_item(keys, a.index), strake_view_item(keys, b.index),
                    self->job.order.context);
}

static void merge_sort(const sorter *self, entry *entries, size_t n, entry *spare) {
  if (n < 2) return;
  const size_t half = n / 2;
  merge_sort(self, entries, half, spare);
  merge_sort(self, entries + half, n - half, spare);
  memcpy(spare, entries, half * sizeof *entries);
  for (size_t left = 0, right = half, to = 0; left < half; to++) {
    /* A tie goes to the earlier item. */
    const bool right_first = right < n && comes_before(self, entries[right], spare[left]);
    entries[to] = right_first ? entries[right++] : spare[left++];
  }
}

/* Goes through `spare`, since an output may be an input. */
static void move_items(const sorter *self, size_t first, size_t count, const entry *order,
                       char *spare) {
  const strake_segmented_sort_job *job = &self->job;
  const size_t key_size = self->key_size, value_size = self->value_size;
  char *item = spare;
  for (size_t i = 0; i < count; i++, item += key_size + value_size) {
    const size_t index = order[i].index;
    /* Little-endian, and the output's type holds it. */
    const uint64_t number = job->values.kind == STRAKE_VIEW_POSITION ? index - first : index;
    memcpy(item, strake_view_item(job->keys, index), key_size);
    memcpy(item + key_size,
           job->values.data ? strake_view_item(job->values, index) : (const char *)&number,
           value_size);
  }
  item = spare;
  for (size_t i = first; i < first + count; i++, item += key_size + value_size) {
    if (job->sorted_keys.data) memcpy(strake_view_item(job->sorted_keys, i), item, key_size);
    if (value_size) memcpy(strake_view_item(job->sorted_values, i), item + key_size, value_size);
  }
}

static void sort_segment(const sorter *self, size_t first, size_t count, entry *order) {
  for (size_t i = 0; i < count; i++) {
    const uint64_t rank = self->less ? 0 : ascending_rank(&self->job, first + i);
    order[i] = (entry){self->job.order.descending ? ~rank : rank, first + i};
  }
  merge_sort(self, order, count, order + count);
  move_items(self, first, count, order, (char *)(order + count));
}

/* A warm-up reads no offsets, and gets ready for any. */
static size_t longest_segment(const strake_policy *policy, const strake_segmented_sort_job *job) {
  if (job->row_length) return job->row_length;
  if (strake_seq_is_warm_up(policy)) return job->n;
  size_t longest = 1;
  for (size_t segment = 0; segment < job->segments; segment++)
    longest =
        strake_max(longest, strake_sort_start(job, segment + 1) - strake_sort_start(job, segment));
  return longest;
}

static strake_status sort(strake_policy *policy, const sorter *self) {
  const strake_segmented_sort_job *job = &self->job;
  if (job->n == 0) return STRAKE_OK;
  const size_t item = sizeof(entry) + strake_max(self->key_size + self->value_size, sizeof(entry));
  size_t bytes;
  if (__builtin_mul_overflow(longest_segment(policy, job), item, &bytes))
    return STRAKE_OUT_OF_MEMORY();
  void *order;
  STRAKE_TRY(strake_host_borrow(policy, bytes, &order));
  for (size_t segment = 0; segment < job->segments && !strake_seq_is_warm_up(policy); segment++) {
    const size_t first = strake_sort_start(job, segment);
    sort_segment(self, first, strake_sort_start(job, segment + 1) - first, order);
  }
  strake_host_give_back(policy, order, bytes);
  return STRAKE_OK;
}

static strake_view column_of(const void *data, size_t size) {
  return (strake_view){.data = (void *)data, .stride = (int64_t)size};
}

strake_status strake_seq_sort(strake_policy *policy, const strake_sort_job *job) {
  const size_t n = strake_host_limited(policy, job->n, job->limit);
  const size_t key_size = strake_type_size(job->key_type);
  const sorter self = {{.n = n,
                        .order = {job->key_type, job->descending, job->nans_greatest, .less = NULL},
                        .low_bit = job->low_bit,
                        .bits = job->bits,
                        .keys = column_of(job->keys, key_size),
                        .sorted_keys = column_of(job->sorted_keys, key_size),
                        .values = column_of(job->values, job->value_size),
                        .sorted_values = column_of(job->sorted_values, job->value_size),
                        .row_length = n,
                        .segments = 1},
                       key_size,
                       job->value_size,
                       NULL};
  return sort(policy, &self);
}

static strake_status load_less(const strake_policy *policy, const strake_order *order,
                               less_function **less) {
  static const char *const files[] = {strake_text_host_items, strake_text_seq_sort, NULL};
  static const strake_kernel_text text = {.name = "seq sort", .files = files};
  strake_kernel_request request = {.key = {.text = &text}};
  strake_bind_order(order, &request.binding);
  const void *kernel;
  STRAKE_TRY(strake_host_kernel(policy, &request, &kernel));
  *less = *(less_function *const *)kernel;
  return STRAKE_OK;
}

strake_status strake_seq_segmented_sort(strake_policy *policy,
                                        const strake_segmented_sort_job *job) {
  sorter self = {strake_limited_sort(policy, job), strake_type_size(job->keys.type),
                 strake_type_size(job->sorted_values.type), NULL};
  if (job->order.less) STRAKE_TRY(load_less(policy, &job->order, &self.less));
  if (!strake_seq_is_warm_up(policy)) STRAKE_TRY(strake_check_sort_offsets(job));
  return sort(policy, &self);
}
