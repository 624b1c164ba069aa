/* Operators by the names that callers and tuning rows give them, and what a scan does with one. */
#ifndef STRAKE_POLICY_OPERATORS_H
#define STRAKE_POLICY_OPERATORS_H

#include <strake/backend.h>

/* NULL for STRAKE_OP_USER. */
static inline const char *strake_builtin_operator_name(strake_operator op) {
  static const char *const names[] = {
      [STRAKE_OP_ADD] = "+",   [STRAKE_OP_MULTIPLY] = "*", [STRAKE_OP_MIN] = "min",
      [STRAKE_OP_MAX] = "max", [STRAKE_OP_AND] = "&",      [STRAKE_OP_OR] = "|",
      [STRAKE_OP_XOR] = "^",   [STRAKE_OP_SUBTRACT] = "-"};
  return names[op];
}

static inline const char *strake_operator_name(const strake_scan_job *job) {
  return job->user_op ? job->user_op : strake_builtin_operator_name(job->op);
}

static inline bool strake_scan_is_reduction(const strake_scan_job *job) {
  return !job->out.kind && !job->finish;
}

#endif
