#include "backend/cuda/nested_tags.h"

#include <string.h>

#include "backend/jit/source/copier.h"
#include "backend/jit/source/declarator.h"
#include "backend/jit/source/user_source.h"
#include "policy/error.h"

typedef struct definition {
  strake_token keyword, tag, open, close;
  strake_token last; /* of the attributes after its body, or else `close` */
} definition;

static bool read_definition(strake_token keyword, definition *read) {
  if (!strake_starts_aggregate(keyword)) return false;
  read->keyword = keyword;
  strake_read_aggregate_head(keyword, &read->tag, &read->open);
  if (!read->open.length) return false;
  read->close = strake_closing_token(read->open);
  read->last = strake_last_of_attributes(read->close);
  return read->last.length;
}

static bool is_enum(const definition *each) { return strake_token_is(each->keyword, "enum"); }

static bool moves(strake_token keyword, definition *read) {
  return read_definition(keyword, read) && (read->tag.length || is_enum(read));
}

/* An enum with no tag gets one from its place in `text`. */
static void write_type(const char *text, const definition *each, FILE *out) {
  if (each->tag.length)
    fprintf(out, " %.*s ", (int)each->tag.length, each->tag.text);
  else
    fprintf(out, " strake_enum_%zu ", (size_t)(each->keyword.text - text));
}

/* What stays in a definition's place. With no member to declare, `enum tag;` would be a new type.
 */
static void write_mention(const char *text, strake_token before, const definition *each,
                          FILE *out) {
  if (strake_token_is_mark(before, "{;") && strake_token_is(strake_next_code(each->last), ";"))
    return;
  fprintf(out, " %.*s", (int)each->keyword.length, each->keyword.text);
  write_type(text, each, out);
}

static void write_definition(const char *text, const definition *whole, FILE *out) {
  write_on_one_line(whole->keyword, whole->open.text, out);
  if (!whole->tag.length) write_type(text, whole, out);
  strake_token rest = whole->open;
  definition inner;
  for (strake_token before = rest, token = rest; token.text < whole->close.text;
       before = token, token = strake_next_code(token)) {
    if (!moves(token, &inner)) continue;
    write_on_one_line(rest, token.text, out);
    write_mention(text, before, &inner, out);
    token = inner.last;
    rest = strake_next_code(token);
  }
  write_on_one_line(rest, whole->last.text + 1, out);
  fputc(';', out);
}

/* Each comes after those inside it. */
static void write_those_inside(const char *text, const definition *outer, int nesting, FILE *out) {
  definition inner;
  for (strake_token token = outer->open;
       token.length && token.text < outer->close.text && nesting < STRAKE_MAX_NESTING;
       token = strake_next_code(token)) {
    if (!moves(token, &inner)) continue;
    write_those_inside(text, &inner, nesting + 1, out);
    write_definition(text, &inner, out);
    token = inner.last;
  }
}

static void leave_mentions(const char *text, const definition *outer, copier *copy) {
  definition inner;
  for (strake_token before = outer->open, token = before;
       token.length && token.text < outer->close.text;
       before = token, token = strake_next_code(token)) {
    if (!moves(token, &inner)) continue;
    for (; token.text < inner.last.text; token = strake_next_code(token)) blank(copy, token);
    blank(copy, token);
    write_mention(text, before, &inner, copy->out);
  }
}

/* A #pragma pack would not move with the definition. */
static bool has_pragma(const definition *each) {
  for (strake_token token = each->open; token.text < each->close.text;
       token = strake_next_token(token))
    if (strake_token_is(token, "_Pragma") ||
        (token.in_directive && strake_token_is(token, "pragma")))
      return true;
  return false;
}

strake_status strake_hoist_tags(const char *text, strake_blob *hoisted) {
  copier copy = {text, strake_open_blob(hoisted)};
  if (!copy.out) return STRAKE_OUT_OF_MEMORY();
  const char *end;
  strake_token token = strake_find_source(text, &end), start = token;
  for (definition outer; token.length && token.text < end; token = strake_next_code(token)) {
    if (strake_token_is_mark(token, ";{}")) start = strake_next_code(token);
    if (!read_definition(token, &outer)) continue;
    if (!is_enum(&outer) && start.text >= copy.written && !has_pragma(&outer)) {
      copy_up_to(&copy, start.text);
      write_those_inside(text, &outer, 0, copy.out);
      leave_mentions(text, &outer, &copy);
    }
    token = outer.last;
  }
  fputs(copy.written, copy.out);
  return strake_close_blob(copy.out, hoisted) ? STRAKE_OK : STRAKE_OUT_OF_MEMORY();
}
