#include "backend/cuda/looping/twin_struct.h"

#include "backend/jit/source/declarator.h"

/* One name in a declaration of members. */
typedef struct member {
  strake_token first;      /* of the specifiers */
  strake_token type;       /* a typedef's name, or the word struct, union or enum; or none */
  strake_token start, end; /* of what follows that type, or the comma */
  strake_declarator read;
  bool is_pointer, is_bit_field;
} member;

typedef void member_writer(looper *self, const member *each);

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

static bool has_mark(strake_token token, const char *end, const char *marks) {
  for (token = strake_skip_attributes(token); token.length && token.text < end;
       token = strake_skip_attributes(strake_next_code(token))) {
    if (strake_token_is_mark(token, marks)) return true;
    if (strake_token_is_mark(token, "{[(")) token = strake_closing_token(token);
  }
  return false;
}

static void write_members(looper *self, const strake_struct_definition *definition,
                          member_writer *write);
static member_writer write_in_twin;

static void write_declaration(looper *self, strake_token first, strake_token end,
                              member_writer *write) {
  member each = {.first = first, .start = first, .read = strake_read_declarator(first, NULL)};
  strake_struct_definition inner;
  if (strake_read_struct_definition(each.read.aggregate, &inner) && strake_is_anonymous(&inner)) {
    if (write == write_in_twin) write_on_one_line(first, inner.open.text + 1, self->copy.out);
    write_members(self, &inner, write);
    if (write == write_in_twin) write_on_one_line(inner.close, end.text + 1, self->copy.out);
    return;
  }
  each.is_bit_field = has_mark(first, end.text, ":");
  if (!each.is_bit_field && (each.read.type.length || each.read.body.length)) {
    each.type = each.read.aggregate.length ? each.read.aggregate : each.read.type;
    each.start = strake_next_code(each.read.body.length ? strake_closing_token(each.read.body)
                                                        : each.read.type);
  }
  for (;; each.read = strake_read_declarator(each.start, &each.read)) {
    each.end = strake_skip_expression(each.start);
    each.is_pointer = has_mark(each.start, each.end.text, "*(");
    write(self, &each);
    if (each.end.text >= end.text) return;
    each.start = strake_next_code(each.end);
  }
}

static void write_members(looper *self, const strake_struct_definition *definition,
                          member_writer *write) {
  self->nesting++;
  for (strake_token first = strake_next_code(definition->open), end;
       first.length && first.text < definition->close.text && self->nesting <= STRAKE_MAX_NESTING;
       first = strake_next_code(end)) {
    end = strake_end_of_declaration(first);
    write_declaration(self, first, end, write);
  }
  self->nesting--;
}

static void write_typedef(looper *self, const member *each) {
  if (each->type.length && !each->read.aggregate.length)
    fprintf(self->copy.out, " typedef %.*s strake_member_%zu;", (int)each->type.length,
            each->type.text, place_of(self, each->type));
}

static void write_type(looper *self, const member *each) {
  FILE *out = self->copy.out;
  if (!each->read.aggregate.length) {
    fprintf(out, "strake_member_%zu", place_of(self, each->type));
  } else if (strake_token_is(each->type, "enum") && !each->read.type.length) {
    fprintf(out, "strake_element<decltype(strake_self::%.*s)>", (int)each->read.name.length,
            each->read.name.text);
  } else {
    fprintf(out, "%.*s", (int)each->type.length, each->type.text);
    strake_write_tag(&(strake_struct_definition){.keyword = each->type, .tag = each->read.type},
                     self->text, out);
  }
}

/* Only a large type goes through a template, which could lose a typedef's alignment. */
static void write_in_twin(looper *self, const member *each) {
  FILE *out = self->copy.out;
  if (!each->type.length) {
    write_on_one_line(each->start, each->end.text + 1, out);
    return;
  }
  const size_t place = place_of(self, each->type);
  const bool has_twin = !each->is_pointer && is_large(self, place);
  if (!each->is_pointer && !has_twin) {
    fprintf(out, "STRAKE_PROBE_MEMBER(%zu, ", exact_probe(place));
    write_type(self, each);
    fputs(");", out);
  }
  write_on_one_line(each->first, each->type.text, out);
  fputs(has_twin ? "strake_twin_of<" : "", out);
  write_type(self, each);
  fputs(has_twin ? ">" : "", out);
  write_on_one_line(each->start, each->end.text, out);
  fputc(';', out);
}

static void write_check(looper *self, const member *each) {
  if (each->read.name.length && !each->is_bit_field)
    fprintf(self->copy.out, " STRAKE_CHECK_OFFSET(%.*s);", (int)each->read.name.length,
            each->read.name.text);
}

void strake_write_member_types(looper *self, const strake_struct_definition *definition) {
  FILE *out = self->copy.out;
  fprintf(out, " typedef %.*s", (int)definition->keyword.length, definition->keyword.text);
  strake_write_tag(definition, self->text, out);
  fputs("strake_self;", out);
  write_members(self, definition, write_typedef);
}

void strake_write_twin(looper *self, const strake_struct_definition *definition) {
  FILE *out = self->copy.out;
  const strake_token head_end = definition->tag.length ? definition->tag : definition->open;
  write_on_one_line(definition->keyword, head_end.text, out);
  fputs("strake_twin {", out);
  write_members(self, definition, write_in_twin);
  fputs("}; void strake_check_offsets() {", out);
  write_members(self, definition, write_check);
  fputc('}', out);
}
