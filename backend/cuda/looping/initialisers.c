/* Braces cannot initialise a looped struct, so these give them to its twin. */
#include <stdlib.h>
#include <string.h>

#include "backend/cuda/looping/looper.h"
#include "backend/cuda/looping/twin_struct.h"
#include "backend/jit/source/declarator.h"
#include "backend/jit/source/user_source.h"

typedef struct variable {
  strake_token name, end; /* of its declarator */
  strake_token open, close;
  size_t place; /* of its definition */
} variable;

/* ---- Braces and literals ---- */

static bool names_member(strake_token token, const char *end) {
  for (; token.text < end; token = strake_next_code(token))
    if (strake_token_is(token, ".") || strncmp(token.text, "->", 2) == 0) return true;
  return false;
}

/* Copies what is between `open` and `close`. If it `is_built` into a twin, it is no constant. */
static void rewrite_items(looper *self, strake_token open, strake_token close, bool is_built) {
  self->nesting++;
  const char *item_end = open.text;
  for (strake_token before = open, token = strake_next_code(open);
       token.text < close.text && self->nesting < STRAKE_MAX_NESTING;
       before = token, token = strake_next_code(token)) {
    if (is_built && self->packs && token.text >= item_end && strake_token_is_mark(before, "{,=") &&
        !strake_token_is_mark(token, "{.")) {
      const strake_token end = strake_skip_expression(token);
      item_end = end.text;
      if (names_member(token, item_end)) {
        copy_up_to(&self->copy, token.text);
        fputs(" strake_aligned(", self->copy.out);
        rewrite_items(self, before, end, false);
        fputc(')', self->copy.out);
      }
    }
    if (token.text >= self->copy.written) strake_loop_literal(self, before, &token);
  }
  self->nesting--;
  copy_up_to(&self->copy, close.text);
}

static void rewrite_braces(looper *self, strake_token open, strake_token close, bool is_built) {
  rewrite_items(self, open, close, is_built);
  copy_through(self, close);
}

static bool starts_literal(strake_token before, strake_token name) {
  static const char *const leads[] = {"return", "else", "do", "sizeof", NULL};
  static const char *const keywords[] = {"else",  "do",    "enum",      "struct",
                                         "union", "const", "namespace", NULL};
  return strake_token_is_word(name) && strake_token_is(strake_next_code(name), "{") &&
         !strake_token_is_any(name, keywords) &&
         (!strake_token_is_word(before) || strake_token_is_any(before, leads));
}

bool strake_loop_literal(looper *self, strake_token before, strake_token *token) {
  const strake_token name = *token;
  if (!starts_literal(before, name)) return false;
  const strake_token open = strake_next_code(name), close = strake_closing_token(open);
  const size_t place = place_of(self, name);
  const bool is_large = has_place(self->large, place);
  const int length = (int)name.length;
  replace(&self->copy, name, " ");
  if (is_large)
    fprintf(self->copy.out, "strake_literal<%.*s>(STRAKE_INITIALISE(%.*s)", length, name.text,
            length, name.text);
  else
    fprintf(self->copy.out, "strake_probed<%zu, %.*s, " STRAKE_LOOPED_ABOVE ">", place, length,
            name.text);
  rewrite_braces(self, open, close, is_large);
  if (is_large) fputs("}; })", self->copy.out);
  *token = close;
  return true;
}

/* ---- Variables ---- */

static strake_token end_of_declarator(strake_token name) {
  strake_token token = strake_next_code(name);
  while (strake_token_is(token, "[")) token = strake_next_code(strake_closing_token(token));
  return strake_skip_attributes(token);
}

static bool read_variable(const looper *self, strake_token name, variable *read) {
  if (!strake_token_is_word(name)) return false;
  *read = (variable){name, end_of_declarator(name), .place = (size_t)(name.text - self->text)};
  read->open = strake_next_code(read->end);
  if (!strake_token_is(read->end, "=") || !strake_token_is(read->open, "{")) return false;
  read->close = strake_closing_token(read->open);
  return true;
}

/* A second copy, which takes no lines, so that an assertion still names its own. */
static void repeat_braces(looper *self, const variable *each) {
  const copier first = self->copy;
  strake_blob braces;
  self->copy = (copier){each->open.text, strake_open_blob(&braces)};
  if (self->copy.out) rewrite_braces(self, each->open, each->close, false);
  if (self->copy.out && strake_close_blob(self->copy.out, &braces)) {
    strake_write_on_one_line(strake_first_token(braces.data), braces.data + braces.size, first.out);
    free(braces.data);
  } else {
    self->is_out_of_memory = true;
  }
  self->copy = first;
}

/* The length of an array whose items all have their braces. Else 0. */
static size_t count_braced(const variable *each) {
  size_t count = 0;
  strake_token token = strake_next_code(each->open);
  for (; strake_token_is(token, "{"); count++) {
    token = strake_next_code(strake_closing_token(token));
    if (strake_token_is(token, ",")) token = strake_next_code(token);
  }
  return token.text == each->close.text ? count : 0;
}

/* Writes a declarator with `name` for its own, and fills in []. If the compiler must count the
 * items, as a twin's, a declarator before it shows the type. */
