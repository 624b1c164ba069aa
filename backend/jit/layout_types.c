#include "backend/jit/layout_types.h"

#include <string.h>

#include "backend/jit/opaque_type.h"
#include "policy/arithmetic.h"
#include "policy/tokens.h"

static void write_opaque_type(strake_type type, FILE *text) {
  char name[STRAKE_LAYOUT_NAME_SIZE];
  const size_t size = strake_opaque_size(type), align = strake_opaque_align(type);
  const size_t word = strake_min(align, 8);
  fprintf(text, "typedef struct { _Alignas(%zu) strake_u%zu strake_words[%zu]; } %s;\n", align,
          8 * word, size / word, strake_source_type_name(type, name));
}

static bool goes_by_layout(strake_type type) {
  return type && !strake_type_is_opaque(type) &&
         strcmp(strake_type_name(type), STRAKE_LAYOUT_TYPE_NAME) == 0;
}

const char *strake_source_type_name(strake_type type, char room[STRAKE_LAYOUT_NAME_SIZE]) {
  if (strake_type_is_opaque(type)) {
    snprintf(room, STRAKE_LAYOUT_NAME_SIZE, "strake_opaque_%x", type);
    return room;
  }
  if (!goes_by_layout(type)) return strake_type_name(type);
  snprintf(room, STRAKE_LAYOUT_NAME_SIZE, "strake_struct_%zu_%zu", strake_type_size(type),
           strake_type_align(type));
  return room;
}

/* The next token at file scope, outside directives. */
static strake_token step(strake_token token) {
  do {
    if (token.length && !token.in_directive && strchr("([{", *token.text))
      token = strake_closing_token(token);
    token = strake_next_token(token);
  } while (token.length && token.in_directive);
  return token;
}

/* Moves *at past the next `typedef struct` or `typedef union`, and gives the first name that it
 * declares for the struct itself. At the end of the source that has length 0. */
static strake_token next_struct_typedef(strake_token *at) {
  static const char *const kinds[] = {"struct", "union", NULL};
  static const char *const name_ends[] = {";", ",", "__attribute__", NULL};
  for (; at->length; *at = step(*at)) {
    if (at->in_directive || !strake_token_is(*at, "typedef") ||
        !strake_token_is_any(step(*at), kinds))
      continue;
    for (strake_token before = *at; at->length && !strake_token_is(*at, ";");
         before = *at, *at = step(*at)) {
      if (strake_token_is_word(*at) && !strake_token_is_any(*at, kinds) &&
          !strake_token_is(before, "*") && strake_token_is_any(step(*at), name_ends))
        return *at;
    }
  }
  return *at;
}

/* NAME_0 is plain bytes, and each NAME_k is the k-th struct if that fits, else the one before. */
static void write_layout_type(strake_type type, const char *source, FILE *text) {
  char name[STRAKE_LAYOUT_NAME_SIZE];
  strake_source_type_name(type, name);
  const size_t size = strake_type_size(type), align = strake_type_align(type);
  fprintf(text,
          "#line 1 \"<a struct of %zu bytes>\"\n"
          "typedef struct { _Alignas(%zu) unsigned char strake_bytes[%zu]; } %s_0;\n"
          "enum { %s_fits_0 = 0 };\n",
          size, align, size, name, name);
  size_t k = 0;
  strake_token at = strake_first_token(source);
  for (strake_token each; (each = next_struct_typedef(&at)).length; k++) {
    const int length = (int)each.length;
    fprintf(
        text,
        "enum { %s_fits_%zu = %s_fits_%zu + (sizeof(%.*s) == %zu && _Alignof(%.*s) == %zu) };\n",
        name, k + 1, name, k, length, each.text, size, length, each.text, align);
    fprintf(text, "typedef STRAKE_EITHER(+%s_fits_%zu > +%s_fits_%zu, %.*s, %s_%zu) %s_%zu;\n",
            name, k + 1, name, k, length, each.text, name, k, name, k + 1);
  }
  fprintf(text,
          "_Static_assert(%s_fits_%zu < 2, \"source has several structs of size %zu and alignment "
          "%zu, so name one with strake_type_define\");\ntypedef %s_%zu %s;\n",
          name, k, size, align, name, k, name);
}

void strake_layout_types_write(const strake_binding *binding, FILE *text) {
  const strake_binding_shape *shape = &binding->shape;
  strake_type types[4 + STRAKE_MAX_INPUTS + STRAKE_MAX_OUTPUTS + STRAKE_MAX_KEYS] = {
      shape->accumulator, shape->init.type, shape->total, shape->ordered};
  size_t count = 4;
  for (size_t k = 0; k < shape->inputs; k++) types[count++] = shape->in[k].type;
  for (size_t k = 0; k < shape->outputs; k++) types[count++] = shape->out[k].type;
  for (size_t k = 0; k < shape->keys; k++) types[count++] = shape->key[k].type;
  for (size_t k = 0; k < count; k++) {
    size_t first = 0;
    while (types[first] != types[k]) first++;
    if (first == k && strake_type_is_opaque(types[k])) write_opaque_type(types[k], text);
    if (first == k && goes_by_layout(types[k]))
      write_layout_type(types[k], binding->strings[STRAKE_ROLE_SOURCE], text);
  }
}
