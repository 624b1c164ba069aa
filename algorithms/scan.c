#include <string.h>

#include "algorithms/arguments.h"
#include "policy/arithmetic.h"
#include "policy/definitions.h"
#include "policy/error.h"
#include "policy/registry.h"
#include "policy/types.h"

static strake_status refuse_segments(const strake_scan_args *args) {
  const char *field = args->row_length     ? "row_length"
                      : args->keys.kind    ? "keys"
                      : args->offsets.kind ? "offsets"
                      : args->segments     ? "segments"
                                           : NULL;
  return field ? STRAKE_UNSUPPORTED("%s: segmented scans are not supported", field) : STRAKE_OK;
}

static strake_status check_size(const char *name, strake_type type) {
  if (strake_type_size(type) <= STRAKE_MAX_ACCUMULATOR_SIZE) return STRAKE_OK;
  return STRAKE_UNSUPPORTED("%s: %s has %zu bytes, past a scan's limit of %d", name,
                            strake_type_name(type), strake_type_size(type),
                            STRAKE_MAX_ACCUMULATOR_SIZE);
}

static strake_status check_views(strake_scan_job *job, strake_value_store *values) {
  const unsigned memory = STRAKE_KIND(ARRAY) | STRAKE_KIND(STRIDED);
  STRAKE_TRY(strake_check_inputs(job->n, job->in, &job->inputs, values));
  STRAKE_TRY(strake_check_view("out", memory, job->n, &job->out));
  STRAKE_TRY(strake_check_view("init", memory | STRAKE_KIND(VALUE), 1, &job->init));
  STRAKE_TRY(strake_check_view("total", memory | STRAKE_KIND(RESULT), 1, &job->total));
  STRAKE_TRY(check_size("init", job->init.type));
  STRAKE_TRY(check_size("total", job->total.type));
  strake_keep_value(&job->init, values);
  if (!job->out.kind && !job->total.kind && !job->finish)
    return STRAKE_INVALID("out is not set, nor total or finish, so the scan has no result");
  return STRAKE_OK;
}

static strake_status choose_accumulator(strake_scan_job *job) {
  const char *name = job->accumulator ? "accumulator" : "out";
  if (!job->accumulator) {
    if (job->finish || !job->out.kind)
      return STRAKE_INVALID("accumulator must be set in a scan with finish, or without out");
    job->accumulator = job->out.type;
  }
  if (!strake_type_size(job->accumulator))
    return STRAKE_INVALID("accumulator: unknown type %u", job->accumulator);
  job->accumulator = strake_type_widened(job->accumulator);
  return check_size(name, job->accumulator);
}

static bool source_defines(const char *source, const char *name) {
  return source && strstr(source, name) &&
         (strake_find_definition(source, STRAKE_DEFINES_FUNCTION, name).length ||
          strake_find_definition(source, STRAKE_DEFINES_MACRO, name).length);
}

static strake_status choose_operator(strake_scan_job *job, const char *name) {
  static const char *const builtin[] = {
      [STRAKE_OP_ADD] = "+",   [STRAKE_OP_MULTIPLY] = "*", [STRAKE_OP_MIN] = "min",
      [STRAKE_OP_MAX] = "max", [STRAKE_OP_AND] = "&",      [STRAKE_OP_OR] = "|",
      [STRAKE_OP_XOR] = "^"};
  for (size_t op = STRAKE_OP_ADD; op < STRAKE_COUNT_OF(builtin); op++)
    if (strcmp(name, builtin[op]) == 0) job->op = (strake_operator)op;
  if ((job->op == STRAKE_OP_MIN || job->op == STRAKE_OP_MAX) && source_defines(job->source, name))
    job->op = STRAKE_OP_USER;

  if (job->op == STRAKE_OP_USER) {
    job->user_op = name;
    return strake_check_function("op", name, job->source);
  }
  const bool bitwise = job->op >= STRAKE_OP_AND;
  if (bitwise ? strake_type_is_integer(job->accumulator) : strake_type_is_builtin(job->accumulator))
    return STRAKE_OK;
  return STRAKE_INVALID("op: the built-in \"%s\" needs %s accumulator, not %s", name,
                        bitwise ? "an integer" : "a built-in", strake_type_name(job->accumulator));
}

