/* A function that takes a looped struct by value is not inlined. Its argument is in memory anyway,
 * and each inlined copy would unroll its loops again. A wrong guess here costs only time. */
#include "backend/cuda/looping/looper.h"
#include "backend/jit/source/declarator.h"

static bool is_looped_value(const looper *self, const strake_declarator *each) {
  if (each->is_derived) return false;
  if (each->body.length) return is_large(self, (size_t)(each->aggregate.text - self->text));
  return find_named_place(self, &self->looped_types, each->type) != 0;
}

void strake_note_looped_typedef(looper *self, strake_token keyword) {
  strake_declarator each = {.end = keyword};
  do {
    each = strake_read_declarator(strake_next_code(each.end), &each);
    if (each.name.length && is_looped_value(self, &each))
      add_place(&self->looped_types, place_of(self, each.name));
  } while (strake_token_is(each.end, ","));
}

void strake_keep_apart(looper *self, strake_token name) {
  const strake_token open = strake_next_code(name);
  if (!strake_token_is_word(name) || !strake_token_is(open, "(") ||
      !strake_token_is(strake_next_code(strake_closing_token(open)), "{"))
    return;
  strake_declarator each = {.end = open};
  do {
    each = strake_read_declarator(strake_next_code(each.end), NULL);
    if (!is_looped_value(self, &each)) continue;
    replace(&self->copy, name, " __noinline__ %.*s");
    return;
  } while (strake_token_is(each.end, ","));
}
