/* Braces cannot initialise a looped struct, so a large variable's go to its twin. */
#include <stdlib.h>

#include "backend/cuda/looping/looper.h"
#include "backend/jit/source/declarator.h"
#include "policy/files.h"

typedef struct variable {
  strake_token name, end;   /* of its declarator */
  strake_token open, close; /* the first and last of its initialiser */
  size_t place;             /* of its definition */
} variable;

static strake_token end_of_declarator(strake_token name) {
  strake_token token = strake_next_code(name);
  while (strake_token_is(token, "[")) token = strake_next_code(strake_closing_token(token));
  return strake_skip_attributes(token);
}

/* Besides braces, a string may initialise an array, and a literal a static variable. */
static bool read_variable(const looper *self, strake_token name, bool is_static, variable *read) {
  if (!strake_token_is_word(name)) return false;
  const strake_token end = end_of_declarator(name), first = strake_next_code(end);
  if (!strake_token_is(end, "=")) return false;
  *read = (variable){name, end, first, first, (size_t)(name.text - self->text)};
  if (*first.text == '"') {
    while (*strake_next_code(read->close).text == '"') read->close = strake_next_code(read->close);
    const strake_token bracket = strake_next_code(name);
    return !is_static && strake_token_is(bracket, "[") &&
           !strake_token_is(strake_next_code(bracket), "]");
  }
  if (is_static && strake_starts_literal(read->end, read->open))
    read->close = strake_next_code(read->open);
  if (!strake_token_is(read->close, "{")) return false;
  read->close = strake_closing_token(read->close);
  return strake_token_is_mark(strake_next_code(read->close), ",;");
}

static void rewrite_initialiser(looper *self, const variable *each) {
  strake_token first = each->open;
  if (!strake_loop_literal(self, each->end, &first))
    strake_rewrite_braces(self, each->open, each->close, false);
}

/* How many items its initialiser gives, or near that. */
static size_t count_given(const variable *each) {
  size_t count = 0;
  for (strake_token token = each->open; token.length && token.text <= each->close.text;
       token = strake_next_code(token))
    count += *token.text == '"' ? token.length : strake_token_is(token, ",");
  return count;
}

/* The quick one takes the size of a static array's item, since a table is no cost. */
static void write_probe(looper *self, const variable *each, strake_storage storage) {
  FILE *out = self->copy.out;
  const int length = (int)each->name.length;
  /* A global pointer takes longer to compile than a prototype. */
  const bool is_function = storage == STRAKE_FILE_SCOPE && !self->defines_type;
  fprintf(out, ", STRAKE_PROBE_%s(%zu, ", is_function ? "FUNCTION" : "POINTER", each->place);
  if (may_be_large(self, each->place)) {
    fprintf(out, "STRAKE_VARIABLE_PROBE(%zu, %.*s, %d, %zu))", exact_probe(each->place), length,
            each->name.text, storage != STRAKE_AUTOMATIC, count_given(each));
    return;
  }
  fprintf(out, "STRAKE_QUICK_PROBE(%zu, %.*s", quick_probe(each->place), length, each->name.text);
  for (strake_token token = strake_next_code(each->name);
       storage != STRAKE_AUTOMATIC && strake_token_is(token, "[");
       token = strake_next_code(strake_closing_token(token)))
    fputs("[0]", out);
  fputs("))", out);
}

