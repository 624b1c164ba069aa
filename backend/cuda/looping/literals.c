/* Rewrites what is in an initialiser's braces, and gives a large literal's to its twin. */
#include <string.h>

#include "backend/cuda/looping/looper.h"
#include "backend/jit/source/declarator.h"

static bool names_member(strake_token token, const char *end) {
  for (; token.text < end; token = strake_next_code(token))
    if (strake_token_is(token, ".") || strncmp(token.text, "->", 2) == 0) return true;
  return false;
}

/* Copies what is between `open` and `close`. If it `is_built` into a twin, it is no constant. */
static void rewrite_items(looper *self, strake_token open, strake_token close, bool is_built) {
  self->nesting++;
  const char *item_end = open.text;
  for (strake_token before = open, token = strake_next_code(open);
       token.text < close.text && self->nesting < STRAKE_MAX_NESTING;
       before = token, token = strake_next_code(token)) {
    if (is_built && self->packs && token.text >= item_end && strake_token_is_mark(before, "{,=") &&
        !strake_token_is_mark(token, "{.")) {
      const strake_token end = strake_skip_expression(token);
      item_end = end.text;
      if (names_member(token, item_end)) {
        copy_up_to(&self->copy, token.text);
        fputs(" strake_aligned(", self->copy.out);
        rewrite_items(self, before, end, false);
        fputc(')', self->copy.out);
      }
    }
    if (token.text >= self->copy.written && !strake_loop_literal(self, before, &token))
      strake_loop_stored_name(self, before, token);
  }
  self->nesting--;
  copy_up_to(&self->copy, close.text);
}

void strake_rewrite_braces(looper *self, strake_token open, strake_token close, bool is_built) {
  rewrite_items(self, open, close, is_built);
  copy_through(self, close);
}

bool strake_starts_literal(strake_token before, strake_token name) {
  static const char *const leads[] = {"return", "else", "do", "sizeof", NULL};
  static const char *const keywords[] = {"else",  "do",    "enum",      "struct",
                                         "union", "const", "namespace", NULL};
  return strake_token_is_word(name) && strake_token_is(strake_next_code(name), "{") &&
         !strake_token_is_any(name, keywords) &&
         (!strake_token_is_word(before) || strake_token_is_any(before, leads));
}

bool strake_loop_literal(looper *self, strake_token before, strake_token *token) {
  const strake_token name = *token;
  if (!strake_starts_literal(before, name)) return false;
  const strake_token open = strake_next_code(name), close = strake_closing_token(open);
  const size_t place = place_of(self, name);
  const bool is_built = is_large(self, place) && !self->is_in_constant;
  const int length = (int)name.length;
  FILE *out = self->copy.out;
  replace(&self->copy, name, " ");
  if (is_built)
    fprintf(out, "strake_literal<%.*s>(STRAKE_INITIALISE(%.*s)", length, name.text, length,
            name.text);
  else if (is_large(self, place))
    fprintf(out, "strake_twin_of<%.*s>", length, name.text);
  else
    fprintf(out, "STRAKE_PROBED(%zu, %.*s)", exact_probe(place), length, name.text);
  strake_rewrite_braces(self, open, close, is_built);
  if (is_built) fputs("}; })", out);
  *token = close;
  return true;
}
