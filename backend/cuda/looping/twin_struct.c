#include "backend/cuda/looping/twin_struct.h"

#include "backend/jit/source/declarator.h"

typedef struct writer {
  const char *text;
  FILE *out;
  bool only_names_types;
  int depth;
} writer;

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

void strake_write_on_one_line(strake_token token, const char *end, FILE *out) {
  for (const char *written = NULL; token.length && token.text < end;
       written = token.text + token.length, token = strake_next_code(token))
    fprintf(out, "%s%.*s", written == token.text ? "" : " ", (int)token.length, token.text);
  fputc(' ', out);
}

static void write_tokens(const writer *self, strake_token token, const char *end) {
  if (!self->only_names_types) strake_write_on_one_line(token, end, self->out);
}

static void write_members(writer self, const strake_struct_definition *definition);

/* These two write a member's type, from `first`, and return the token that follows. */
static strake_token write_struct_type(const writer *self, strake_token first,
                                      const strake_declarator *member, bool is_pointer) {
  strake_struct_definition inner = {.tag = member->type};
  const bool is_defined = strake_read_struct_definition(member->aggregate, &inner);
  if (is_defined && strake_is_anonymous(&inner)) {
    write_tokens(self, first, inner.open.text + 1);
    write_members(*self, &inner);
    return inner.close;
  }
  if (!self->only_names_types) {
    write_tokens(self, first, member->aggregate.text);
    fprintf(self->out, "%s%.*s", is_pointer ? "" : "strake_twin_of<", (int)member->aggregate.length,
            member->aggregate.text);
    strake_write_tag(&inner, self->text, self->out);
    fputs(is_pointer ? "" : ">", self->out);
  }
  return is_defined ? inner.after : strake_next_code(member->type);
}

static strake_token write_named_type(const writer *self, strake_token first, strake_token type,
                                     bool is_pointer) {
  write_tokens(self, first, type.text);
  if (self->only_names_types)
    fprintf(self->out, " typedef %.*s strake_member_%td;", (int)type.length, type.text,
            type.text - self->text);
  else
    fprintf(self->out, is_pointer ? "strake_member_%td" : "strake_twin_of<strake_member_%td>",
            type.text - self->text);
  return strake_next_code(type);
}

static strake_token end_of_member(strake_token token) {
  for (token = strake_skip_expression(token); strake_token_is(token, ",");)
    token = strake_skip_expression(strake_next_code(token));
  return token;
}

static bool declares_pointer(strake_token token, const strake_declarator *member) {
  for (; token.length && token.text < member->end.text;
       token = strake_skip_attributes(strake_next_code(token))) {
    if (strake_token_is_mark(token, "*(")) return true;
    if (strake_token_is_mark(token, "{[")) token = strake_closing_token(token);
  }
  return false;
}

static void write_members(writer self, const strake_struct_definition *definition) {
  if (self.depth++ == STRAKE_MAX_NESTING) return;
  for (strake_token first = strake_next_code(definition->open), end;
       first.length && first.text < definition->close.text; first = strake_next_code(end)) {
    end = end_of_member(first);
    const strake_declarator member = strake_read_declarator(first, NULL);
    const bool is_pointer = declares_pointer(strake_skip_attributes(first), &member);
    strake_token rest = first;
    if (member.aggregate.length) {
      if (!strake_token_is(member.aggregate, "enum") && (member.type.length || member.body.length))
        rest = write_struct_type(&self, first, &member, is_pointer);
    } else if (member.type.length) {
      rest = write_named_type(&self, first, member.type, is_pointer);
    }
    write_tokens(&self, rest, end.text + strake_token_is(end, ";"));
  }
}

void strake_write_member_types(const strake_struct_definition *definition, const char *text,
                               FILE *out) {
  write_members((writer){text, out, true, 0}, definition);
}

void strake_write_twin(const strake_struct_definition *definition, const char *text, FILE *out) {
  const writer self = {text, out, false, 0};
  const strake_token head_end = definition->tag.length ? definition->tag : definition->open;
  write_tokens(&self, definition->keyword, head_end.text);
  fputs("strake_twin {", out);
  write_members(self, definition);
  write_tokens(&self, definition->close, definition->after.text);
  fputc(';', out);
}
