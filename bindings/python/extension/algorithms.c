#include "algorithms.h"

#include <string.h>

/* clang-format off */
#define KIND_OF(x)                                                                          \
  _Generic((x), size_t: WORD, int64_t: WORD, uint32_t: HALF_WORD, bool: FLAG, double: REAL, \
           const char *: TEXT, strake_view: VIEW)
/* clang-format on */
#define MEMBER(name) (((ARGS *)0)->name)
#define ONE(name) \
  { #name, KIND_OF(MEMBER(name)), offsetof(ARGS, name), sizeof MEMBER(name), 0 }
#define MANY(name)                                                           \
  {                                                                          \
#name, KIND_OF(MEMBER(name)[0]), offsetof(ARGS, name),                   \
        sizeof MEMBER(name)[0], sizeof MEMBER(name) / sizeof MEMBER(name)[0] \
  }

#define ALGORITHM(name, ...)                                                       \
  _Static_assert(sizeof(ARGS) <= MAX_ARGS_BYTES, "the arguments must fit a step"); \
  static strake_status run_##name(strake_policy *policy, const void *args) {       \
    return strake_##name(policy, args);                                            \
  }                                                                                \
  static const field name##_fields[] = {__VA_ARGS__, {0}};                         \
  static const algorithm name##_algorithm = {#name, run_##name, sizeof(ARGS), name##_fields};

/* A fill's arguments, in the form that the others have. */
typedef struct fill_args {
  strake_view out, value;
  size_t rank, extents[STRAKE_MAX_RANK], size;
  int64_t strides[STRAKE_MAX_RANK];
} fill_args;

static strake_status strake_fill_array(strake_policy *policy, const fill_args *args) {
  return strake_fill_nd(policy, args->out.data, args->rank, args->extents, args->strides,
                        args->value.data, args->size);
}

#define ARGS fill_args
ALGORITHM(fill_array, ONE(out), ONE(value), ONE(rank), MANY(extents), ONE(size), MANY(strides))
#undef ARGS

/* Copies bytes on the host as 0 or 1. The library would need a compiler for that. */
typedef struct bools_args {
  size_t n;
  strake_view in, out;
} bools_args;

static strake_status strake_host_bools(strake_policy *policy, const bools_args *args) {
  (void)policy;
  const uint8_t *from = args->in.data;
  uint8_t *to = args->out.data;
  const int64_t n = (int64_t)args->n, stride = args->in.stride;
  for (int64_t i = 0; i < n; i++) to[i] = from[i * stride] != 0;
  return STRAKE_OK;
}

#define ARGS bools_args
ALGORITHM(host_bools, ONE(n), ONE(in), ONE(out))
#undef ARGS

#define ARGS strake_transform_args
ALGORITHM(transform, ONE(n), ONE(source), ONE(fn), ONE(when), MANY(in), MANY(out), ONE(limit),
          ONE(row_length), ONE(offsets), ONE(segments), ONE(offset_base))
#undef ARGS

#define ARGS strake_scan_args
ALGORITHM(scan, ONE(n), ONE(source), ONE(map), ONE(map_inputs), ONE(op), ONE(finish), MANY(in),
          ONE(out), ONE(init), ONE(total), ONE(accumulator), ONE(exclusive), ONE(row_length),
          ONE(keys), ONE(offsets), ONE(segments), ONE(limit), ONE(offset_base), ONE(equal))
#undef ARGS

#define ARGS strake_reduce_args
ALGORITHM(reduce, ONE(n), ONE(source), ONE(map), ONE(op), MANY(in), ONE(out), ONE(init),
          ONE(accumulator), ONE(row_length), ONE(offsets), ONE(segments), ONE(limit),
          ONE(offset_base), ONE(at))
#undef ARGS

#define ARGS strake_find_args
ALGORITHM(find, ONE(n), ONE(source), ONE(when), MANY(in), ONE(at), ONE(limit))
#undef ARGS

