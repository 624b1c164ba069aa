#include "algorithms/operators.h"

#include <string.h>

#include "algorithms/arguments.h"
#include "policy/definitions.h"
#include "policy/error.h"
#include "policy/operators.h"
#include "policy/types.h"

static bool source_defines(const char *source, const char *name) {
  return source && strstr(source, name) &&
         (strake_find_definition(source, STRAKE_DEFINES_FUNCTION, name).length ||
          strake_find_definition(source, STRAKE_DEFINES_MACRO, name).length);
}

strake_status strake_choose_operator(const char *name, const char *source, strake_type type,
                                     strake_operator *op, const char **user_op) {
  *op = STRAKE_OP_USER;
  for (strake_operator each = STRAKE_OP_ADD; each <= STRAKE_OP_XOR; each++)
    if (strcmp(name, strake_builtin_operator_name(each)) == 0) *op = each;
  if ((*op == STRAKE_OP_MIN || *op == STRAKE_OP_MAX) && source_defines(source, name))
    *op = STRAKE_OP_USER;

  if (*op == STRAKE_OP_USER) {
    *user_op = name;
    return strake_check_function("op", name, source);
  }
  const bool bitwise = *op >= STRAKE_OP_AND;
  if (bitwise ? strake_type_is_integer(type) : strake_type_is_builtin(type)) return STRAKE_OK;
  return STRAKE_INVALID("op: the built-in \"%s\" needs %s accumulator, not %s", name,
                        bitwise ? "an integer" : "a built-in", strake_type_name(type));
}
