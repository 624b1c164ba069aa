#include "backend/jit/source/user_source.h"

#include <string.h>

#include "backend/jit/source/copier.h"
#include "backend/jit/source/includes.h"

enum { ORDINARY_NAMES = STRAKE_DECLARED_FUNCTION | STRAKE_DECLARED_OTHER };

static strake_token next_alike(strake_token token) {
  return token.in_directive ? strake_next_in_directive(token) : strake_next_code(token);
}

/* If `open` starts `(affine){a, b}`, makes that ` affine {a, b}`. After most words, a ( opens a
 * condition or an argument list instead. */
static void rewrite_literal(copier *copy, strake_token before, strake_token open) {
  static const char *const keywords[] = {"return", "else", "do", "sizeof", "__extension__", NULL};
  static const char *const prefixes[] = {"const", "struct", "union", NULL};
  if (strake_token_is_word(before) && !strake_token_is_any(before, keywords)) return;
  strake_token name = next_alike(open);
  while (strake_token_is_any(name, prefixes)) name = next_alike(name);
  const strake_token close = next_alike(name);
  if (!strake_token_is_word(name) || strake_token_is(name, "void") ||
      !strake_token_is(close, ")") || !strake_token_is(next_alike(close), "{"))
    return;
  for (strake_token token = open; token.text <= close.text; token = next_alike(token))
    if (token.text != name.text) blank(copy, token);
}

/* An attribute may have the name of something that the source declares. */
static void protect_attributes(const strake_user_source *source, copier *copy, strake_token word) {
  strake_token token = strake_next_code(strake_next_code(word));
  while (strake_token_is_mark(token, "(,")) {
    token = strake_next_code(token);
    if (!strake_token_is_word(token)) return;
    if (strake_find_declared(&source->declarations, token, ORDINARY_NAMES | STRAKE_DECLARED_TAG))
      replace(copy, token, "__%.*s__");
    token = strake_next_code(token);
    if (strake_token_is(token, "(")) token = strake_next_code(strake_closing_token(token));
  }
}

static bool is_about_a_macro(strake_token directive) {
  static const char *const words[] = {"define", "undef", NULL};
  return strake_token_is_any(strake_next_in_directive(directive), words);
}

/* A #define turns them off at once. As in C, only an #include turns them on again. */
typedef struct asserts {
  bool has_ndebug, are_off;
} asserts;

static void follow_ndebug(asserts *state, strake_token directive) {
  const strake_token word = strake_next_in_directive(directive);
  const strake_token name = strake_next_in_directive(word);
  if (strake_token_is(name, "NDEBUG")) {
    state->has_ndebug = strake_token_is(word, "define");
    state->are_off |= state->has_ndebug;
  }
  if (strake_token_is(name, STRAKE_ASSERT_MARK)) state->are_off = state->has_ndebug;
}

/* The pragma that lets clang fuse a * b + c ends here. Else NULL. */
static const char *end_of_contraction(strake_token token) {
  if (strake_opens_directive(token)) {
    const strake_token word = strake_next_in_directive(token);
    const strake_token name = strake_next_in_directive(strake_next_in_directive(word));
    return strake_token_is(word, "pragma") && strake_token_is(name, "FP_CONTRACT")
               ? strake_directive_end(token)
               : NULL;
  }
  if (!strake_token_is(token, "_Pragma")) return NULL;
  const strake_token literal = strake_next_code(strake_next_code(token));
  const strake_token close = strake_next_code(literal);
  return memmem(literal.text, literal.length, "FP_CONTRACT", 11) ? close.text + close.length : NULL;
}

/* Returns whether asserts are off at its end. */
static bool write_code(const strake_user_source *source, FILE *text) {
  const strake_declarations *declared = &source->declarations;
  const strake_declaration *function = declared->list, *last = function + declared->count;
  fputs("#line 1 \"" STRAKE_SOURCE_FILE "\"\n", text);
  copier copy = {source->expansion, text};
  strake_token before = STRAKE_NO_TOKEN;
  long in_braces = 0;
  asserts state = {0};
  const bool has_own_assert = strake_find_named(declared, "assert", ORDINARY_NAMES) != NULL;
  for (strake_token token = strake_first_token(source->expansion); token.length;
       token = strake_next_token(token)) {
    const char *dropped = end_of_contraction(token);
    if (strake_opens_directive(token) && is_about_a_macro(token)) {
      follow_ndebug(&state, token);
      dropped = strake_directive_end(token);
    }
    if (dropped && token.text >= copy.written) {
      copy_up_to(&copy, token.text);
      copy.written = dropped;
    }
    if (token.in_directive) continue;
    while (function < last &&
           (!function->no_return || !function->is_used || function->no_return < token.text))
      function++;
    if (token.text < copy.written) {
      /* It has been replaced. */
    } else if (function < last && function->no_return == token.text) {
      replace(&copy, token, "return " STRAKE_MISSING_RETURN "();%.*s");
    } else if (strake_token_is(token, "__attribute__")) {
      protect_attributes(source, &copy, token);
    } else if (source->for_cxx && strake_token_is(token, "__extension__")) {
      blank(&copy, token);
    } else if (state.are_off && !has_own_assert && strake_token_is(token, "assert") &&
               strake_token_is(strake_next_code(token), "(")) {
      replace(&copy, token, "strake_no_%.*s");
    } else if (source->for_cxx && strake_token_is(token, "(") &&
               (in_braces || !strake_token_is(before, ")"))) {
      /* Not so `int (*pick(void))(int) {`. */
      rewrite_literal(&copy, before, token);
    }
    in_braces += strake_token_is(token, "{") - strake_token_is(token, "}");
    before = token;
  }
  fputs(copy.written, text);
  /* Unfinished source is reported here, while the compiler still names it. The function is an
   * error only inside braces. */
  fputs(
      "\n\nenum { strake_end_of_source }; static inline __attribute__((__unused__)) void "
      "strake_unclosed_brace_in_source(void) {}\n",
      text);
  return state.are_off && !has_own_assert;
}