#define ARGS strake_reduce_by_key_args
ALGORITHM(reduce_by_key, ONE(n), ONE(source), ONE(map), ONE(op), ONE(equal), MANY(keys), MANY(in),
          ONE(init), MANY(out_keys), ONE(out), ONE(starts), ONE(accumulator), ONE(count),
          ONE(capacity), ONE(has_capacity), ONE(limit))
#undef ARGS

#define ARGS strake_copy_if_args
ALGORITHM(copy_if, ONE(n), ONE(source), ONE(when), ONE(fn), MANY(in), MANY(out), ONE(capacity),
          ONE(count), ONE(has_capacity), ONE(limit))
#undef ARGS

#define ARGS strake_unique_args
ALGORITHM(unique, ONE(n), ONE(source), ONE(equal), MANY(in), MANY(out), ONE(key_inputs), ONE(count),
          ONE(capacity), ONE(has_capacity), ONE(limit))
#undef ARGS

#define ARGS strake_partition_args
ALGORITHM(partition, ONE(n), ONE(source), ONE(when), MANY(in), MANY(out), MANY(rest), ONE(count),
          ONE(limit))
#undef ARGS

#define ARGS strake_sort_args
ALGORITHM(sort, ONE(n), ONE(keys), ONE(values), ONE(sorted_keys), ONE(sorted_values),
          ONE(descending), ONE(limit), ONE(low_bit), ONE(bits), ONE(nans_greatest), ONE(source),
          ONE(less), MANY(context), ONE(row_length), ONE(offsets), ONE(segments), ONE(offset_base))
#undef ARGS

#define ARGS strake_sort_columns_args
ALGORITHM(sort_columns, ONE(n), MANY(in), MANY(out), ONE(key_inputs), MANY(descending),
          ONE(nans_greatest), ONE(limit))
#undef ARGS

#define ARGS strake_top_k_args
ALGORITHM(top_k, ONE(n), ONE(k), ONE(keys), ONE(values), ONE(top_keys), ONE(top_values),
          ONE(smallest), ONE(nans_greatest), ONE(unsorted), ONE(limit), ONE(row_length),
          ONE(offsets), ONE(segments), ONE(offset_base))
#undef ARGS

#define ARGS strake_merge_args
ALGORITHM(merge, ONE(a_n), ONE(b_n), ONE(a_keys), ONE(a_values), ONE(b_keys), ONE(b_values),
          ONE(keys), ONE(values), ONE(keep), ONE(count), ONE(descending), ONE(nans_greatest),
          ONE(source), ONE(less), MANY(context))
#undef ARGS

#define ARGS strake_search_args
ALGORITHM(search, ONE(n), ONE(needles), ONE(sorted_n), ONE(sorted), ONE(sorted_limit), ONE(lower),
          ONE(upper), ONE(limit), ONE(descending), ONE(nans_greatest), ONE(source), ONE(less),
          MANY(context))
#undef ARGS

#define ARGS strake_adjacent_difference_args
ALGORITHM(adjacent_difference, ONE(n), ONE(source), ONE(op), ONE(in), ONE(out), ONE(limit))
#undef ARGS

#define ARGS strake_histogram_args
ALGORITHM(histogram, ONE(n), ONE(bins), ONE(source), ONE(bin), MANY(in), ONE(edges), ONE(low),
          ONE(high), ONE(weights), ONE(out), ONE(limit))
#undef ARGS

const algorithm *algorithm_named(const char *name) {
  static const algorithm *const all[] = {&fill_array_algorithm,    &host_bools_algorithm,
                                         &transform_algorithm,     &scan_algorithm,
                                         &reduce_algorithm,        &find_algorithm,
                                         &reduce_by_key_algorithm, &copy_if_algorithm,
                                         &unique_algorithm,        &partition_algorithm,
                                         &sort_algorithm,          &sort_columns_algorithm,
                                         &top_k_algorithm,         &merge_algorithm,
                                         &search_algorithm,        &adjacent_difference_algorithm,
                                         &histogram_algorithm,     NULL};
  const algorithm *const *each = all;
  while (*each && strcmp((*each)->name, name) != 0) each++;
  return *each;
}
