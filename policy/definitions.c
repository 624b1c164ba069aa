#include "policy/definitions.h"

#include <string.h>

static bool is_one_of(strake_token token, const char *marks) {
  return token.length == 1 && strchr(marks, *token.text);
}

static bool opens_enum_body(strake_token token) {
  if (!strake_token_is(token, "enum")) return false;
  token = strake_next_token(token);
  if (strake_token_is_word(token)) token = strake_next_token(token);
  return is_one_of(token, "{");
}

/* Enumerators are the one kind of file-scope name that stands inside brackets. */
static bool at_file_scope(const strake_definition *search) {
  return search->depth == (search->in_enum ? 1 : 0);
}

static void track_scope(strake_definition *search, strake_token token) {
  if (search->depth == 0 && opens_enum_body(token)) search->in_enum = true;
  if (is_one_of(token, "([{")) search->depth++;
  if (is_one_of(token, ")]}") && search->depth > 0) search->depth--;
  if (search->in_enum && search->depth == 0 && is_one_of(token, "}"))
    search->in_enum = search->in_initialiser = false;
  if (at_file_scope(search) && is_one_of(token, "=,;")) search->in_initialiser = *token.text == '=';
}

static bool found(strake_definition *search, strake_token name, strake_definition_kind kind) {
  search->name = name;
  search->kind = kind;
  return true;
}

bool strake_next_definition(const char *source, strake_definition *definition) {
  strake_token token =
      definition->name.text ? strake_next_token(definition->name) : strake_first_token(source);
  for (strake_token next; token.length; token = next) {
    next = strake_next_token(token);
    if (token.in_directive) {
      if (is_one_of(token, "#") && strake_token_is(next, "define") &&
          strake_token_is_word(strake_next_token(next)))
        return found(definition, strake_next_token(next), STRAKE_DEFINES_MACRO);
      continue;
    }
    track_scope(definition, token);
    if (!strake_token_is_word(token) || !at_file_scope(definition) || definition->in_initialiser)
      continue;
    if (is_one_of(next, "=,;[}")) return found(definition, token, STRAKE_DEFINES_OTHER);
    /* A prototype defines nothing: it may well declare one of libc's functions. */
    if (is_one_of(next, "(") && strncmp(token.text, "__", 2) != 0 &&
        is_one_of(strake_next_token(strake_closing_token(next)), "{"))
      return found(definition, token, STRAKE_DEFINES_FUNCTION);
  }
  return false;
}

strake_token strake_find_definition(const char *source, strake_definition_kind kind,
                                    const char *name) {
  for (strake_definition each = {0}; strake_next_definition(source, &each);)
    if (each.kind == kind && (!name || strake_token_is(each.name, name))) return each.name;
  return (strake_token){"", 0, false};
}

bool strake_source_may_define(const char *source, const char *name) {
  if (strake_find_definition(source, STRAKE_DEFINES_FUNCTION, name).length) return true;
  if (!strake_find_definition(source, STRAKE_DEFINES_MACRO, NULL).length) return false;
  return strstr(source, name) || strstr(source, "##");
}