strake_token strake_find_source(const char *text, const char **end) {
  const char *start = strstr(text, STRAKE_SOURCE_START);
  *end = start ? strstr(start, STRAKE_SOURCE_END) : strchr(text, '\0');
  return start ? strake_next_code(strake_first_token(start)) : strake_first_token(*end);
}

static bool is_private(const strake_user_source *source, const strake_declaration *declaration) {
  if (declaration->kind == STRAKE_DECLARED_TAG) return source->for_cxx && !declaration->is_called;
  return declaration->kind & ORDINARY_NAMES;
}

static bool is_kept_macro(const strake_user_source *source, const strake_declaration *declaration) {
  return source->keeps_macros && declaration->kind == STRAKE_DECLARED_MACRO;
}

/* Compilers search the saved macros one by one, so only those that exist are saved. */
static void save_macro(strake_token name, FILE *text) {
  const int length = (int)name.length;
  fprintf(text, "#ifdef %.*s\n#pragma push_macro(\"%.*s\")\n#undef %.*s\n#endif\n", length,
          name.text, length, name.text, length, name.text);
}

/* A macro may wrap the function of its own name. */
static void write_macro(const strake_user_source *source, strake_token name, FILE *text) {
  const bool wraps = strake_find_declared(&source->declarations, name, ORDINARY_NAMES) != NULL;
  save_macro(name, text);
  fprintf(text, "#define %.*s", (int)name.length, name.text);
  copier copy = {name.text + name.length, text};
  strake_token before = *copy.written == '(' ? name : STRAKE_NO_TOKEN;
  for (strake_token token = strake_next_in_directive(name); token.length;
       before = token, token = strake_next_in_directive(token)) {
    if (token.text < copy.written) continue;
    if (source->for_cxx && strake_token_is(token, "__extension__"))
      blank(&copy, token);
    else if (wraps && strake_token_compare(token, name) == 0)
      replace(&copy, token, STRAKE_PRIVATE_PREFIX "%.*s");
    else if (source->for_cxx && strake_token_is(token, "("))
      rewrite_literal(&copy, before, token);
  }
  copy_up_to(&copy, strake_directive_end(name));
  fputc('\n', text);
}

void strake_user_source_open(const strake_user_source *source, FILE *text) {
  const strake_declaration *list = source->declarations.list;
  const size_t count = source->declarations.count;
  fputs("#line 1 \"private names\"\nSTRAKE_INLINE void " STRAKE_MISSING_RETURN "(void) {}\n", text);
  fputs("#define strake_no_assert(...) ((void)0)\n", text);
  for (const strake_declaration *each = list; each < list + count; each++) {
    if (!is_private(source, each)) continue;
    const int length = (int)each->name.length;
    save_macro(each->name, text);
    fprintf(text, "#define %.*s " STRAKE_PRIVATE_PREFIX "%.*s\n", length, each->name.text, length,
            each->name.text);
  }
  if (source->looped_above.bytes)
    fprintf(text, STRAKE_SOURCE_START "%zu\n#define STRAKE_LOOPED_SCALARS %zu\n",
            source->looped_above.bytes, source->looped_above.scalars);
  const bool has_no_asserts = write_code(source, text);
  if (source->looped_above.bytes) fputs(STRAKE_SOURCE_END, text);
  if (has_no_asserts) fputs("#undef assert\n#define assert strake_no_assert\n", text);
  /* Kernels share structs with the library, which the source's packing must not reach. */
  fputs("#pragma pack()\n#line 1 \"the source's macros\"\n", text);
  for (const strake_declaration *each = list; each < list + count; each++)
    if (is_kept_macro(source, each)) write_macro(source, each->name, text);
}

void strake_user_source_close(const strake_user_source *source, FILE *text) {
  const strake_declaration *list = source->declarations.list;
  for (const strake_declaration *each = list; each < list + source->declarations.count; each++) {
    if (!is_private(source, each) && !is_kept_macro(source, each)) continue;
    const int length = (int)each->name.length;
    fprintf(text, "#undef %.*s\n#pragma pop_macro(\"%.*s\")\n", length, each->name.text, length,
            each->name.text);
  }
}
