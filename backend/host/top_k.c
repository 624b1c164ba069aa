#include "backend/host/top_k.h"

#include "backend/host/scalar.h"
#include "policy/arithmetic.h"

static size_t segment_start(const strake_top_k_job *job, size_t segment) {
  if (!job->offsets.kind) return segment == job->segments ? job->n : segment * job->row_length;
  uint64_t offset;
  strake_scalar_read(STRAKE_U64, &offset, job->offsets, segment);
  return strake_min(offset - (uint64_t)job->offset_base, job->n);
}

strake_span strake_top_k_span(const strake_top_k_job *job, size_t segment) {
  const size_t first = segment_start(job, segment);
  return (strake_span){first, strake_max(segment_start(job, segment + 1), first) - first};
}

static inline void copy_item(char *to, const void *from, size_t size) {
  switch (size) {
    case 4: memcpy(to, from, 4); break;
    case 8: memcpy(to, from, 8); break;
    default: memcpy(to, from, size);
  }
}

typedef struct item_sizes {
  size_t key, value; /* 0: not stored */
} item_sizes;

static item_sizes sizes_of(const strake_top_k_job *job) {
  return (item_sizes){strake_type_size(job->top_keys.type), strake_type_size(job->top_values.type)};
}

static inline void store(const strake_top_k_job *job, item_sizes sizes, size_t to, size_t first,
                         uint64_t position) {
  const uint64_t index = first + position;
  if (sizes.key)
    copy_item(strake_view_item(job->top_keys, to), strake_view_item(job->keys, index), sizes.key);
  if (!sizes.value) return;
  const void *value = job->values.kind == STRAKE_VIEW_INDEX ? (const void *)&index
                      : job->values.kind == STRAKE_VIEW_POSITION
                          ? (const void *)&position
                          : strake_view_item(job->values, index);
  copy_item(strake_view_item(job->top_values, to), value, sizes.value);
}

void strake_store_best(const strake_top_k_job *job, size_t segment, strake_span span,
                       strake_best_items *best) {
  const item_sizes sizes = sizes_of(job);
  strake_best_sort(best, job->unsorted);
  for (size_t j = 0; j < best->count; j++)
    store(job, sizes, segment * job->pitch + j, span.first, best->items[j].position);
}

void strake_store_chosen(const strake_top_k_job *job, size_t first, size_t count) {
  const item_sizes sizes = sizes_of(job);
  for (size_t segment = first / job->k; segment * job->k < first + count; segment++) {
    const strake_span span = strake_top_k_span(job, segment);
    const size_t row = segment * job->k, from = job->chosen_are_in_rows ? row : span.first;
    const size_t end = strake_min(strake_min(job->k, span.length), first + count - row);
    for (size_t j = strake_max(first, row) - row; j < end; j++) {
      const uint64_t position = job->chosen.type == STRAKE_U32
                                    ? ((const uint32_t *)job->chosen.data)[from + j]
                                    : ((const uint64_t *)job->chosen.data)[from + j];
      store(job, sizes, segment * job->pitch + j, span.first,
            strake_min(position, span.length - 1));
    }
  }
}
