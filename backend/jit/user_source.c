#include "backend/jit/user_source.h"

#include <string.h>

#include "policy/definitions.h"
#include "policy/error.h"

/* Whether a ( after `before` opens an operand, rather than a condition or an argument list. */
static bool operand_may_follow(strake_token before, strake_token two_before) {
  static const char *const keywords[] = {"return", "else", "do", "sizeof", NULL};
  if (!strake_token_is_word(before) || strake_token_is_any(before, keywords)) return true;
  const bool is_macro_name = before.in_directive && strake_token_is(two_before, "define");
  return is_macro_name && before.text[before.length] != '(';
}

/* The type's name if `open` starts `(name){`, else a token of length 0. */
static strake_token literal_type(strake_token open) {
  static const char *const prefixes[] = {"const", "struct", "union", NULL};
  strake_token name = strake_next_token(open);
  while (strake_token_is_any(name, prefixes)) name = strake_next_token(name);
  const strake_token close = strake_next_token(name);
  const bool is_literal = strake_token_is_word(name) && !strake_token_is(name, "void") &&
                          strake_token_is(close, ")") &&
                          strake_token_is(strake_next_token(close), "{");
  return is_literal ? name : (strake_token){"", 0, false};
}

/* `(affine){a, b}` becomes ` affine {a, b}`. */
static void write_with_cxx_literals(const char *source, FILE *text) {
  const char *written = source;
  strake_token before = {"", 0, false}, two_before = before, name = before;
  for (strake_token token = strake_first_token(source); token.length;
       token = strake_next_token(token)) {
    if (strake_token_is(token, "(") && operand_may_follow(before, two_before))
      name = literal_type(token);
    if (name.length && token.text != name.text) {
      fprintf(text, "%.*s%*s", (int)(token.text - written), written, (int)token.length, "");
      written = token.text + token.length;
      if (strake_token_is(token, ")")) name.length = 0;
    }
    two_before = before;
    before = token;
  }
  fputs(written, text);
}

const char *const strake_standard_headers[STRAKE_STANDARD_HEADERS] = {
    "float.h", "limits.h", "math.h", "stdbool.h", "stddef.h", "stdint.h", "stdlib.h", "string.h"};

static bool names_standard_header(const char *text) {
  for (size_t i = 0; i < STRAKE_STANDARD_HEADERS; i++) {
    const size_t length = strlen(strake_standard_headers[i]);
    if (strncmp(text, strake_standard_headers[i], length) == 0 && text[length] == '>') return true;
  }
  return false;
}

strake_status strake_check_includes(const char *source) {
  static const char *const directives[] = {"include", "include_next", "import", NULL};
  for (strake_token token = strake_first_token(source); token.length;
       token = strake_next_token(token)) {
    if (!strake_token_is(token, "#")) continue;
    const strake_token directive = strake_next_token(token), open = strake_next_token(directive);
    const bool is_standard = strake_token_is(open, "<") && names_standard_header(open.text + 1);
    if (!strake_token_is_any(directive, directives) || is_standard) continue;
    unsigned line = 1;
    for (const char *at = source; at < token.text; at++) line += *at == '\n';
    return STRAKE_FAIL(STRAKE_ERROR_COMPILE,
                       "source, line %u: only the standard headers that are already in scope may "
                       "be included\n    %.*s",
                       line, (int)strcspn(token.text, "\n"), token.text);
  }
  return STRAKE_OK;
}

void strake_user_source_open(const char *source, bool for_cxx, FILE *text) {
  fputs("#line 1 \"private names\"\n", text);
  for (strake_definition each = {0}; strake_next_definition(source, &each);) {
    const int length = (int)each.name.length;
    const char *name = each.name.text;
    fprintf(text, "#pragma push_macro(\"%.*s\")\n#undef %.*s\n", length, name, length, name);
    if (each.kind != STRAKE_DEFINES_MACRO)
      fprintf(text, "#define %.*s " STRAKE_PRIVATE_PREFIX "%.*s\n", length, name, length, name);
  }
  fputs("#line 1 \"" STRAKE_SOURCE_FILE "\"\n", text);
  if (for_cxx)
    write_with_cxx_literals(source, text);
  else
    fputs(source, text);
  /* Unfinished source is reported here, while the compiler still names it. The function is an
   * error only inside braces. */
  fputs(
      "\n\nenum { strake_end_of_source }; static inline __attribute__((__unused__)) void "
      "strake_unclosed_brace_in_source(void) {}\n",
      text);
  /* Kernels share structs with the library, which the source's packing must not reach. */
  fputs("#pragma pack()\n", text);
}

void strake_user_source_close(const char *source, FILE *text) {
  for (strake_definition each = {0}; strake_next_definition(source, &each);) {
    const int length = (int)each.name.length;
    fprintf(text, "#undef %.*s\n#pragma pop_macro(\"%.*s\")\n", length, each.name.text, length,
            each.name.text);
  }
}

static strake_token parameter_start(strake_token function, size_t index) {
  strake_token token = strake_next_token(strake_next_token(function));
  for (; index > 0 && token.length; token = strake_next_token(token)) {
    if (strake_token_is(token, ")")) break;
    if (strake_token_is(token, "(")) token = strake_closing_token(token);
    if (strake_token_is(token, ",")) index--;
  }
  return token;
}

bool strake_parameter_type(const char *source, const char *function, size_t index,
                           char type[STRAKE_PARAMETER_TYPE_SIZE]) {
  static const char *const qualifiers[] = {"const", "volatile", "register", NULL};
  const strake_token name = strake_find_definition(source, STRAKE_DEFINES_FUNCTION, function);
  if (!name.length) return false;
  size_t used = 0;
  /* Every word but the last, which is the parameter's own name. */
  for (strake_token word = parameter_start(name, index), next; strake_token_is_word(word);
       word = next) {
    next = strake_next_token(word);
    if (strake_token_is(next, ",") || strake_token_is(next, ")")) return used > 0;
    if (strake_token_is_any(word, qualifiers)) continue;
    if (used + word.length + 2 > STRAKE_PARAMETER_TYPE_SIZE) break;
    used += (size_t)snprintf(type + used, STRAKE_PARAMETER_TYPE_SIZE - used, "%.*s ",
                             (int)word.length, word.text);
  }
  return false;
}
