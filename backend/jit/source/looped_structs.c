#include "backend/jit/source/looped_structs.h"

#include "backend/jit/source/declarator.h"

#define PLAIN "strake_plain_"
/* No name of the source's can hide this one. */
#define LOOPED "strake_looped_"

static bool starts_struct(strake_token token) {
  return strake_token_is(token, "struct") || strake_token_is(token, "union");
}

static const strake_declaration *struct_named(const strake_declarations *declared,
                                              strake_token name, strake_declared kind) {
  const strake_declaration *found = strake_find_declared(declared, name, kind);
  return found ? found->struct_name : NULL;
}

/* Whether this defines a union whose first member may be more than one row of scalars. */
static bool starts_deep_union(const strake_declarations *declared, strake_token token) {
  if (token.in_directive || !strake_token_is(token, "union")) return false;
  strake_token tag, body;
  strake_read_aggregate_head(token, &tag, &body);
  size_t dimensions = 0;
  for (token = body; token.length && !strake_token_is_mark(token, ";}");
       token = strake_next_code(token)) {
    if (starts_struct(token) || strake_find_declared(declared, token, STRAKE_DECLARED_OTHER))
      return true;
    if (!strake_token_is(token, "[")) continue;
    dimensions++;
    token = strake_closing_token(token);
  }
  return dimensions > 1;
}

/* Returns whether the token is in the head or the body of a struct's definition. */
static bool follow_bodies(strake_token token, const char **body_end) {
  if (*body_end && token.text < *body_end) return true;
  if (token.in_directive || !starts_struct(token)) return false;
  strake_token tag, body;
  strake_read_aggregate_head(token, &tag, &body);
  if (body.length) *body_end = strake_closing_token(body).text;
  return false;
}

bool strake_survey_structs(strake_looper *self, const char *expansion) {
  static const char *const packing[] = {"pack", "packed", "__packed__", NULL};
  const char *body_end = NULL;
  bool may_be_large = false, has_deep_union = false, nests_braces = false;
  for (strake_token token = strake_first_token(expansion); token.length;
       token = strake_next_token(token)) {
    self->packs |= strake_token_is_any(token, packing);
    has_deep_union |= starts_deep_union(self->declared, token);
    nests_braces |= strake_token_is(token, "{") && strake_token_is(strake_next_code(token), "{");
    may_be_large |= follow_bodies(token, &body_end) && strake_token_is(token, "[");
  }
  /* The wrapper takes a level of an initialiser's braces, which only a flat member can spare. */
  self->wraps_unions = !self->packs && !(has_deep_union && nests_braces);
  return may_be_large;
}

bool strake_needs_plain_struct(strake_token open) {
  const strake_token first = strake_next_code(open);
  return !strake_token_is(first, "0") || !strake_token_is(strake_next_code(first), "}");
}

/* Follows a declaration with the typedef of the looped struct that it completes, if any. */
static void end_declaration(const strake_looper *self, const strake_declaration *declaration,
                            copier *copy) {
  const strake_declaration *name = declaration->struct_name;
  if (!name || declaration->end != name->struct_end) return;
  const bool is_tag = name->kind == STRAKE_DECLARED_TAG;
  const char *prefix = is_tag ? "struct " : PLAIN, *text = name->name.text;
  const int length = (int)name->name.length;
  const size_t number = (size_t)(name - self->declared->list);
  copy_up_to(copy, declaration->end + 1);
  fprintf(copy->out,
          " typedef strake_looped_above<%s%.*s, %zu, %d> " LOOPED
          "%zu; static_assert(alignof(" LOOPED "%zu) == alignof(%s%.*s));",
          prefix, length, text, self->above, self->packs, number, number, prefix, length, text);
  if (!is_tag) fprintf(copy->out, " typedef " LOOPED "%zu %.*s;", number, length, text);
}

/* Nothing derives from a union, so it becomes a struct that holds one with no name. */
static bool rewrite_union(strake_looper *self, strake_token token, copier *copy) {
  if (token.text == self->union_end) replace(copy, token, "}; %.*s");
  if (!strake_token_is(token, "union")) return token.text == self->union_end;
  strake_token tag, body;
  strake_read_aggregate_head(token, &tag, &body);
  const bool is_outer = !self->in_braces || struct_named(self->declared, tag, STRAKE_DECLARED_TAG);
  if (!is_outer || (self->in_braces && body.length)) return false;
  replace(copy, token, "struct");
  if (!body.length) return false;
  if (tag.length && struct_named(self->declared, tag, STRAKE_DECLARED_OTHER))
    replace(copy, tag, PLAIN "%.*s");
  replace(copy, body, "%.*s union {");
  self->union_end = strake_closing_token(body).text;
  return true;
}

/* Whether the declarator, after any qualifier, is of a pointer or an array. */
static bool is_indirect(strake_token first) {
  if (strake_token_is(first, "const")) first = strake_next_code(first);
  return strake_token_is(first, "*") ||
         (strake_token_is_word(first) && strake_token_is(strake_next_code(first), "["));
}

/* Braces initialise only a plain struct. That converts to a looped variable, but an array or a
 * constant of the program's must itself be plain. */
static bool rewrite_name(const strake_looper *self, strake_token token, bool is_member,
                         copier *copy) {
  const bool is_tag = starts_struct(token);
  const strake_token last = is_tag ? strake_next_code(token) : token;
  const strake_declaration *name =
      struct_named(self->declared, last, is_tag ? STRAKE_DECLARED_TAG : STRAKE_DECLARED_OTHER);
  if (!name) return false;
  if (token.text < name->struct_end) {
    if (!is_tag) replace(copy, token, PLAIN "%.*s");
    return !is_tag;
  }
  const strake_token variable = strake_next_code(last);
  strake_token equals = strake_next_code(variable);
  const bool is_table = strake_token_is(equals, "[") || self->follows_static || !self->in_braces;
  while (strake_token_is(equals, "[")) equals = strake_next_code(strake_closing_token(equals));
  const strake_token open = strake_next_code(equals);
  const bool is_braced = strake_token_is(equals, "=") && strake_token_is(open, "{");
  const bool is_plain = (is_braced && is_table) || (is_member && self->packs);
  const bool is_stored = is_member || is_indirect(variable);

  copy_up_to(copy, token.text);
  if (is_plain || is_stored) fputs(is_plain ? " strake_plain<" : " strake_stored<", copy->out);
  if (is_tag) {
    blank(copy, token);
    blank(copy, last);
    fprintf(copy->out, LOOPED "%zu", (size_t)(name - self->declared->list));
  }
  copy_up_to(copy, last.text + last.length);
  if (is_plain || is_stored) fputs("> ", copy->out);
  if (is_braced && !is_table && strake_needs_plain_struct(open)) {
    copy_up_to(copy, open.text);
    fprintf(copy->out, " strake_plain<decltype(%.*s)>", (int)variable.length, variable.text);
  }
  return true;
}

bool strake_loop_token(strake_looper *self, strake_token token, copier *copy) {
  const strake_declaration *list = self->declared->list;
  for (; self->ended < self->declared->count && list[self->ended].end &&
         list[self->ended].end <= token.text;
       self->ended++)
    end_declaration(self, &list[self->ended], copy);
  const bool is_member = follow_bodies(token, &self->body_end);
  const bool is_done = token.text < copy->written || rewrite_name(self, token, is_member, copy) ||
                       (self->wraps_unions && rewrite_union(self, token, copy));
  self->in_braces += strake_token_is(token, "{") - strake_token_is(token, "}");
  if (!strake_token_is(token, "const")) self->follows_static = strake_token_is(token, "static");
  return is_done;
}
