#include "backend/jit/source/survey.h"

#include <ctype.h>
#include <string.h>

enum { MAX_DEPTH = 32 };

static bool is_number(strake_token token) { return isdigit((unsigned char)*token.text); }

static bool ends_operand(strake_token token) {
  return is_number(token) || strake_token_is_mark(token, ")]") ||
         (strake_token_is_word(token) && !strake_token_is(token, "return"));
}

/* As in `(int)*p`. */
static bool casts_a_read(strake_token open) {
  strake_token token = strake_next_code(open);
  while (strake_token_is_word(token)) token = strake_next_code(token);
  return strake_token_is(token, ")") && strake_token_is(strake_next_code(token), "*");
}

/* By a loop, a choice among whole structs, an address that varies, or a function that takes one. */
static bool may_read_any_field(strake_token before, strake_token token) {
  static const char *const words[] = {"for", "while",  "goto",   "if",     "switch",
                                      "?",   "memcpy", "memset", "printf", NULL};
  const strake_token next = strake_next_code(token), after = strake_next_code(next);
  if (strake_token_is(token, "[")) return !is_number(next) || !strake_token_is(after, "]");
  if (strake_token_is(token, "(")) return casts_a_read(token);
  if (strake_token_is(token, "*")) {
    const bool only_stores = after.text[0] == '=' && after.text[1] != '=';
    return !ends_operand(before) && !only_stores;
  }
  return strake_token_is_any(token, words) || strncmp(token.text, "->", 2) == 0 ||
         strncmp(token.text, "strake_", 7) == 0;
}

/* Not the `while (0)` of a macro. */
static bool is_loop(strake_token token) {
  return strake_token_is(token, "for") ||
         (strake_token_is(token, "while") &&
          !strake_token_is(strake_next_code(strake_next_code(token)), "0"));
}

static void visit(strake_declarations *all, const strake_declaration *function, int depth,
                  strake_survey *survey) {
  if (!function || function->is_surveyed || depth == MAX_DEPTH) return;
  all->list[function - all->list].is_surveyed = true;
  for (strake_token before = function->name, token = strake_next_code(before);
       token.length && token.text < function->end;
       before = token, token = strake_next_code(token)) {
    survey->loops += is_loop(token);
    survey->multiplies |= strake_token_is(token, "*") && ends_operand(before);
    survey->reads_any_field |= may_read_any_field(before, token);
    visit(all, strake_find_declared(all, token, STRAKE_DECLARED_FUNCTION), depth + 1, survey);
  }
}

void strake_survey_function(strake_declarations *declarations, const char *name,
                            strake_survey *survey) {
  const strake_declaration *function =
      strake_find_named(declarations, name, STRAKE_DECLARED_FUNCTION);
  survey->reads_any_field |=
      !function || strake_find_named(declarations, name, STRAKE_DECLARED_MACRO);
  visit(declarations, function, 0, survey);
}
