/* The seq policy, and its vtable. */
#include <stdlib.h>
#include <string.h>

#include "backend/host/bins.h"
#include "backend/host/differences.h"
#include "backend/host/gather.h"
#include "backend/host/kernel.h"
#include "backend/host/stack.h"
#include "backend/seq/seq.h"
#include "policy/float_mode.h"
#include "policy/spec.h"
#include "policy/vtable.h"

/* Without an allocator it has no state, so these serve everyone. */
#define SHARED(warms_up, never_compiles) \
  { .base = {&strake_seq_backend}, .is_warm_up = (warms_up), .compiling.never = (never_compiles) }
static strake_host_policy shared[2][2] = {{SHARED(false, false), SHARED(false, true)},
                                          {SHARED(true, false), SHARED(true, true)}};

static strake_status create(strake_host_policy like, bool is_warm_up, strake_policy **policy) {
  strake_host_policy *created = &shared[is_warm_up][like.compiling.never];
  if (like.allocator.allocate) {
    created = malloc(sizeof *created);
    if (!created) return STRAKE_OUT_OF_MEMORY();
    *created = like;
    created->is_warm_up = is_warm_up;
  }
  *policy = &created->base;
  return STRAKE_OK;
}

static strake_status seq_open(const strake_option *options, size_t count, strake_policy **policy) {
  strake_host_policy wanted = shared[false][false];
  for (size_t i = 0; i < count; i++) {
    if (strcmp(options[i].key, "compile") != 0)
      return strake_option_unknown(options[i], "seq", "compile=never");
    STRAKE_TRY(strake_option_compile(options[i], &wanted.compiling.never));
  }
  return create(wanted, false, policy);
}

static void seq_close(strake_policy *policy) {
  if (((strake_host_policy *)policy)->allocator.allocate) free(policy);
}

static strake_status seq_on(const strake_policy *parent, void *stream, strake_policy **policy) {
  (void)stream;
  return create(*(const strake_host_policy *)parent, false, policy);
}

static strake_status seq_with_allocator(const strake_policy *parent,
                                        const strake_allocator *allocator, strake_policy **policy) {
  strake_host_policy like = *(const strake_host_policy *)parent;
  like.allocator = *allocator;
  return create(like, false, policy);
}

static strake_status seq_warm_up(strake_policy *policy, strake_policy **warm_up) {
  return create(*(const strake_host_policy *)policy, true, warm_up);
}

static strake_status seq_copy(strake_policy *policy, void *to, const void *from, size_t bytes) {
  if (!strake_seq_is_warm_up(policy)) memcpy(to, from, bytes);
  return STRAKE_OK;
}

static strake_status strake_seq_adjacent_difference(strake_policy *policy,
                                                    const strake_adjacent_difference_job *job) {
  strake_differences differences;
  STRAKE_TRY(strake_differences_prepare(policy, job, &strake_baseline_differences, &differences));
  if (!strake_seq_is_warm_up(policy))
    strake_differences_run(&differences, 0, strake_host_limited(policy, job->n, job->limit));
  return STRAKE_OK;
}

static strake_status strake_seq_histogram(strake_policy *policy, const strake_histogram_job *job) {
  strake_bin_function *function;
  STRAKE_TRY(strake_bin_function_of(policy, job, &function));
  if (!strake_seq_is_warm_up(policy))
    strake_histogram_serially(job, function, strake_host_limited(policy, job->n, job->limit));
  return STRAKE_OK;
}

static strake_status seq_gather(strake_policy *policy, const strake_gather_job *job) {
  if (!strake_seq_is_warm_up(policy))
    strake_gather_range(job, 0, strake_host_limited(policy, job->n, job->limit));
  return STRAKE_OK;
}

#define DEFINE_SLOT(slot, Job, least_stack)                                \
  static strake_status seq_##slot(strake_policy *policy, const Job *job) { \
    const uint64_t mode = strake_enter_default_float_mode();               \
    const strake_status status = strake_seq_##slot(policy, job);           \
    strake_leave_default_float_mode(mode);                                 \
    return status;                                                         \
  }                                                                        \
  STRAKE_DEFINE_WITH_STACK(seq_##slot, Job, least_stack)

DEFINE_SLOT(transform, strake_transform_job, 0)
DEFINE_SLOT(segmented_transform, strake_segmented_transform_job, 0)
DEFINE_SLOT(scan, strake_scan_job, STRAKE_SCAN_STACK)
DEFINE_SLOT(segmented_scan, strake_segmented_job, STRAKE_SCAN_STACK)
DEFINE_SLOT(reduce_by_key, strake_reduce_by_key_job, STRAKE_SCAN_STACK)
DEFINE_SLOT(locate, strake_locate_job, STRAKE_SCAN_STACK)
DEFINE_SLOT(merge, strake_merge_job, 0)
DEFINE_SLOT(search, strake_search_job, 0)
DEFINE_SLOT(find, strake_find_job, 0)
DEFINE_SLOT(copy_if, strake_copy_if_job, 0)
DEFINE_SLOT(select, strake_select_job, 0)
DEFINE_SLOT(sort, strake_sort_job, 0)
DEFINE_SLOT(segmented_sort, strake_segmented_sort_job, 0)
DEFINE_SLOT(histogram, strake_histogram_job, 0)
DEFINE_SLOT(adjacent_difference, strake_adjacent_difference_job, 0)

const strake_backend strake_seq_backend = {
    .size = sizeof(strake_backend),
    .name = "seq",
    .features = STRAKE_ALL_FEATURES,
    .open = seq_open,
    .close = seq_close,
    .on = seq_on,
    .with_allocator = seq_with_allocator,
    .warm_up = seq_warm_up,
    STRAKE_HOST_MEMORY_SLOTS,
    .copy = seq_copy,
    .fill = strake_seq_fill,
    .transform = seq_transform_with_stack,
    .segmented_transform = seq_segmented_transform_with_stack,
    .scan = seq_scan_with_stack,
    .reduce_by_key = seq_reduce_by_key_with_stack,
    .locate = seq_locate_with_stack,
    .top_k = strake_seq_top_k,
    .merge = seq_merge_with_stack,
    .search = seq_search_with_stack,
    .find = seq_find_with_stack,
    .segmented_scan = seq_segmented_scan_with_stack,
    .copy_if = seq_copy_if_with_stack,
    .select = seq_select_with_stack,
    .sort = seq_sort_with_stack,
    .segmented_sort = seq_segmented_sort_with_stack,
    .histogram = seq_histogram_with_stack,
    .adjacent_difference = seq_adjacent_difference_with_stack,
    .gather = seq_gather,
    .defines = strake_host_defines};