/* A second copy, which takes no lines, so that an assertion still names its own. */
static void repeat_braces(looper *self, const variable *each) {
  const copier first = self->copy;
  strake_blob braces;
  self->copy = (copier){each->open.text, strake_open_blob(&braces)};
  if (self->copy.out) strake_rewrite_braces(self, each->open, each->close, false);
  if (self->copy.out && strake_close_blob(self->copy.out, &braces)) {
    write_on_one_line(strake_first_token(braces.data), braces.data + braces.size, first.out);
    free(braces.data);
  } else {
    self->is_out_of_memory = true;
  }
  self->copy = first;
  self->cast_end = self->text;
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
    /* A statement that starts `page (*p)[]` is read as an expression. */
    fprintf(out, "*strake_first_%zu, (*strake_shape_%zu)", here, here);
    write_on_one_line(open, each->end.text, out);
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

static bool is_zeros(const variable *each) {
  strake_token token = each->open;
  while (token.text < each->close.text && strake_token_is_mark(token, "{0,}"))
    token = strake_next_code(token);
  return token.text == each->close.text && strake_token_is(token, "}");
}

/* The variable has no initialiser, and one more declarator builds the twin in its place. */
static void rewrite_automatic(looper *self, const variable *each) {
  const int length = (int)each->name.length;
  write_declarator(self, each, each->name);
  replace(&self->copy, each->end, ", ");
  if (is_zeros(each)) {
    fprintf(self->copy.out, "*strake_built_%zu(strake_clear(&%.*s))", each->place, length,
            each->name.text);
    for (strake_token token = each->open; token.text <= each->close.text;
         token = strake_next_code(token))
      blank(&self->copy, token);
    return;
  }
  fprintf(self->copy.out, "*strake_built_%zu(strake_build(&%.*s, STRAKE_INITIALISE(decltype(%.*s))",
          each->place, length, each->name.text, length, each->name.text);
  strake_rewrite_braces(self, each->open, each->close, true);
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
  const char *linkage = is_local ? "static" : "extern";
  replace(&self->copy, each->end, " ");
  fprintf(out, "STRAKE_ALIGNED(%zu) %s STRAKE_STORAGE(%zu, %zu) = {", here, linkage, here, here);
  rewrite_initialiser(self, each);
  const int length = (int)each->name.length;
  fprintf(out, "}; %s STRAKE_REFERENCE(%zu, %.*s) = STRAKE_REFERENT(%.*s, %zu, 0)", linkage, here,
          length, each->name.text, length, each->name.text, here);
  add_place(&self->stored, here);
  resume_declaration(self, strake_next_code(each->close), "static", here);
}

/* The word comes before all the names, so this looks ahead for a large array. */
static void drop_const(looper *self, const variable *each) {
  if (!self->qualifier.length || self->qualifier.text < self->copy.written) return;
  for (strake_token token = each->name, end = strake_end_of_declaration(token);
       token.text < end.text; token = strake_next_code(strake_skip_expression(token)))
    if (is_large(self, place_of(self, token)) && strake_token_is(strake_next_code(token), "[")) {
      strake_drop_const(self, self->qualifier);
      return;
    }
}

bool strake_loop_variable(looper *self, strake_storage storage, strake_token before,
                          strake_token *token) {
  variable each;
  if (!read_variable(self, *token, storage != STRAKE_AUTOMATIC, &each)) return false;
  /* Else it may be an assignment to an array of pointers. */
  const bool follows_type = strake_token_is(before, ",") ||
                            (strake_token_is_word(before) && !strake_token_is(before, "else"));
  if (*each.open.text == '"' && !follows_type) return false;
  self->is_in_constant = storage != STRAKE_AUTOMATIC;
  if (storage == STRAKE_AUTOMATIC) drop_const(self, &each);
  if (!is_large(self, place_of(self, each.name))) {
    rewrite_initialiser(self, &each);
    write_probe(self, &each, storage);
  } else if (storage == STRAKE_AUTOMATIC) {
    rewrite_automatic(self, &each);
  } else {
    rewrite_static(self, &each, storage == STRAKE_LOCAL_STATIC);
  }
  self->is_in_constant = false;
  *token = each.close;
  return true;
}

static bool find_definition(const looper *self, strake_token name, variable *found) {
  for (size_t i = 0; i < self->large->count; i++) {
    const size_t place = self->large->list[i] / 2;
    if (self->large->list[i] != exact_probe(place) || place <= (size_t)(name.text - self->text) ||
        place >= (size_t)(self->end - self->text))
      continue;
    const strake_token later = strake_first_token(self->text + place);
    if (strake_token_compare(later, name) == 0 && read_variable(self, later, true, found))
      return true;
  }
  return false;
}

/* A prototype ends the source's declaration, since NVRTC takes no new extern variable in a block.
 */
static void declare_again(looper *self, strake_token name, strake_token end) {
  const size_t here = place_of(self, name);
  const int length = (int)name.length;
  for (strake_token token = name; token.text < end.text; token = strake_next_code(token))
    blank(&self->copy, token);
  fprintf(self->copy.out,
          "*strake_again_%zu(); static decltype(strake_again_%zu()) strake_base_%zu; ", here, here,
          here);
  fprintf(self->copy.out, "extern decltype(%.*s) %.*s", length, name.text, length, name.text);
  resume_declaration(self, end, "extern", here);
}

bool strake_loop_extern(looper *self, strake_token *token) {
  if (!strake_token_is_word(*token) || !self->large->count) return false;
  const strake_token end = end_of_declarator(*token);
  if (!strake_token_is_mark(end, ",;")) return false;
  if (find_named_place(self, &self->stored, *token)) {
    declare_again(self, *token, end);
    return true;
  }
  variable each;
  if (!find_definition(self, *token, &each)) return false;
  each.name = *token;
  each.end = end;
  const size_t here = end_declaration(self, &each);
  fprintf(self->copy.out, "STRAKE_EARLY_STORAGE(%zu, %zu); extern STRAKE_REFERENCE(%zu, %.*s)",
          here, each.place, here, (int)token->length, token->text);
  add_place(&self->stored, each.place);
  resume_declaration(self, each.end, "extern", here);
  return true;
}

static void note_cast(looper *self, strake_token operand) {
  while (strake_token_is_mark(operand, "&*")) operand = strake_next_code(operand);
  if (strake_token_is(operand, "(")) operand = strake_closing_token(operand);
  if (operand.text > self->cast_end) self->cast_end = operand.text;
}

/* Under a cast the twin itself is tried first, since NVRTC folds more arithmetic on that. A probe
 * shows where the name means something else. */
bool strake_loop_stored_name(looper *self, strake_token before, strake_token token) {
  if (!self->is_in_constant || !self->stored.count) return false;
  if (strake_token_is(before, ")") && !has_place(self->large, STRAKE_NO_TWINS_IN_CASTS))
    note_cast(self, token);
  if (!strake_token_is_word(token) || is_qualified(before)) return false;
  const size_t place = find_named_place(self, &self->stored, token), here = place_of(self, token);
  if (!place || is_large(self, here)) return false;
  replace(&self->copy, token,
          token.text <= self->cast_end ? " STRAKE_STORED(%.*s" : " STRAKE_REFERENT(%.*s");
  fprintf(self->copy.out, ", %zu, %zu)", place, exact_probe(here));
  return true;
}
