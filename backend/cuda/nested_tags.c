#include "backend/cuda/nested_tags.h"

#include <stdlib.h>
#include <string.h>

#include "backend/jit/source/copier.h"
#include "backend/jit/source/declarator.h"
#include "backend/jit/source/user_source.h"
#include "policy/error.h"

typedef struct definition {
  strake_token keyword, tag, open, close;
  strake_token last; /* of the attributes after its body, or else `close` */
} definition;

/* A place in the text, and what an error there would name. */
typedef struct position {
  const char *at;
  unsigned long line;
  strake_token file;
} position;

static void advance(position *self, const char *to) {
  for (; self->at < to; self->at++) {
    if (*self->at != '\n') continue;
    self->line++;
    if (strncmp(self->at, "\n#line ", 7) != 0) continue;
    const strake_token number = strake_next_token(strake_next_token(strake_first_token(self->at)));
    const strake_token file = strake_next_in_directive(number);
    self->line = strtoul(number.text, NULL, 10) - 1;
    if (file.length) self->file = file;
  }
}

static void write_position(position here, FILE *out) {
  fprintf(out, "\n#line %lu %.*s\n", here.line, (int)here.file.length, here.file.text);
}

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

static void write_definition(const char *text, const definition *whole, FILE *out) {
  copier copy = {whole->keyword.text, out};
  copy_up_to(&copy, whole->open.text);
  if (!whole->tag.length) write_type(text, whole, out);
  leave_mentions(text, whole, &copy);
  copy_up_to(&copy, whole->last.text + 1);
  fputc(';', out);
}

/* Each comes after those inside it, and keeps its lines. Returns whether there are any. */
static bool write_those_inside(const char *text, position here, const definition *outer,
                               int nesting, FILE *out) {
  bool has_any = false;
  definition inner;
  for (strake_token token = outer->open;
       token.length && token.text < outer->close.text && nesting < STRAKE_MAX_NESTING;
       token = strake_next_code(token)) {
    if (!moves(token, &inner)) continue;
    advance(&here, token.text);
    write_those_inside(text, here, &inner, nesting + 1, out);
    write_position(here, out);
    write_definition(text, &inner, out);
    token = inner.last;
    has_any = true;
  }
  return has_any;
}

/* A definition must not move past a #pragma pack. */
static bool has_pragma(strake_token token, const char *end) {
  for (; token.text < end; token = strake_next_token(token))
    if (strake_token_is(token, "_Pragma") ||
        (token.in_directive && strake_token_is(token, "pragma")))
      return true;
  return false;
}

/* Not a template, nor a struct with a base. `start` is that of its declaration. */
static bool is_c_struct(strake_token start, const definition *each) {
  return !is_enum(each) && !strake_token_is(start, "template") &&
         !memchr(each->keyword.text, ':', (size_t)(each->open.text - each->keyword.text));
}

static strake_token skip_pragmas(strake_token token) {
  while (strake_token_is(token, "_Pragma"))
    token = strake_next_code(strake_closing_token(strake_next_code(token)));
  return token;
}

strake_status strake_hoist_tags(const char *text, strake_blob *hoisted) {
  copier copy = {text, strake_open_blob(hoisted)};
  if (!copy.out) return STRAKE_OUT_OF_MEMORY();
  const char *end;
  position here = {text, 1, STRAKE_NO_TOKEN};
  strake_token token = strake_find_source(text, &end), start = skip_pragmas(token);
  for (definition outer; token.length && token.text < end; token = strake_next_code(token)) {
    if (strake_token_is_mark(token, ";{}")) start = skip_pragmas(strake_next_code(token));
    if (!read_definition(token, &outer)) continue;
    if (is_c_struct(start, &outer) && start.text >= copy.written &&
        !has_pragma(start, outer.close.text)) {
      copy_up_to(&copy, start.text);
      advance(&here, start.text);
      if (write_those_inside(text, here, &outer, 0, copy.out)) write_position(here, copy.out);
      leave_mentions(text, &outer, &copy);
    }
    token = outer.last;
  }
  fputs(copy.written, copy.out);
  return strake_close_blob(copy.out, hoisted) ? STRAKE_OK : STRAKE_OUT_OF_MEMORY();
}
