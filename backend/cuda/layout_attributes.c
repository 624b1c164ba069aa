#include "backend/cuda/layout_attributes.h"

#include <string.h>

#include "backend/jit/source/copier.h"
#include "backend/jit/source/declarations.h"
#include "backend/jit/source/declarator.h"
#include "backend/jit/source/user_source.h"
#include "policy/error.h"

enum { MAX_ALIGNED_TYPES = 1024 };

static const char *const packed[] = {"packed", "__packed__", NULL};
static const char *const aligned[] = {"aligned", "__aligned__", NULL};

typedef struct mender {
  copier copy;
  int nesting;
  size_t type_count;
  strake_token types[MAX_ALIGNED_TYPES]; /* typedefs with an alignment of their own */
} mender;

/* Outside any body. */
static bool has_word(strake_token token, const char *end, const char *const *words) {
  for (; token.length && token.text < end; token = strake_next_code(token)) {
    if (strake_token_is_any(token, words)) return true;
    if (strake_token_is(token, "{")) token = strake_closing_token(token);
  }
  return false;
}

static bool is_aligned_type(const mender *self, strake_token name) {
  for (size_t i = 0; i < self->type_count; i++)
    if (strake_token_compare(self->types[i], name) == 0) return true;
  return false;
}

static void read_typedef(mender *self, strake_token first) {
  const strake_declarator *earlier = NULL;
  strake_declarator each;
  for (strake_token token = first;; token = strake_next_code(each.end), earlier = &each) {
    each = strake_read_declarator(token, earlier);
    const strake_token start = each.body.length ? each.name : first;
    if (each.name.length && self->type_count < MAX_ALIGNED_TYPES &&
        (has_word(start, each.end.text, aligned) || is_aligned_type(self, each.type)))
      self->types[self->type_count++] = each.name;
    if (!strake_token_is(each.end, ",")) return;
  }
}

/* If a member has less alignment than is natural, NVRTC's sizeof and its code disagree, unless the
 * member is packed. C lowers an alignment through a typedef, and not on the member itself. */
static void mend_member(mender *self, strake_token first, const char *end) {
  static const char *const others[] = {"*", ":", NULL};
  if (has_word(first, end, packed)) return;
  const strake_declarator member = strake_read_declarator(first, NULL);
  FILE *out = self->copy.out;
  if (is_aligned_type(self, member.type) && !member.aggregate.length) {
    if (has_word(first, end, others)) return;
    copy_up_to(&self->copy, first.text);
    fprintf(out, "__attribute__((__packed__, __aligned__(__alignof__(%.*s)))) ",
            (int)member.type.length, member.type.text);
  } else if (member.name.length && !member.body.length && !member.parameters.length &&
             has_word(first, member.end.text, aligned)) {
    copy_up_to(&self->copy, member.end.text);
    fputs(" __attribute__((__aligned__(__alignof__(", out);
    strake_write_parameter_type(&(strake_parameter){first, member.name, member.end}, out);
    fputs("))))", out);
  }
}

static strake_token mend_aggregate(mender *self, strake_token keyword);

static void mend_members(mender *self, strake_token open, strake_token close, bool is_packed) {
  for (strake_token first = strake_next_code(open); first.length && first.text < close.text;) {
    const strake_token end = strake_end_of_declaration(first);
    if (!is_packed) mend_member(self, first, end.text);
    for (; first.text < end.text; first = strake_next_code(first))
      if (first.text >= self->copy.written) first = mend_aggregate(self, first);
    first = strake_next_code(end);
  }
}

/* NVRTC gives attributes after a body to the declarator, so they move to the head. Returns the last
 * token that it has seen to. */
static strake_token mend_aggregate(mender *self, strake_token keyword) {
  static const char *const attribute[] = {"__attribute__", "__attribute", NULL};
  if (!strake_starts_aggregate(keyword) || self->nesting == STRAKE_MAX_NESTING) return keyword;
  strake_token tag, open;
  strake_read_aggregate_head(keyword, &tag, &open);
  if (!open.length) return keyword;
  const strake_token close = strake_closing_token(open), trailer = strake_next_code(close);
  strake_token last = close;
  while (strake_token_is_any(strake_next_code(last), attribute))
    last = strake_closing_token(strake_next_code(strake_next_code(last)));
  const char *end = last.text + last.length;
  if (last.text != close.text) {
    replace(&self->copy, keyword, "%.*s");
    write_on_one_line(trailer, end, self->copy.out);
  }
  self->nesting++;
  if (!strake_token_is(keyword, "enum"))
    mend_members(self, open, close, has_word(keyword, end, packed));
  self->nesting--;
  for (strake_token token = trailer; token.length && token.text < end;
       token = strake_next_code(token))
    blank(&self->copy, token);
  return last;
}

strake_status strake_mend_layouts(const char *text, strake_blob *mended) {
  mender self = {.copy = {text, strake_open_blob(mended)}};
  if (!self.copy.out) return STRAKE_OUT_OF_MEMORY();
  const char *start = strstr(text, STRAKE_SOURCE_START);
  const char *end = start ? strstr(start, STRAKE_SOURCE_END) : text;
  for (strake_token token = strake_next_code(strake_first_token(start ? start : ""));
       start && token.text < end; token = strake_next_code(token)) {
    if (strake_token_is(token, "typedef")) read_typedef(&self, token);
    token = mend_aggregate(&self, token);
  }
  fputs(self.copy.written, self.copy.out);
  return strake_close_blob(self.copy.out, mended) ? STRAKE_OK : STRAKE_OUT_OF_MEMORY();
}