static strake_status check_map(strake_scan_job *job) {
  if (job->map_inputs > job->inputs)
    return STRAKE_INVALID("map_inputs: %zu is more than the %zu inputs", job->map_inputs,
                          job->inputs);
  if (job->map) {
    if (job->map_inputs == 0) job->map_inputs = job->inputs;
    STRAKE_TRY(strake_check_function("map", job->map, job->source));
  } else {
    if (job->map_inputs > 1) return STRAKE_INVALID("map_inputs is set, but map is NULL");
    job->map_inputs = 1;
    STRAKE_TRY(strake_check_conversion("in[0]", job->in[0], "accumulator", job->accumulator));
  }
  if (job->inputs > job->map_inputs && !job->finish)
    return STRAKE_INVALID("%s is set, but neither map nor finish takes it",
                          strake_input_names[job->map_inputs]);
  return STRAKE_OK;
}

static bool stores_empty_prefix(const strake_scan_job *job) {
  if (job->init.kind) return false;
  return job->n ? job->exclusive && (job->out.kind || job->finish) : job->total.kind != 0;
}

static strake_status check_functions(strake_scan_job *job, const char *op) {
  STRAKE_TRY(choose_operator(job, op ? op : "+"));
  STRAKE_TRY(check_map(job));
  STRAKE_TRY(strake_check_function("finish", job->finish, job->source));
  if (job->user_op && stores_empty_prefix(job))
    return STRAKE_INVALID("init must be set: %s has no known identity to store for an empty prefix",
                          job->user_op);
  const strake_view others[] = {job->out, job->init, job->total};
  return strake_check_source(&job->source,
                             job->map || job->user_op || job->finish ||
                                 strake_any_user_type(job->in, job->inputs) ||
                                 strake_any_user_type(others, STRAKE_COUNT_OF(others)));
}

static strake_status check_overlap(const strake_scan_job *job) {
  STRAKE_TRY(strake_check_output_overlap("out", job->out, job->in, job->inputs, job->n));
  STRAKE_TRY(strake_check_apart("out", job->out, job->n, "init", job->init, 1));
  STRAKE_TRY(strake_check_apart("total", job->total, 1, "out", job->out, job->n));
  for (size_t i = 0; i < job->inputs; i++)
    STRAKE_TRY(
        strake_check_apart("total", job->total, 1, strake_input_names[i], job->in[i], job->n));
  if (strake_same_items(job->total, job->init, 1)) return STRAKE_OK;
  return strake_check_apart("total", job->total, 1, "init", job->init, 1);
}

strake_status strake_scan_sized(strake_policy *policy, const strake_scan_args *args, size_t size) {
  STRAKE_REQUIRE_SLOT(policy, scan);
  strake_scan_args given;
  STRAKE_TRY(strake_read_args(args, size, &given, sizeof given));
  STRAKE_TRY(refuse_segments(&given));
  strake_scan_job job = {.n = given.n,
                         .source = given.source,
                         .map = given.map,
                         .finish = given.finish,
                         .map_inputs = given.map_inputs,
                         .out = given.out,
                         .init = given.init,
                         .total = given.total,
                         .accumulator = given.accumulator,
                         .exclusive = given.exclusive || given.n == 0};
  memcpy(job.in, given.in, sizeof job.in);

  strake_value_store values;
  values.used = 0;
  STRAKE_TRY(check_views(&job, &values));
  STRAKE_TRY(choose_accumulator(&job));
  STRAKE_TRY(check_functions(&job, given.op));
  STRAKE_TRY(check_overlap(&job));
  return job.n || job.total.kind ? policy->backend->scan(policy, &job) : STRAKE_OK;
}
