#include "backend/cpu/policy.h"

#include <stdlib.h>
#include <string.h>

#include "backend/cpu/threads/pool.h"
#include "backend/cpu/vector/loops.h"
#include "backend/host/kernel.h"
#include "backend/host/stack.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/float_mode.h"
#include "policy/spec.h"
#include "policy/vtable.h"

static strake_status create(const strake_cpu_policy *like, strake_policy **policy) {
  strake_cpu_policy *created = malloc(sizeof *created);
  strake_host_scratch *scratch = strake_host_scratch_create();
  if (!created || !scratch) {
    free(created);
    strake_host_scratch_destroy(scratch);
    return STRAKE_OUT_OF_MEMORY();
  }
  *created = *like;
  created->host.scratch = scratch;
  created->host.is_warm_up = false;
  strake_tuning_retain(created->tuning);
  *policy = &created->host.base;
  return STRAKE_OK;
}

static strake_status cpu_open(const strake_option *options, size_t count, strake_policy **policy) {
  const char *isa = NULL, *tuning_file = NULL;
  const strake_cpu_mask *cores = NULL;
  uint32_t threads = 0;
  bool never_compiles = false;
  for (size_t i = 0; i < count; i++) {
    if (strcmp(options[i].key, "threads") == 0)
      STRAKE_TRY(strake_option_number(options[i], 1, STRAKE_CPU_MAX_THREADS, &threads));
    else if (strcmp(options[i].key, "cores") == 0)
      STRAKE_TRY(strake_cpu_mask_named(options[i].value, &cores));
    else if (strcmp(options[i].key, "isa") == 0)
      isa = options[i].value;
    else if (strcmp(options[i].key, "tuning") == 0)
      tuning_file = options[i].value;
    else if (strcmp(options[i].key, "compile") == 0)
      STRAKE_TRY(strake_option_compile(options[i], &never_compiles));
    else
      return strake_option_unknown(
          options[i], "cpu", "threads=N, cores=LIST, isa=NAME, tuning=FILE and compile=never");
  }
  strake_cpu_policy wanted = {
      .host = {.base = {&strake_cpu_backend}, .compiling.never = never_compiles},
      .caches = strake_cpu_cache_sizes(),
      .cores = cores,
      .threads = threads ? threads : strake_min(strake_cpu_cores(), STRAKE_CPU_MAX_THREADS)};
  if (cores && !threads) wanted.threads = strake_min(wanted.threads, strake_cpu_mask_count(cores));
  STRAKE_TRY(strake_cpu_choose_loops(isa, &wanted.loops));
  wanted.integer_scan_loops = isa ? wanted.loops : strake_cpu_integer_scan_loops(wanted.loops);
  STRAKE_TRY(strake_tuning_load(STRAKE_TARGET_CPU, tuning_file, &wanted.tuning));
  const strake_status status = create(&wanted, policy);
  strake_tuning_release(wanted.tuning);
  return status;
}

static void cpu_close(strake_policy *policy) {
  strake_cpu_policy *cpu = (strake_cpu_policy *)policy;
  strake_tuning_release(cpu->tuning);
  if (!cpu->host.is_warm_up) strake_host_scratch_destroy(cpu->host.scratch);
  free(cpu);
}

static strake_status cpu_on(const strake_policy *parent, void *stream, strake_policy **policy) {
  (void)stream;
  return create((const strake_cpu_policy *)parent, policy);
}

static strake_status cpu_with_allocator(const strake_policy *parent,
                                        const strake_allocator *allocator, strake_policy **policy) {
  strake_cpu_policy like = *(const strake_cpu_policy *)parent;
  like.host.allocator = *allocator;
  return create(&like, policy);
}

static strake_status cpu_warm_up(strake_policy *policy, strake_policy **warm_up) {
  strake_cpu_policy *created = malloc(sizeof *created);
  if (!created) return STRAKE_OUT_OF_MEMORY();
  *created = *(const strake_cpu_policy *)policy;
  created->host.is_warm_up = true;
  strake_tuning_retain(created->tuning);
  *warm_up = &created->host.base;
  return STRAKE_OK;
}

