#include "backend/cuda/looping/twin_struct.h"

#include "backend/jit/source/declarator.h"

bool strake_read_struct_definition(strake_token keyword, strake_struct_definition *read) {
  if (!strake_token_is(keyword, "struct") && !strake_token_is(keyword, "union")) return false;
  read->keyword = keyword;
  read->open = strake_skip_attributes(strake_next_code(keyword));
  read->tag = strake_token_is_word(read->open) ? read->open : STRAKE_NO_TOKEN;
  if (read->tag.length) read->open = strake_next_code(read->tag);
  if (!strake_token_is(read->open, "{")) return false;
  read->close = strake_closing_token(read->open);
  read->after = strake_skip_attributes(strake_next_code(read->close));
  return read->close.length > 0;
}

bool strake_is_anonymous(const strake_struct_definition *definition) {
  return !definition->tag.length && strake_token_is(definition->after, ";");
}

void strake_write_tag(const strake_struct_definition *definition, const char *text, FILE *out) {
  if (definition->tag.length)
    fprintf(out, " %.*s ", (int)definition->tag.length, definition->tag.text);
  else
    fprintf(out, " strake_tag_%td ", definition->keyword.text - text);
}

static bool declares_bit_field(strake_token token, const char *end) {
  for (; token.length && token.text < end; token = strake_next_code(token)) {
    if (strake_token_is(token, ":")) return true;
    if (strake_token_is_mark(token, "{[(")) token = strake_closing_token(token);
  }
  return false;
}

/* Writes `macro(name)` for each member but the bit-fields. A twin takes those as they are, and also
 * the braces of anonymous members. */
static void write_members(looper *self, const strake_struct_definition *definition,
                          const char *macro, bool is_twin) {
  FILE *out = self->copy.out;
  self->nesting++;
  for (strake_token first = strake_next_code(definition->open), end;
       first.length && first.text < definition->close.text && self->nesting <= STRAKE_MAX_NESTING;
       first = strake_next_code(end)) {
    end = strake_end_of_declaration(first);
    strake_declarator each = strake_read_declarator(first, NULL);
    strake_struct_definition inner;
    if (strake_read_struct_definition(each.aggregate, &inner) && strake_is_anonymous(&inner)) {
      if (is_twin) write_on_one_line(first, inner.open.text + 1, out);
      write_members(self, &inner, macro, is_twin);
      if (is_twin) write_on_one_line(inner.close, end.text + 1, out);
    } else if (declares_bit_field(first, end.text)) {
      if (is_twin) write_on_one_line(first, end.text + 1, out);
    } else {
      for (;; each = strake_read_declarator(strake_next_code(each.end), &each)) {
        const bool is_array =
            is_twin && each.name.length && strake_token_is(strake_next_code(each.name), "[");
        if (each.name.length)
          fprintf(out, " %s(%.*s)", is_array ? "STRAKE_TWIN_ARRAY" : macro, (int)each.name.length,
                  each.name.text);
        if (!strake_token_is(each.end, ",")) break;
      }
    }
  }
  self->nesting--;
}

void strake_write_twin(looper *self, const strake_struct_definition *definition) {
  FILE *out = self->copy.out;
  const strake_token head_end = definition->tag.length ? definition->tag : definition->open;
  write_on_one_line(definition->keyword, head_end.text, out);
  fputs("strake_twin {", out);
  write_members(self, definition, "STRAKE_TWIN_MEMBER", true);
  fputs("}; void strake_check_offsets() {", out);
  write_members(self, definition, "STRAKE_CHECK_OFFSET", false);
  fputc('}', out);
}

void strake_write_fussiness(looper *self, const strake_struct_definition *definition) {
  fputs(" static constexpr int strake_fussiness(bool strake_has_twin) { return 0", self->copy.out);
  write_members(self, definition, "| STRAKE_FUSSINESS", false);
  fputs("; }", self->copy.out);
}
