#include "backend/cuda/looping/looped_structs.h"

#include <stdlib.h>
#include <string.h>

#include "backend/cuda/looping/twin_struct.h"
#include "backend/jit/source/declarator.h"
#include "backend/jit/source/user_source.h"
#include "policy/error.h"

static void rewrite_struct(looper *self, const strake_struct_definition *definition) {
  FILE *out = self->copy.out;
  const size_t place = place_of(self, definition->keyword);
  const bool takes_members = !strake_is_anonymous(definition);
  copy_up_to(&self->copy, definition->open.text);
  if (!definition->tag.length && takes_members) strake_write_tag(definition, self->text, out);
  copy_through(self, definition->open);

  self->nesting++;
  strake_struct_definition inner;
  for (strake_token token = definition->open;
       token.text < definition->close.text && self->nesting < STRAKE_MAX_NESTING;
       token = strake_next_code(token)) {
    if (self->large->count && strake_makes_const(self, token)) strake_drop_const(self, token);
    if (!strake_read_struct_definition(token, &inner)) continue;
    rewrite_struct(self, &inner);
    token = inner.close;
  }
  self->nesting--;

  if (!takes_members) return;
  copy_up_to(&self->copy, definition->close.text);
  fprintf(out, " typedef %.*s", (int)definition->keyword.length, definition->keyword.text);
  strake_write_tag(definition, self->text, out);
  fputs("strake_self;", out);
  if (self->packs && self->large->count) strake_write_fussiness(self, definition);
  if (is_large(self, place)) {
    if (definition->tag.length) add_place(&self->looped_types, place_of(self, definition->tag));
    strake_write_twin(self, definition);
    fputs(" STRAKE_LOOPED(", out);
    strake_write_tag(definition, self->text, out);
    fputc(')', out);
  } else if (may_be_large(self, place)) {
    fprintf(out, " STRAKE_PROBE_STRUCT(STRAKE_TYPE_PROBE(%zu, strake_self))", exact_probe(place));
  } else {
    fprintf(out, " STRAKE_PROBE_STRUCT(STRAKE_QUICK_PROBE(%zu, strake_self))", quick_probe(place));
  }
}

/* The source's own would have been made private, by a macro. */
static bool is_libcs(const looper *self, strake_token token) {
  return (strake_token_is(token, "memcpy") && !self->has_own_memcpy) ||
         (strake_token_is(token, "memset") && !self->has_own_memset);
}

static void rewrite_source(looper *self, strake_token token) {
  size_t blocks = 0, stored_outside[STRAKE_MAX_NESTING];
  long parentheses = 0;
  bool follows_static = false, follows_extern = false;
  for (strake_token before = STRAKE_NO_TOKEN; token.text < self->end;
       before = token, token = strake_next_code(token)) {
    const strake_storage storage = !blocks          ? STRAKE_FILE_SCOPE
                                   : follows_static ? STRAKE_LOCAL_STATIC
                                                    : STRAKE_AUTOMATIC;
    if (strake_loop_variable(self, storage, before, &token) ||
        strake_loop_literal(self, before, &token) ||
        (follows_extern && !parentheses && strake_loop_extern(self, &token)) ||
        strake_loop_stored_name(self, before, token))
      continue;
    if (strake_token_is_mark(token, "{};*()")) self->qualifier = STRAKE_NO_TOKEN;
    if (strake_makes_const(self, token)) self->qualifier = token;
    if (self->large->count && strake_token_is(token, "typedef")) {
      strake_note_typedef(self, token);
      strake_note_looped_typedef(self, token);
    }
    if (self->looped_types.count && !blocks && !parentheses && !is_qualified(before))
      strake_keep_apart(self, token);
    parentheses += strake_token_is(token, "(") - strake_token_is(token, ")");
    strake_struct_definition definition;
    if (strake_read_struct_definition(token, &definition)) {
      rewrite_struct(self, &definition);
      token = definition.close;
      self->defines_type = true;
    } else if (strake_token_is(token, "enum")) {
      /* Its head could pass for a literal. */
      strake_token tag, body;
      strake_read_aggregate_head(token, &tag, &body);
      if (body.length) token = strake_closing_token(body);
      self->defines_type |= body.length > 0;
    } else if (strake_token_is_mark(token, "{};")) {
      /* extern "C" opens no block. */
      if (*token.text == '{' && *before.text != '"' && blocks++ < STRAKE_MAX_NESTING)
        stored_outside[blocks - 1] = self->stored.count;
      if (*token.text == '}' && blocks && --blocks < STRAKE_MAX_NESTING)
        self->stored.count = stored_outside[blocks];
      follows_static = follows_extern = self->defines_type = self->is_in_constant = false;
    } else if (blocks && is_libcs(self, token) && !is_qualified(before)) {
      self->has_places = true;
      replace(&self->copy, token, "strake_%.*s");
    } else {
      if (storage != STRAKE_AUTOMATIC && strake_token_is_mark(token, "=,"))
        self->is_in_constant = *token.text == '=';
      follows_static |= strake_token_is(token, "static");
      follows_extern |= strake_token_is(token, "extern");
    }
  }
}

