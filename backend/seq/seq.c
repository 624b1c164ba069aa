#include "backend/seq/seq.h"

#include "backend/host/float_mode.h"
#include "backend/host/memory.h"
#include "policy/spec.h"

/* It has no state, so one policy serves everyone. */
static strake_policy the_policy = {&strake_seq_backend};
static strake_policy the_warm_up = {&strake_seq_backend};

bool strake_seq_is_warm_up(const strake_policy *policy) { return policy == &the_warm_up; }

static strake_status seq_open(const strake_option *options, size_t count, strake_policy **policy) {
  if (count) return strake_option_unknown(options[0], "seq", "none");
  *policy = &the_policy;
  return STRAKE_OK;
}

static void seq_close(strake_policy *policy) { (void)policy; }

static strake_status seq_on(const strake_policy *parent, void *stream, strake_policy **policy) {
  (void)parent;
  (void)stream;
  return seq_open(NULL, 0, policy);
}

static strake_status seq_warm_up(strake_policy *policy, strake_policy **warm_up) {
  (void)policy;
  *warm_up = &the_warm_up;
  return STRAKE_OK;
}

static strake_status seq_copy(strake_policy *policy, void *to, const void *from, size_t bytes) {
  return strake_seq_is_warm_up(policy) ? STRAKE_OK : strake_host_copy(policy, to, from, bytes);
}

#define DEFINE_IN_DEFAULT_FLOAT_MODE(slot, Job)                            \
  static strake_status seq_##slot(strake_policy *policy, const Job *job) { \
    const uint64_t mode = strake_enter_default_float_mode();               \
    const strake_status status = strake_seq_##slot(policy, job);           \
    strake_leave_default_float_mode(mode);                                 \
    return status;                                                         \
  }
DEFINE_IN_DEFAULT_FLOAT_MODE(transform, strake_transform_job)
DEFINE_IN_DEFAULT_FLOAT_MODE(scan, strake_scan_job)
DEFINE_IN_DEFAULT_FLOAT_MODE(segmented_scan, strake_segmented_job)
DEFINE_IN_DEFAULT_FLOAT_MODE(copy_if, strake_copy_if_job)
DEFINE_IN_DEFAULT_FLOAT_MODE(sort, strake_sort_job)

const strake_backend strake_seq_backend = {.size = sizeof(strake_backend),
                                           .name = "seq",
                                           .open = seq_open,
                                           .close = seq_close,
                                           .on = seq_on,
                                           .warm_up = seq_warm_up,
                                           .alloc = strake_host_alloc,
                                           .free = strake_host_free,
                                           .copy = seq_copy,
                                           .fill = strake_seq_fill,
                                           .transform = seq_transform,
                                           .scan = seq_scan,
                                           .segmented_scan = seq_segmented_scan,
                                           .copy_if = seq_copy_if,
                                           .sort = seq_sort};
