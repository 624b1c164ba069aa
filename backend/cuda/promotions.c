#include "backend/cuda/promotions.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "backend/jit/source/copier.h"
#include "backend/jit/source/declarator.h"
#include "backend/jit/source/user_source.h"
#include "policy/error.h"

typedef struct promoter {
  copier copy;
  /* Sets of places in the text, which are compared by the names there. */
  void *unsigned_types, *bit_fields, *other_members;
  bool is_out_of_memory;
} promoter;

static int compare_names(const void *a, const void *b) {
  return strake_token_compare(strake_first_token(a), strake_first_token(b));
}

static void add_name(promoter *self, void **names, strake_token name) {
  if (name.length && !tsearch(name.text, names, compare_names)) self->is_out_of_memory = true;
}

static void keep(void *name) { (void)name; }

/* ---- Enumerators ---- */

/* What ends the enumerator at `name`. Its value starts at `*value`, if it has one. */
static strake_token read_enumerator(strake_token name, strake_token *value) {
  const strake_token after = strake_skip_attributes(strake_next_code(name));
  *value = strake_token_is(after, "=") ? strake_next_code(after) : STRAKE_NO_TOKEN;
  return value->length ? strake_skip_expression(*value) : after;
}

/* Not so if a comma is that of a template. */
static bool is_plain_list(strake_token open) {
  strake_token end = open, value;
  do {
    const strake_token name = strake_next_code(end);
    end = strake_token_is_word(name) ? read_enumerator(name, &value) : name;
  } while (strake_token_is(end, ","));
  return strake_token_is(end, "}");
}

/* Most values are such, and a header may have many thousands. */
static bool is_int_literal(strake_token value, strake_token end) {
  return strake_next_code(value).text == end.text &&
         strspn(value.text, "0123456789xXabcdefABCDEF") >= value.length &&
         !strake_token_is_word(value);
}

/* Before the closing brace, C++ gives an enumerator the type of its value. Returns the last token
 * that it has seen to. */
static strake_token promote_enumerators(promoter *self, strake_token keyword) {
  strake_token tag, open;
  strake_read_aggregate_head(keyword, &tag, &open);
  if (!open.length || memchr(keyword.text, ':', (size_t)(open.text - keyword.text)) ||
      !is_plain_list(open))
    return keyword;
  strake_token end = open, value;
  while (!strake_token_is(end, "}") && strake_token_is_word(strake_next_code(end))) {
    end = read_enumerator(strake_next_code(end), &value);
    if (value.length == 0 || is_int_literal(value, end)) continue;
    copy_up_to(&self->copy, value.text);
    fputs(" STRAKE_ENUMERATOR(", self->copy.out);
    replace(&self->copy, end, ")%.*s");
  }
  return end;
}

/* ---- Bit-fields ---- */

static bool is_unsigned_int(const promoter *self, strake_token word) {
  if (!strake_token_is_word(word)) return false;
  return strake_token_is(word, "unsigned") || strake_token_is(word, "uint32_t") ||
         tfind(word.text, &self->unsigned_types, compare_names);
}

/* From the word for such a type. */
static void note_names(promoter *self, strake_token type, bool is_typedef) {
  strake_token name = STRAKE_NO_TOKEN;
  for (strake_token token = strake_next_code(type);; token = strake_next_code(token)) {
    if (strake_token_is_word(token)) {
      name = token;
      continue;
    }
    const bool has_width = strake_token_is(token, ":");
    if (has_width) add_name(self, &self->bit_fields, name);
    if (has_width) token = strake_skip_expression(token);
    if (is_typedef && strake_token_is_mark(token, ",;"))
      add_name(self, &self->unsigned_types, name);
    if (!strake_token_is(token, ",")) return;
    name = STRAKE_NO_TOKEN;
  }
}

/* A + would not suit a struct or an enum that has a bit-field's name. */
static void note_other_members(promoter *self, strake_token keyword) {
  strake_token tag, end;
  strake_read_aggregate_head(keyword, &tag, &end);
  while (strake_token_is_mark(end, "{;")) {
    strake_token token = strake_next_code(end);
    end = strake_end_of_declaration(token);
    const strake_declarator member = strake_read_declarator(token, NULL);
    if (!member.aggregate.length && !member.type.length) continue;
    for (; token.text < end.text && !is_unsigned_int(self, token);
         token = strake_next_code(token)) {
      if (strake_token_is(token, "{")) token = strake_closing_token(token);
      if (strake_token_is_word(token) && strake_token_is_mark(strake_next_code(token), ",;:"))
        add_name(self, &self->other_members, token);
    }
  }
}

/* The `c` of an operand such as `(a[i].b->c)`. Any other kind gives a token of length 0. */
static strake_token member_of(strake_token token) {
  strake_token member = STRAKE_NO_TOKEN;
  for (int nesting = 0;
       nesting < STRAKE_MAX_NESTING && strake_token_is(token, "(") &&
       strake_token_is_mark(strake_next_code(strake_closing_token(token)), ",;:)]}");
       nesting++)
    token = strake_next_code(token);
  if (strake_token_is_word(token)) token = strake_next_code(token);
  for (;; token = strake_next_code(token)) {
    const bool is_arrow = strncmp(token.text, "->", 2) == 0;
    if (is_arrow) token = strake_next_code(token);
    if (is_arrow || strake_token_is(token, ".")) {
      token = member = strake_next_code(token);
    } else if (strake_token_is_mark(token, "([")) {
      token = strake_closing_token(token);
      member = STRAKE_NO_TOKEN;
    } else {
      return strake_token_is_mark(token, ",;:)]}") ? member : STRAKE_NO_TOKEN;
    }
  }
}

/* Once one operand of a ?: is promoted, the other is too. */
static void promote_last_operand(promoter *self, strake_token colon) {
  if (!self->bit_fields || colon.text[-1] == ':') return;
  const strake_token member = member_of(strake_next_code(colon));
  if (member.length && tfind(member.text, &self->bit_fields, compare_names) &&
      !tfind(member.text, &self->other_members, compare_names))
    replace(&self->copy, colon, "%.*s+");
}

strake_status strake_promote_as_in_c(const char *text, strake_blob *promoted) {
  promoter self = {.copy = {text, strake_open_blob(promoted)}};
  if (!self.copy.out) return STRAKE_OUT_OF_MEMORY();
  const char *end;
  long nesting = 0;
  bool is_typedef = false, is_typed = false;
  for (strake_token token = strake_find_source(text, &end); token.length && token.text < end;
       token = strake_next_code(token)) {
    if (strake_token_is_mark(token, ";{}")) is_typedef = is_typed = false;
    nesting += strake_token_is(token, "{") - strake_token_is(token, "}");
    is_typedef |= strake_token_is(token, "typedef");
    if (strake_token_is(token, "enum")) {
      token = promote_enumerators(&self, token);
    } else if (strake_starts_aggregate(token)) {
      if (nesting < STRAKE_MAX_NESTING) note_other_members(&self, token);
    } else if (strake_token_is(token, ":")) {
      promote_last_operand(&self, token);
    } else if (!is_typed && is_unsigned_int(&self, token)) {
      note_names(&self, token, is_typedef);
      is_typed = true;
    }
  }
  tdestroy(self.unsigned_types, keep);
  tdestroy(self.bit_fields, keep);
  tdestroy(self.other_members, keep);
  fputs(self.copy.written, self.copy.out);
  if (strake_close_blob(self.copy.out, promoted) && !self.is_out_of_memory) return STRAKE_OK;
  free(promoted->data);
  return STRAKE_OUT_OF_MEMORY();
}