/* The source's macros follow it, if the call names one. */
static void rewrite_macros(looper *self) {
  for (strake_token line = strake_first_token(self->end); line.in_directive;
       line = strake_next_token(line)) {
    if (!strake_opens_directive(line) || !strake_token_is(strake_next_in_directive(line), "define"))
      continue;
    const char *end = strake_directive_end(line);
    /* From past the #, the rest of the line reads as code. */
    for (strake_token before = line, token = strake_first_token(line.text + 1); token.text < end;
         before = token, token = strake_next_token(token))
      if (strake_token_is(strake_next_token(token), "{") &&
          strake_closing_token(strake_next_token(token)).text < end)
        strake_loop_literal(self, before, &token);
  }
}

strake_status strake_loop_structs(const char *text, const strake_large_places *large,
                                  strake_blob *looped) {
  static const char *const packing[] = {"pack", "packed", "__packed__", NULL};
  *looped = (strake_blob){NULL, 0};
  const char *start = strstr(text, STRAKE_SOURCE_START);
  if (!start) return STRAKE_OK;
  const char *end = strstr(start, STRAKE_SOURCE_END);
  bool packs = false;
  for (strake_token token = strake_first_token(start); token.text < end;
       token = strake_next_token(token))
    packs |= strake_token_is_any(token, packing);

  looper self = {.text = text,
                 .end = end,
                 .large = large,
                 .copy = {text, strake_open_blob(looped)},
                 .cast_end = text,
                 .packs = packs,
                 .has_own_memcpy = strstr(text, "#define memcpy " STRAKE_PRIVATE_PREFIX) != NULL,
                 .has_own_memset = strstr(text, "#define memset " STRAKE_PRIVATE_PREFIX) != NULL};
  if (!self.copy.out) return STRAKE_OUT_OF_MEMORY();
  fprintf(self.copy.out, "#define STRAKE_PACKS %d\n", packs);
  /* That is "a const variable requires an initializer": see rewrite_automatic. */
  if (large->count) fputs("#pragma nv_diag_suppress 811\n", self.copy.out);
  rewrite_source(&self, strake_next_code(strake_first_token(start)));
  rewrite_macros(&self);
  fputs(self.copy.written, self.copy.out);
  if (!strake_close_blob(self.copy.out, looped)) return STRAKE_OUT_OF_MEMORY();
  if (self.has_places && !self.is_out_of_memory) return STRAKE_OK;
  free(looped->data);
  *looped = (strake_blob){NULL, 0};
  return self.is_out_of_memory ? STRAKE_OUT_OF_MEMORY() : STRAKE_OK;
}

bool strake_add_large_places(const char *log, strake_large_places *large) {
  static const char mark[] = "strake_place=";
  const size_t known = large->count;
  for (const char *at = strstr(log, mark); at; at = strstr(at + 1, mark))
    add_place(large, strtoul(at + strlen(mark), NULL, 10));
  if (large->count == known && known) add_place(large, STRAKE_NO_TWINS_IN_CASTS);
  return large->count > known;
}
