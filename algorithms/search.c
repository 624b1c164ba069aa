#include "algorithms/keys.h"
#include "algorithms/limit.h"
#include "algorithms/order.h"
#include "policy/compiler.h"
#include "policy/struct_size.h"
#include "policy/trace.h"
#include "policy/types.h"
#include "policy/vtable.h"

static strake_status check_inputs(strake_search_job *job) {
  STRAKE_TRY(
      strake_check_view("needles", STRAKE_IN_MEMORY | STRAKE_KIND(INDEX), job->n, &job->needles));
  STRAKE_TRY(strake_check_view("sorted", STRAKE_IN_MEMORY, job->sorted_n, &job->sorted));
  if (!job->needles.kind) return STRAKE_INVALID("needles is not set");
  if (!job->sorted.kind) return STRAKE_INVALID("sorted is not set");
  if (job->needles.kind != STRAKE_VIEW_INDEX)
    return strake_check_moved("sorted", job->sorted, "needles", job->needles, 0);
  if (!strake_type_is_integer(job->sorted.type))
    return STRAKE_INVALID("needles: strake_index() needs sorted integers, not %s",
                          strake_type_name(job->sorted.type));
  if (job->order.less) return STRAKE_INVALID("needles: strake_index() goes by value, not by less");
  return STRAKE_OK;
}

static strake_status check_bounds(const strake_search_job *job, const char *name,
                                  strake_view *bounds) {
  STRAKE_TRY(strake_check_view(name, STRAKE_IN_MEMORY, job->n, bounds));
  if (!bounds->kind) return STRAKE_OK;
  STRAKE_TRY(strake_check_holds(name, bounds->type, "sorted_n", job->sorted_n));
  STRAKE_TRY(strake_check_output_overlap(name, *bounds, job->n, NULL, 0, 0));
  STRAKE_TRY(strake_check_apart(name, *bounds, job->n, "sorted", job->sorted, job->sorted_n));
  STRAKE_TRY(strake_check_apart(name, *bounds, job->n, "limit", job->limit, 1));
  STRAKE_TRY(strake_check_apart(name, *bounds, job->n, "sorted_limit", job->sorted_limit, 1));
  if (strake_same_items(*bounds, job->needles, job->n)) return STRAKE_OK;
  return strake_check_apart(name, *bounds, job->n, "needles", job->needles, job->n);
}

/* A backend reads the needles of its neighbours' tiles too, so in place it gets a copy. */
static strake_status search_a_copy(strake_temporaries *temporaries, strake_search_job *job) {
  strake_policy *policy = temporaries->policy;
  STRAKE_REQUIRE_SLOT(policy, gather);
  strake_gather_job copy = {
      .n = job->n,
      .columns = 1,
      .column = {{.from = job->needles, .from_name = "needles", .to_name = "needles"}},
      .limit = job->limit};
  STRAKE_TRY(strake_borrow(temporaries, job->needles.type, job->n, &job->needles));
  copy.column[0].to = job->needles;
  STRAKE_TRY(policy->backend->gather(policy, &copy));
  return policy->backend->search(policy, job);
}

strake_status strake_search_sized(strake_policy *policy, const strake_search_args *args,
                                  size_t size) {
  STRAKE_TRACE("strake_search");
  STRAKE_DIVERT_TO_COMPILER(search, policy, args, size);
  STRAKE_REQUIRE_SLOT(policy, search);
  strake_search_args given;
  STRAKE_TRY(STRAKE_READ_ARGS(args, size, &given, sizeof given));
  strake_search_job job = {.n = given.n,
                           .sorted_n = given.sorted_n,
                           .needles = given.needles,
                           .sorted = given.sorted,
                           .lower = given.lower,
                           .upper = given.upper,
                           .limit = given.limit,
                           .sorted_limit = given.sorted_limit,
                           .order = STRAKE_ORDER_OF(given)};
  strake_value_store context;
  context.policy = policy;
  context.used = 0;
  STRAKE_TRY(check_inputs(&job));
  STRAKE_TRY(strake_check_limit(policy, &job.limit));
  STRAKE_TRY(strake_check_named_limit(policy, "sorted_limit", &job.sorted_limit));
  STRAKE_TRY(check_bounds(&job, "lower", &job.lower));
  STRAKE_TRY(check_bounds(&job, "upper", &job.upper));
  if (!job.lower.kind && !job.upper.kind)
    return STRAKE_INVALID("lower is not set, nor upper, so the call has no result");
  STRAKE_TRY(strake_check_apart("upper", job.upper, job.n, "lower", job.lower, job.n));
  STRAKE_TRY(strake_check_order("sorted", job.sorted.type, &job.order, &context));
  if (job.n == 0) return STRAKE_OK;
  const void *needles = job.needles.data;
  if (!needles || (needles != job.lower.data && needles != job.upper.data))
    return policy->backend->search(policy, &job);
  strake_temporaries temporaries = {.policy = policy};
  return strake_give_back(&temporaries, search_a_copy(&temporaries, &job));
}