static void do_nothing(void *context, size_t member) {
  (void)context;
  (void)member;
}

bool strake_cpu_only_warms_up(const strake_cpu_policy *policy, size_t threads) {
  strake_cpu_pool_confine(policy->cores);
  if (policy->host.is_warm_up && threads > 1) strake_cpu_pool_run(threads, do_nothing, NULL);
  return policy->host.is_warm_up;
}

typedef struct prepared_work {
  const strake_cpu_policy *policy;
  strake_cpu_work *work;
  void *context, *memory;
} prepared_work;

static strake_status do_work(void *context) {
  const prepared_work *self = context;
  const uint64_t callers_mode = strake_enter_default_float_mode();
  strake_cpu_pool_confine(self->policy->cores);
  self->work(self->context, self->memory);
  strake_end_streaming();
  strake_leave_default_float_mode(callers_mode);
  return STRAKE_OK;
}

strake_status strake_cpu_run(const strake_cpu_policy *policy, size_t threads, size_t bytes,
                             strake_cpu_work *work, void *context) {
  strake_policy *lender = (strake_policy *)policy;
  prepared_work prepared = {policy, work, context, NULL};
  STRAKE_TRY(strake_host_borrow(lender, bytes, &prepared.memory));
  const strake_status status = strake_cpu_only_warms_up(policy, threads)
                                   ? STRAKE_OK
                                   : strake_host_run(STRAKE_SCAN_STACK, do_work, &prepared);
  strake_host_give_back(lender, prepared.memory, bytes);
  return status;
}

strake_status strake_cpu_retune(strake_policy *policy, strake_tuning *tuning) {
  if (!policy || policy->backend != &strake_cpu_backend)
    return STRAKE_INVALID("policy is not a cpu policy");
  strake_cpu_policy *cpu = (strake_cpu_policy *)policy;
  strake_tuning *former = cpu->tuning;
  cpu->tuning = strake_tuning_retain(tuning);
  strake_tuning_release(former);
  return STRAKE_OK;
}

/* These can call a kernel outside strake_cpu_run. */
STRAKE_DEFINE_WITH_STACK(strake_cpu_transform, strake_transform_job, 0)
STRAKE_DEFINE_WITH_STACK(strake_cpu_segmented_transform, strake_segmented_transform_job, 0)
STRAKE_DEFINE_WITH_STACK(strake_cpu_search, strake_search_job, 0)
STRAKE_DEFINE_WITH_STACK(strake_cpu_find, strake_find_job, 0)
STRAKE_DEFINE_WITH_STACK(strake_cpu_adjacent_difference, strake_adjacent_difference_job, 0)
STRAKE_DEFINE_WITH_STACK(strake_cpu_histogram, strake_histogram_job, 0)

const strake_backend strake_cpu_backend = {
    .size = sizeof(strake_backend),
    .name = "cpu",
    .features = STRAKE_ALL_FEATURES | STRAKE_FEATURE_LARGE_K,
    .open = cpu_open,
    .close = cpu_close,
    .on = cpu_on,
    .with_allocator = cpu_with_allocator,
    .warm_up = cpu_warm_up,
    STRAKE_HOST_MEMORY_SLOTS,
    .copy = strake_cpu_copy,
    .fill = strake_cpu_fill,
    .transform = strake_cpu_transform_with_stack,
    .segmented_transform = strake_cpu_segmented_transform_with_stack,
    .scan = strake_cpu_scan,
    .reduce_by_key = strake_cpu_reduce_by_key,
    .locate = strake_cpu_locate,
    .top_k = strake_cpu_top_k,
    .merge = strake_cpu_merge,
    .search = strake_cpu_search_with_stack,
    .find = strake_cpu_find_with_stack,
    .segmented_scan = strake_cpu_segmented_scan,
    .copy_if = strake_cpu_copy_if,
    .select = strake_cpu_select,
    .segmented_sort = strake_cpu_segmented_sort,
    .adjacent_difference = strake_cpu_adjacent_difference_with_stack,
    .histogram = strake_cpu_histogram_with_stack,
    .gather = strake_cpu_gather,
    .sort = strake_cpu_sort,
    .defines = strake_host_defines};
