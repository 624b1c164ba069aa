#include "backend/jit/source/field_reads.h"

#include <ctype.h>

enum { MAX_DEPTH = 32 };

static bool is_number(strake_token token) { return isdigit((unsigned char)*token.text); }

static bool ends_operand(strake_token token) {
  return is_number(token) || strake_token_is_mark(token, ")]") ||
         (strake_token_is_word(token) && !strake_token_is(token, "return"));
}

/* To reach more, even a loop needs a subscript that varies, a pointer or a memcpy. */
static bool may_read_any_field(strake_token before, strake_token token) {
  const strake_token next = strake_next_code(token), after = strake_next_code(next);
  if (strake_token_is(token, "[")) return !is_number(next) || !strake_token_is(after, "]");
  if (strake_token_is(token, "*")) {
    const bool only_stores = after.text[0] == '=' && after.text[1] != '=';
    return !ends_operand(before) && !only_stores;
  }
  return strake_token_is(token, "memcpy");
}

static bool search(strake_declarations *all, const strake_declaration *function, int depth) {
  if (function->is_searched) return true;
  if (depth == MAX_DEPTH) return false;
  all->list[function - all->list].is_searched = true;
  for (strake_token before = function->name, token = strake_next_code(before);
       token.length && token.text < function->end;
       before = token, token = strake_next_code(token)) {
    if (may_read_any_field(before, token)) return false;
    const strake_declaration *named = strake_find_declared(all, token, STRAKE_DECLARED_FUNCTION);
    if (named && !search(all, named, depth + 1)) return false;
  }
  return true;
}

bool strake_reads_fixed_fields(strake_declarations *declarations, const char *name) {
  if (strake_find_named(declarations, name, STRAKE_DECLARED_MACRO)) return false;
  const strake_declaration *function =
      strake_find_named(declarations, name, STRAKE_DECLARED_FUNCTION);
  return function && search(declarations, function, 0);
}
