#include "algebra.h"

#include <stdio.h>

#include "traits.h"
#include "try.h"

/* A `finish` for a scan of one item. As a macro it needs no name for the accumulator's type, which
 * may go by its layout. strake_combine is what the kernels themselves call, with its conversions.
 */
static const char step_loop[] =
    "\n\n#define strake_mpi_steps(prefix, item, values, steps, count)"
    " for (int strake_i = 0; strake_i < 3 * count; strake_i += 3) values[steps[strake_i]] ="
    " strake_combine(values[steps[strake_i + 1]], values[steps[strake_i + 2]])\n";

strake_status strake_algebra_open(strake_algebra *algebra, const strake_scan_args *scan,
                                  bool is_built_in, strake_scratch *scratch) {
  *algebra = (strake_algebra){.policy = scratch->policy,
                              .source = scan->source,
                              .op = scan->op,
                              .type = scan->accumulator,
                              .size = strake_type_size(scan->accumulator)};
  const size_t step_bytes = sizeof *algebra->steps, room = algebra->size + step_bytes;
  TRY(strake_scratch_take_host(scratch, STRAKE_MAX_VALUES, step_bytes, &algebra->steps));
  TRY(strake_scratch_take_host(scratch, STRAKE_MAX_VALUES, room, &algebra->values));
  if (is_built_in) return strake_policy_open("seq", &algebra->host);
  TRY(strake_scratch_take(scratch, STRAKE_MAX_VALUES, room, &algebra->copy));
  const size_t bytes = strlen(scan->source) + sizeof step_loop;
  if (!strake_takes_batches(algebra->policy) || bytes > STRAKE_MAX_SOURCE_LENGTH) return STRAKE_OK;
  TRY(strake_scratch_take_host(scratch, bytes, 1, &algebra->runner));
  snprintf(algebra->runner, bytes, "%s%s", scan->source, step_loop);
  return STRAKE_OK;
}

void strake_algebra_close(strake_algebra *algebra) { strake_policy_close(algebra->host); }

strake_term strake_algebra_load(strake_algebra *algebra, const void *value) {
  memcpy(strake_algebra_value(algebra, algebra->count), value, algebra->size);
  return algebra->count++;
}

strake_term strake_algebra_combine(strake_algebra *algebra, strake_term earlier,
                                   strake_term later) {
  memset(strake_algebra_value(algebra, algebra->count), 0, algebra->size);
  strake_term *step = algebra->steps[algebra->pending++];
  step[1] = earlier;
  step[2] = later;
  return step[0] = algebra->count++;
}

static strake_status run_step(const strake_algebra *algebra, const strake_term *step) {
  _Alignas(STRAKE_MAX_TYPE_ALIGN) char pair[2 * STRAKE_MAX_ACCUMULATOR_SIZE];
  memcpy(pair, strake_algebra_value(algebra, step[1]), algebra->size);
  memcpy(pair + algebra->size, strake_algebra_value(algebra, step[2]), algebra->size);
  strake_reduce_args args = {
      .n = 2,
      .op = algebra->op,
      .in = {strake_array(algebra->type, pair)},
      .out = strake_result(algebra->type, strake_algebra_value(algebra, step[0]))};
  if (algebra->host) return strake_reduce(algebra->host, &args);
  args.source = algebra->source;
  args.in[0].data = algebra->copy;
  TRY(strake_copy(algebra->policy, algebra->copy, pair, 2 * algebra->size));
  return strake_reduce(algebra->policy, &args);
}

/* The steps travel just after the values, so that one copy takes both. */
static strake_status run_in_one_launch(const strake_algebra *algebra, int32_t steps) {
  const size_t value_bytes = algebra->count * algebra->size;
  const size_t steps_at = strake_round_up(value_bytes, sizeof(strake_term));
  const size_t step_bytes = steps * sizeof *algebra->steps;
  const size_t results_at = algebra->steps[0][0] * algebra->size;
  memcpy(algebra->values + steps_at, algebra->steps, step_bytes);
  TRY(strake_copy(algebra->policy, algebra->copy, algebra->values, steps_at + step_bytes));
  TRY(strake_scan(algebra->policy,
                  &(strake_scan_args){.n = 1,
                                      .source = algebra->runner,
                                      .op = algebra->op,
                                      .finish = "strake_mpi_steps",
                                      .accumulator = algebra->type,
                                      .in = {strake_array(algebra->type, algebra->copy),
                                             strake_pointer(algebra->type, algebra->copy),
                                             strake_pointer(STRAKE_U16, algebra->copy + steps_at),
                                             strake_value(STRAKE_I32, &steps)}}));
  return strake_copy(algebra->policy, algebra->values + results_at, algebra->copy + results_at,
                     value_bytes - results_at);
}

strake_status strake_algebra_run(strake_algebra *algebra) {
  const strake_term steps = algebra->pending;
  algebra->pending = 0;
  if (steps && algebra->runner) {
    const strake_status status = run_in_one_launch(algebra, steps);
    /* A plugin with a compiler of its own has no strake_combine. */
    if (status != STRAKE_ERROR_COMPILE || strake_only_compiles(algebra->policy)) return status;
    algebra->runner = NULL;
  }
  for (size_t i = 0; i < steps; i++) TRY(run_step(algebra, algebra->steps[i]));
  return STRAKE_OK;
}

static bool is_host_number(strake_view view) {
  return view.kind != STRAKE_VIEW_ARRAY && view.kind != STRAKE_VIEW_STRIDED &&
         view.type <= STRAKE_BF16;
}

strake_status strake_algebra_convert(const strake_algebra *algebra, strake_policy *policy,
                                     bool is_dry, strake_view to, strake_view from) {
  strake_reduce_args args = {.op = algebra->op,
                             .in = {strake_array(algebra->type, NULL)},
                             .out = to,
                             .init = from,
                             .accumulator = algebra->type};
  const bool is_copy = to.kind == STRAKE_VIEW_RESULT && from.kind == STRAKE_VIEW_VALUE &&
                       to.type == algebra->type && from.type == algebra->type;
  if (!is_copy && !(algebra->host && is_host_number(to) && is_host_number(from))) {
    args.source = algebra->source;
    return strake_reduce(policy, &args);
  }
  if (is_dry)
    return HAS_SLOT(policy, check_host)
               ? policy->backend->check_host(policy, "total, or a reduction's out", to)
               : STRAKE_OK;
  if (!is_copy) return strake_reduce(algebra->host, &args);
  memcpy(to.data, from.data, algebra->size);
  return STRAKE_OK;
}
