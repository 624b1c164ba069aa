#include "backend/cuda/looping/respelling.h"

#include <string.h>

#include "backend/jit/source/copier.h"
#include "backend/jit/source/declarator.h"
#include "backend/jit/source/user_source.h"
#include "policy/error.h"

typedef struct names {
  size_t count;
  strake_token list[STRAKE_MAX_NESTING];
} names;

static bool has_name(const names *all, strake_token name) {
  for (size_t i = 0; i < all->count && i < STRAKE_MAX_NESTING; i++)
    if (strake_token_compare(all->list[i], name) == 0) return true;
  return false;
}

/* Names past the list's end are only counted. */
static void add_name(names *all, strake_token name) {
  if (all->count < STRAKE_MAX_NESTING) all->list[all->count] = name;
  all->count++;
}

static bool is_keyword(strake_token token) {
  return strake_token_is(token, "struct") || strake_token_is(token, "union");
}

static void find_clashes(strake_token token, const char *end, names *clashes) {
  names open = {0}; /* the token before each open brace */
  bool follows_keyword = false;
  for (strake_token before = STRAKE_NO_TOKEN; token.text < end;
       before = token, token = strake_next_code(token)) {
    if (strake_token_is(token, "{")) add_name(&open, follows_keyword ? before : STRAKE_NO_TOKEN);
    if (strake_token_is(token, "}") && open.count) open.count--;
    if (strake_token_is_mark(token, "[;,:)") && strake_token_is_word(before) &&
        has_name(&open, before) && !has_name(clashes, before))
      add_name(clashes, before);
    follows_keyword = is_keyword(token) || (follows_keyword && !strake_token_is_mark(token, "{;="));
  }
}

/* Those that are also a typedef's name, in any scope. */
static void find_typedefs(strake_token token, const char *end, const names *clashes, names *found) {
  for (; clashes->count && token.text < end; token = strake_next_code(token)) {
    if (!strake_token_is(token, "typedef")) continue;
    strake_declarator each = {.end = token};
    do {
      each = strake_read_declarator(strake_next_code(each.end), &each);
      if (has_name(clashes, each.name) && !has_name(found, each.name)) add_name(found, each.name);
    } while (strake_token_is(each.end, ","));
  }
}

/* As in `page (p) = {`. */
static bool groups_name(strake_token before, strake_token open) {
  if (!strake_token_is(open, "(") ||
      !(strake_token_is_word(before) || strake_token_is_mark(before, ",}")))
    return false;
  const strake_token name = strake_next_code(open);
  strake_token token = strake_next_code(name);
  if (!strake_token_is_word(name) || !strake_token_is(token, ")")) return false;
  token = strake_next_code(token);
  while (strake_token_is(token, "[")) token = strake_next_code(strake_closing_token(token));
  return strake_token_is(token, "=") && strake_token_is(strake_next_code(token), "{");
}

static void respell(copier *copy, strake_token token, const char *end) {
  names clashes = {0}, typedefs = {0};
  find_clashes(token, end, &clashes);
  find_typedefs(token, end, &clashes, &typedefs);
  for (strake_token before = STRAKE_NO_TOKEN; token.text < end;
       before = token, token = strake_skip_attributes(strake_next_code(token))) {
    if (groups_name(before, token)) {
      blank(copy, token);
      token = strake_closing_token(token);
      blank(copy, token);
    } else if (has_name(&clashes, token)) {
      /* A literal has lost its keyword. */
      const bool is_literal =
          strake_token_is(strake_next_code(token), "{") && !has_name(&typedefs, token);
      if (is_keyword(before) || is_literal) replace(copy, token, "strake_tag_%.*s");
    }
  }
}

strake_status strake_respell(const char *text, strake_blob *respelled) {
  copier copy = {text, strake_open_blob(respelled)};
  if (!copy.out) return STRAKE_OUT_OF_MEMORY();
  const char *end;
  const strake_token first = strake_find_source(text, &end);
  respell(&copy, first, end);
  fputs(copy.written, copy.out);
  return strake_close_blob(copy.out, respelled) ? STRAKE_OK : STRAKE_OUT_OF_MEMORY();
}
