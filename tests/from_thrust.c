#include "from_thrust.h"

#include "from_thrust_shorthand.h"

#define check(call) (status = status == STRAKE_OK ? (call) : status)

#define ROW(name, source_text, effect, ...)    \
  if (number-- == 0) {                         \
    const char *source = source_text;          \
    (void)source;                              \
    __VA_ARGS__;                               \
    return (thrust_row){name, effect, status}; \
  }

thrust_row run_thrust_row(const thrust_scope *scope, size_t number) {
  strake_policy *policy = scope->policy;
  const size_t n = scope->n;
  const strake_view x = scope->x, y = scope->y, keys = scope->keys, order = scope->order;
  const strake_view out = scope->out, out2 = scope->out2, result = scope->result;
  strake_status status = STRAKE_OK;
#include "from_thrust_rows.h"
  return (thrust_row){NULL, NULL, status};
}
