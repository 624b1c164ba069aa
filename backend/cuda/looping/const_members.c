/* A constructor cannot copy a const member, and a const array of scalars cannot do without its
 * initialiser. Nothing that C accepts needs that word, so it is dropped. */
#include "backend/cuda/looping/looper.h"
#include "backend/jit/source/declarator.h"
#include "policy/arithmetic.h"

static size_t find_const_type(const looper *self, strake_token name) {
  size_t i = 0;
  while (i < self->const_type_count && strake_token_compare(self->const_types[i], name) != 0) i++;
  return i;
}

bool strake_makes_const(const looper *self, strake_token token) {
  const bool is_type = find_const_type(self, token) < self->const_type_count &&
                       strake_token_is_word(strake_next_code(token));
  if (!is_type && !strake_token_is(token, "const")) return false;
  while (strake_token_is_word(token)) token = strake_next_code(token);
  return !strake_token_is_mark(token, "*(");
}

void strake_drop_const(looper *self, strake_token token) {
  if (strake_token_is(token, "const"))
    blank(&self->copy, token);
  else
    replace(&self->copy, token, "strake_mutable_%.*s");
}

void strake_note_typedef(looper *self, strake_token keyword) {
  strake_declarator each = {.end = keyword};
  do {
    each = strake_read_declarator(strake_next_code(each.end), &each);
    const size_t hidden = find_const_type(self, each.name);
    if (hidden < self->const_type_count)
      self->const_types[hidden] = self->const_types[--self->const_type_count];
  } while (strake_token_is(each.end, ","));

  each = strake_read_declarator(keyword, NULL);
  strake_token word = keyword;
  while (word.text < each.name.text && !strake_makes_const(self, word))
    word = strake_next_code(word);
  if (!each.name.length || word.text >= each.name.text || each.body.length ||
      !strake_token_is(each.end, ";") ||
      self->const_type_count == STRAKE_COUNT_OF(self->const_types))
    return;
  FILE *out = self->copy.out;
  copy_through(self, each.end);
  write_on_one_line(keyword, word.text, out);
  if (!strake_token_is(word, "const"))
    fprintf(out, "strake_mutable_%.*s", (int)word.length, word.text);
  write_on_one_line(strake_next_code(word), each.name.text, out);
  fprintf(out, "strake_mutable_%.*s", (int)each.name.length, each.name.text);
  write_on_one_line(strake_next_code(each.name), each.end.text + 1, out);
  self->const_types[self->const_type_count++] = each.name;
}
