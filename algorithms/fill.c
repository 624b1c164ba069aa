#include <stdlib.h>
#include <string.h>

#include "algorithms/arguments.h"
#include "algorithms/overlap.h"
#include "policy/arithmetic.h"
#include "policy/compiler.h"
#include "policy/error.h"
#include "policy/trace.h"
#include "policy/vtable.h"

static size_t shortest_period(const unsigned char *value, size_t size) {
  for (size_t period = 1; period <= size / 2; period++)
    if (value[period] == value[0] && size % period == 0 &&
        memcmp(value, value + period, size - period) == 0)
      return period;
  return size;
}

static void insert_dimension(strake_fill_job *job, size_t extent, size_t stride) {
  size_t at = job->rank++;
  for (; at > 0 && job->strides[at - 1] > stride; at--) {
    job->extents[at] = job->extents[at - 1];
    job->strides[at] = job->strides[at - 1];
  }
  job->extents[at] = extent;
  job->strides[at] = stride;
}

/* The order of a fill is free, so every dimension can run upwards. False on overflow. */
static bool sort_dimensions(strake_fill_job *job, size_t rank, const size_t *extents,
                            const int64_t *strides) {
  for (size_t d = 0; d < rank; d++) {
    const size_t stride = strake_magnitude(strides[d]);
    size_t reach;
    if (__builtin_mul_overflow(extents[d] - 1, stride, &reach) ||
        reach > PTRDIFF_MAX - job->span_bytes || (strides[d] < 0 && reach >= (uintptr_t)job->first))
      return false;
    if (reach == 0) continue;
    if (strides[d] < 0) job->first = (char *)job->first - reach;
    job->span_bytes += reach;
    insert_dimension(job, extents[d], stride);
  }
  return job->span_bytes <= UINTPTR_MAX - (uintptr_t)job->first;
}

static bool items_disagree(const strake_fill_job *job, size_t size) {
  bool in_phase = true;
  for (size_t d = 0; d < job->rank; d++) in_phase &= job->strides[d] % job->pattern_size == 0;
  return !in_phase && strake_items_partly_overlap(job, size);
}

/* Folds each dimension that leaves no gap into the run, or into the dimension before it. */
static void merge_dimensions(strake_fill_job *job) {
  size_t kept = 0;
  for (size_t d = 0; d < job->rank; d++) {
    const size_t extent = job->extents[d], stride = job->strides[d];
    if (kept == 0 && stride <= job->run_bytes) {
      job->run_bytes += (extent - 1) * stride;
    } else if (kept > 0 && stride % job->strides[kept - 1] == 0 &&
               stride / job->strides[kept - 1] <= job->extents[kept - 1]) {
      job->extents[kept - 1] += (extent - 1) * (stride / job->strides[kept - 1]);
    } else {
      job->extents[kept] = extent;
      job->strides[kept++] = stride;
    }
  }
  job->rank = kept;
}

static bool run_count_overflows(const strake_fill_job *job) {
  size_t bytes = job->run_bytes;
  for (size_t d = 0; d < job->rank; d++)
    if (__builtin_mul_overflow(bytes, job->extents[d], &bytes)) return true;
  return bytes > PTRDIFF_MAX;
}

/* The value may be one of the items about to be overwritten. */
static strake_status run_with_private_pattern(strake_policy *policy, strake_fill_job *job) {
  const uintptr_t first = (uintptr_t)job->first, pattern = (uintptr_t)job->pattern;
  void *copy = NULL;
  if (pattern < first + job->span_bytes && first < pattern + job->pattern_size) {
    copy = malloc(job->pattern_size);
    if (!copy) return STRAKE_OUT_OF_MEMORY();
    job->pattern = memcpy(copy, job->pattern, job->pattern_size);
  }
  const strake_status status = policy->backend->fill(policy, job);
  free(copy);
  return status;
}

static strake_status check_value(const void *value, size_t size) {
  if (!value) return STRAKE_INVALID("value is NULL");
  if (size == 0) return STRAKE_INVALID("size is 0");
  if (size > STRAKE_MAX_FILL_SIZE)
    return STRAKE_UNSUPPORTED("size: %zu is past the limit of %d bytes an item", size,
                              STRAKE_MAX_FILL_SIZE);
  return STRAKE_OK;
}

static strake_status fill_array(strake_policy *policy, void *first, size_t rank,
                                const size_t *extents, const int64_t *strides, const void *value,
                                size_t size, bool has_strides) {
  const char *shape = has_strides ? "extents and strides" : "n";
  if (!strake_is_compiler(policy)) STRAKE_REQUIRE_SLOT(policy, fill);
  STRAKE_TRY(check_value(value, size));
  if (strake_is_compiler(policy)) return strake_compile_fill(policy, has_strides ? rank : 0, size);
  for (size_t d = 0; d < rank; d++)
    if (extents[d] == 0) return STRAKE_OK;
  if (!first) return STRAKE_INVALID("first is NULL");
  STRAKE_TRY(strake_check_host(policy, "value", strake_value(STRAKE_U8, value)));

  strake_fill_job job = {.first = first,
                         .span_bytes = size,
                         .pattern = value,
                         .pattern_size = shortest_period(value, size),
                         .run_bytes = size};
  if (!sort_dimensions(&job, rank, extents, strides))
    return STRAKE_INVALID("%s: the array's size overflows the address space", shape);
  if (items_disagree(&job, size))
    return STRAKE_INVALID("strides: items of %zu bytes partly overlap each other", size);
  merge_dimensions(&job);
  if (run_count_overflows(&job)) return STRAKE_INVALID("%s: the item count overflows", shape);
  return run_with_private_pattern(policy, &job);
}

strake_status strake_fill_nd(strake_policy *policy, void *first, size_t rank, const size_t *extents,
                             const int64_t *strides, const void *value, size_t size) {
  STRAKE_TRACE("strake_fill_nd");
  if (rank > STRAKE_MAX_RANK)
    return STRAKE_UNSUPPORTED("rank: %zu is past the limit of %d", rank, STRAKE_MAX_RANK);
  if (rank > 0 && (!extents || !strides))
    return STRAKE_INVALID("%s is NULL", extents ? "strides" : "extents");
  return fill_array(policy, first, rank, extents, strides, value, size, true);
}

strake_status strake_fill_n(strake_policy *policy, void *first, size_t n, const void *value,
                            size_t size) {
  STRAKE_TRACE("strake_fill_n");
  const int64_t stride = (int64_t)size;
  return fill_array(policy, first, 1, &n, &stride, value, size, false);
}

strake_status strake_fill(strake_policy *policy, void *first, void *last, const void *value,
                          size_t size) {
  STRAKE_TRY(check_value(value, size));
  if (first != last && (!first || !last))
    return STRAKE_INVALID("%s is NULL", first ? "last" : "first");
  if ((uintptr_t)last < (uintptr_t)first) return STRAKE_INVALID("last is before first");
  const size_t bytes = (uintptr_t)last - (uintptr_t)first;
  if (bytes % size != 0)
    return STRAKE_INVALID("last: %zu bytes after first is not a multiple of size, %zu", bytes,
                          size);
  return strake_fill_n(policy, first, bytes / size, value, size);
}
