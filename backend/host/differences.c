#include "backend/host/differences.h"

#include <string.h>

#include "backend/host/kernel.h"
#include "embedded.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/types.h"

enum { FIRST_ITEMS = 64 };

static const char *const files[] = {strake_text_host_items, strake_text_host_differences, NULL};
static const strake_kernel_text text = {.name = "host adjacent_difference", .files = files};

STRAKE_EVERY_DIFFERENCE(STRAKE_DEFINE_DIFFERENCE)

#define DEFINE_STRIDED(OP, TYPE, name, ...)                                                   \
  static void OP##_##name(strake_view in, strake_view out, size_t first, size_t end) {        \
    OP##_##name##_by(in.data, in.stride, out.data, out.stride, (int64_t)first, (int64_t)end); \
  }
STRAKE_EVERY_DIFFERENCE(DEFINE_STRIDED)

#define LIST_STRIDED(OP, TYPE, name, ...) [STRAKE_##TYPE][STRAKE_OP_##OP] = OP##_##name,
static const strake_difference_table strided = {{STRAKE_EVERY_DIFFERENCE(LIST_STRIDED)}};

const strake_difference_table strake_baseline_differences = {
    {STRAKE_EVERY_DIFFERENCE(STRAKE_DIFFERENCE_OF_ARRAYS)}};

strake_status strake_differences_prepare(const strake_policy *policy,
                                         const strake_adjacent_difference_job *job,
                                         const strake_difference_table *of_arrays,
                                         strake_differences *differences) {
  differences->job = job;
  if (!job->user_op) {
    const int64_t size = (int64_t)strake_type_size(job->out.type);
    const bool is_strided = job->in.stride != size || job->out.stride != size;
    differences->loop = (is_strided ? &strided : of_arrays)->loops[job->out.type][job->op];
    return STRAKE_OK;
  }
  strake_kernel_request request = {.key = {.text = &text}};
  strake_bind_adjacent_difference(job, &request.binding);
  const void *kernel;
  STRAKE_TRY(strake_host_kernel(policy, &request, &kernel));
  differences->loop = *(strake_difference_loop *const *)kernel;
  return STRAKE_OK;
}

void strake_differences_run(const strake_differences *differences, size_t first, size_t count) {
  const strake_adjacent_difference_job *job = differences->job;
  if (count == 0) return;
  const size_t end = first + count;
  if (first == 0) {
    memcpy(job->out.data, job->in.data, strake_type_size(job->out.type));
    /* A loop that went on from item 1 would store every vector across two lines. */
    first = strake_min(end, FIRST_ITEMS);
    differences->loop(job->in, job->out, 1, first);
  }
  differences->loop(job->in, job->out, first, end);
}
