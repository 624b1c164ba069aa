#include "algorithms/operators.h"

#include <string.h>

#include "algorithms/arguments.h"
#include "policy/error.h"
#include "policy/operators.h"
#include "policy/registry.h"
#include "policy/types.h"
#include "policy/vtable.h"

static strake_status source_defines(strake_policy *policy, const char *source, const char *name,
                                    bool *defines) {
  *defines = false;
  STRAKE_TRY(strake_check_source(&source, source != NULL));
  if (!source || !strake_source_may_define(source, name)) return STRAKE_OK;
  if (!STRAKE_HAS_SLOT(policy->backend, defines))
    STRAKE_TRY(strake_builtin_backends[0]->open(NULL, 0, &policy)); /* seq, which needs no close */
  return policy->backend->defines(policy, source, name, defines);
}

strake_status strake_choose_operator(strake_policy *policy, const char *name, const char *source,
                                     strake_type type, strake_operator *op, const char **user_op) {
  *op = STRAKE_OP_USER;
  for (strake_operator each = STRAKE_OP_ADD; each <= STRAKE_OP_XOR; each++)
    if (strcmp(name, strake_builtin_operator_name(each)) == 0) *op = each;
  bool is_own = false;
  if (*op == STRAKE_OP_MIN || *op == STRAKE_OP_MAX)
    STRAKE_TRY(source_defines(policy, source, name, &is_own));
  if (is_own) *op = STRAKE_OP_USER;

  if (*op == STRAKE_OP_USER) {
    *user_op = name;
    return strake_check_function("op", name, source);
  }
  const bool bitwise = *op >= STRAKE_OP_AND;
  if (bitwise ? strake_type_is_integer(type) : strake_type_is_builtin(type)) return STRAKE_OK;
  return STRAKE_INVALID("op: the built-in \"%s\" needs %s accumulator, not %s", name,
                        bitwise ? "an integer" : "a built-in", strake_type_name(type));
}