static void write_declarator(looper *self, const variable *each, strake_token name) {
  FILE *out = self->copy.out;
  const size_t here = place_of(self, each->name);
  const strake_token open = strake_next_code(each->name), close = strake_next_code(open);
  const bool is_unsized = strake_token_is(open, "[") && strake_token_is(close, "]");
  const size_t count = is_unsized ? count_braced(each) : 0;
  replace(&self->copy, each->name, " ");
  if (is_unsized && !count) {
    fprintf(out, "(*strake_shape_%zu)", here);
    strake_write_on_one_line(open, each->end.text, out);
    fputs(", ", out);
  }
  fprintf(out, "%.*s", (int)name.length, name.text);
  if (is_unsized) copy_through(self, open);
  if (count) {
    fprintf(out, "%zu", count);
  } else if (is_unsized) {
    fprintf(out, "strake_length<decltype(strake_twin_of<STRAKE_TARGET(strake_shape_%zu)>", here);
    repeat_braces(self, each);
    fputs(")>", out);
  }
  copy_up_to(&self->copy, each->end.text);
}

/* The variable has no initialiser, and one more declarator builds the twin in its place. */
static void rewrite_automatic(looper *self, const variable *each) {
  const int length = (int)each->name.length;
  write_declarator(self, each, each->name);
  replace(&self->copy, each->end, ", ");
  fprintf(self->copy.out, "*strake_built_%zu(strake_build(&%.*s, STRAKE_INITIALISE(decltype(%.*s))",
          each->place, length, each->name.text, length, each->name.text);
  rewrite_braces(self, each->open, each->close, true);
  fputs("}; }))", self->copy.out);
}

/* A static twin is stored, and the name refers to it. That takes declarations of their own, so this
 * ends the source's, with two pointers that show its types. Returns their number. */
static size_t end_declaration(looper *self, const variable *each) {
  const size_t here = place_of(self, each->name);
  copy_up_to(&self->copy, each->name.text);
  fprintf(self->copy.out, " *strake_base_%zu,", here);
  char pointer[48];
  const int length = snprintf(pointer, sizeof pointer, "(*strake_type_%zu)", here);
  write_declarator(self, each, (strake_token){.text = pointer, .length = (size_t)length});
  fputs("; ", self->copy.out);
  return here;
}

static void resume_declaration(looper *self, strake_token next, const char *storage, size_t here) {
  if (!strake_token_is(next, ",")) return;
  replace(&self->copy, next, "; ");
  fprintf(self->copy.out, "%s STRAKE_TARGET(strake_base_%zu) ", storage, here);
}

static void rewrite_static(looper *self, const variable *each, bool is_local) {
  FILE *out = self->copy.out;
  const size_t here = end_declaration(self, each);
  const char *kind = has_place(&self->used_early, here) ? "CAST" : "UNION";
  replace(&self->copy, each->end, " ");
  /* NVRTC emits extern variables first, and none of them may name a union that comes later. */
  fprintf(out, "STRAKE_ALIGNED(%zu) %s STRAKE_%s_STORAGE(%zu) = {", here,
          is_local ? "static" : "extern", kind, here);
  rewrite_braces(self, each->open, each->close, false);
  fprintf(out, "}; %s STRAKE_TARGET(strake_type_%zu) &%.*s = STRAKE_FROM_%s(%zu)",
          is_local ? "static" : "", here, (int)each->name.length, each->name.text, kind, here);
  resume_declaration(self, strake_next_code(each->close), "static", here);
}

bool strake_loop_variable(looper *self, strake_storage storage, strake_token *token) {
  variable each;
  if (!read_variable(self, *token, &each)) return false;
  if (!has_place(self->large, place_of(self, each.name))) {
    rewrite_braces(self, each.open, each.close, false);
    fprintf(self->copy.out, ", STRAKE_PROBE_VARIABLE(%zu, %.*s, %d)", each.place,
            (int)each.name.length, each.name.text, storage != STRAKE_AUTOMATIC);
  } else if (storage == STRAKE_AUTOMATIC) {
    rewrite_automatic(self, &each);
  } else {
    rewrite_static(self, &each, storage == STRAKE_LOCAL_STATIC);
  }
  *token = each.close;
  return true;
}

static bool find_definition(const looper *self, strake_token name, variable *found) {
  for (size_t i = 0; i < self->large->count; i++) {
    const size_t place = self->large->list[i];
    if (place <= (size_t)(name.text - self->text) || place >= (size_t)(self->end - self->text))
      continue;
    const strake_token later = strake_first_token(self->text + place);
    if (strake_token_compare(later, name) == 0 && read_variable(self, later, found)) return true;
  }
  return false;
}

static bool is_named_before(strake_token name, const char *end) {
  for (strake_token token = strake_next_code(name); token.text < end;
       token = strake_next_code(token))
    if (strake_token_compare(token, name) == 0) return true;
  return false;
}

bool strake_loop_extern(looper *self, strake_token *token) {
  variable each;
  if (!strake_token_is_word(*token) || !find_definition(self, *token, &each)) return false;
  if (!is_named_before(*token, each.name.text)) {
    replace(&self->copy, *token, "strake_unused_%.*s");
    return true;
  }
  each.name = *token;
  each.end = end_of_declarator(*token);
  if (!strake_token_is_mark(each.end, ",;")) return false;
  add_place(&self->used_early, each.place);
  const size_t here = end_declaration(self, &each);
  fprintf(self->copy.out, "extern STRAKE_TARGET(strake_type_%zu) &%.*s", here, (int)token->length,
          token->text);
  resume_declaration(self, each.end, "extern", here);
  return true;
}
