#include "backend/jit/source/looped_structs.h"

#include "backend/jit/source/declarator.h"

#define PLAIN "strake_plain_"
/* No name of the source's can hide this one. */
#define LOOPED "strake_looped_"

bool strake_may_loop_structs(const char *expansion, bool has_large_item) {
  static const char *const packing[] = {"pack", "packed", "__packed__", NULL};
  const char *body_end = expansion;
  bool may_be_large = has_large_item;
  for (strake_token token = strake_first_token(expansion); token.length;
       token = strake_next_token(token)) {
    if (strake_token_is_any(token, packing)) return false;
    may_be_large |= token.text < body_end && strake_token_is(token, "[");
    if (token.text < body_end || token.in_directive || !strake_token_is(token, "struct")) continue;
    strake_token tag, body;
    strake_read_aggregate_head(token, &tag, &body);
    if (body.length) body_end = strake_closing_token(body).text;
  }
  return may_be_large;
}

static const strake_declaration *struct_named(const strake_declarations *declared,
                                              strake_token name, strake_declared kind) {
  const strake_declaration *found = strake_find_declared(declared, name, kind);
  return found ? found->struct_name : NULL;
}

bool strake_needs_plain_struct(strake_token open) {
  const strake_token first = strake_next_code(open);
  return !strake_token_is(first, "0") || !strake_token_is(strake_next_code(first), "}");
}

bool strake_loop_use(const strake_declarations *declared, strake_token token, copier *copy) {
  const bool is_tag = strake_token_is(token, "struct");
  const strake_token last = is_tag ? strake_next_code(token) : token;
  const strake_declaration *name =
      struct_named(declared, last, is_tag ? STRAKE_DECLARED_TAG : STRAKE_DECLARED_OTHER);
  if (!name) return false;
  if (token.text < name->struct_end) {
    if (!is_tag) replace(copy, token, PLAIN "%.*s");
    return true;
  }
  if (is_tag) {
    blank(copy, token);
    blank(copy, last);
    fprintf(copy->out, LOOPED "%zu", (size_t)(name - declared->list));
  }
  const strake_token variable = strake_next_code(last), equals = strake_next_code(variable);
  const strake_token open = strake_next_code(equals);
  if (strake_token_is(equals, "=") && strake_token_is(open, "{") &&
      strake_needs_plain_struct(open)) {
    copy_up_to(copy, open.text);
    fprintf(copy->out, " strake_plain<decltype(%.*s)>", (int)variable.length, variable.text);
  }
  return true;
}

void strake_loop_declaration(const strake_declarations *declared,
                             const strake_declaration *declaration, size_t above, copier *copy) {
  const strake_declaration *name = declaration->struct_name;
  if (!name || declaration->end != name->struct_end) return;
  const bool is_tag = name->kind == STRAKE_DECLARED_TAG;
  const char *prefix = is_tag ? "struct " : PLAIN, *text = name->name.text;
  const int length = (int)name->name.length;
  const size_t number = (size_t)(name - declared->list);
  copy_up_to(copy, declaration->end + 1);
  fprintf(copy->out,
          " typedef STRAKE_LOOPED_ABOVE(%zu, %s%.*s) " LOOPED
          "%zu;"
          " static_assert(alignof(" LOOPED "%zu) == alignof(%s%.*s));",
          above, prefix, length, text, number, number, prefix, length, text);
  if (!is_tag) fprintf(copy->out, " typedef " LOOPED "%zu %.*s;", number, length, text);
}
