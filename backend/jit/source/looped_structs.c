#include "backend/jit/source/looped_structs.h"

#define PLAIN "strake_plain_"

bool strake_may_loop_structs(const char *expansion) {
  static const char *const words[] = {"pack", "packed", "__packed__", NULL};
  for (strake_token token = strake_first_token(expansion); token.length;
       token = strake_next_token(token))
    if (strake_token_is_any(token, words)) return false;
  return true;
}

static const strake_declaration *struct_named(const strake_declarations *declared,
                                              strake_token name, strake_declared kind) {
  const strake_declaration *found = strake_find_declared(declared, name, kind);
  return found ? found->struct_name : NULL;
}

/* The typedef that the type at `*last` stands for. Moves `*last` to the type's last token. */
static const strake_declaration *read_type(const strake_declarations *declared,
                                           strake_token *last) {
  if (!strake_token_is(*last, "struct"))
    return struct_named(declared, *last, STRAKE_DECLARED_OTHER);
  *last = strake_next_code(*last);
  return struct_named(declared, *last, STRAKE_DECLARED_TAG);
}

/* Puts `format`, with the struct's name in it, in place of those tokens. */
static void replace_all(copier *copy, strake_token first, strake_token last, const char *format,
                        const strake_declaration *name) {
  for (; first.text <= last.text && first.length; first = strake_next_code(first))
    blank(copy, first);
  fprintf(copy->out, format, (int)name->name.length, name->name.text);
}

/* Only the plain struct can be initialised by braces. */
static void rewrite_braces(copier *copy, strake_token open, const strake_declaration *name) {
  const strake_token first = strake_next_code(open), close = strake_next_code(first);
  copy_up_to(copy, open.text);
  if (strake_token_is(first, "0") && strake_token_is(close, "}"))
    replace_all(copy, open, close, "STRAKE_ZERO_OF(%.*s)", name);
  else
    fprintf(copy->out, " " PLAIN "%.*s", (int)name->name.length, name->name.text);
}

static bool rewrite_literal(const strake_declarations *declared, strake_token open, copier *copy) {
  strake_token last = strake_next_code(open);
  const strake_declaration *name = read_type(declared, &last);
  const strake_token close = strake_next_code(last), brace = strake_next_code(close);
  if (!name || !strake_token_is(close, ")") || !strake_token_is(brace, "{")) return false;
  replace_all(copy, open, close, "", name);
  rewrite_braces(copy, brace, name);
  return true;
}

bool strake_loop_use(const strake_declarations *declared, strake_token token, copier *copy) {
  if (strake_token_is(token, "(")) return rewrite_literal(declared, token, copy);
  strake_token last = token;
  const strake_declaration *name = read_type(declared, &last);
  if (!name) return false;
  if (token.text < name->struct_end) {
    if (last.text == token.text) replace(copy, token, PLAIN "%.*s");
    return true;
  }
  replace_all(copy, token, last, "%.*s", name);
  const strake_token equals = strake_next_code(strake_next_code(last));
  if (strake_token_is(equals, "=") && strake_token_is(strake_next_code(equals), "{"))
    rewrite_braces(copy, strake_next_code(equals), name);
  return true;
}

void strake_loop_declaration(const strake_declaration *declaration, size_t above, copier *copy) {
  const strake_declaration *name = declaration->struct_name;
  if (!name || declaration->end != name->struct_end) return;
  const int length = (int)name->name.length;
  const char *text = name->name.text;
  copy_up_to(copy, declaration->end + 1);
  fprintf(copy->out,
          " typedef STRAKE_LOOPED_ABOVE(%zu, " PLAIN
          "%.*s) %.*s;"
          " static_assert(alignof(%.*s) == alignof(" PLAIN "%.*s));",
          above, length, text, length, text, length, text, length, text);
}
