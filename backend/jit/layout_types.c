#include "backend/jit/layout_types.h"

#include <string.h>

#include "backend/jit/opaque_type.h"
#include "backend/jit/source/declarations.h"
#include "policy/arithmetic.h"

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

/* NAME_0 is plain bytes, and each NAME_k is the k-th struct if that fits, else the one before. */
static void write_layout_type(strake_type type, const strake_declarations *declared, FILE *text) {
  char name[STRAKE_LAYOUT_NAME_SIZE];
  strake_source_type_name(type, name);
  const size_t size = strake_type_size(type), align = strake_type_align(type);
  fprintf(text,
          "#line 1 \"<a struct of %zu bytes>\"\n"
          "typedef struct { _Alignas(%zu) unsigned char strake_bytes[%zu]; } %s_0;\n"
          "enum { %s_fits_0 = 0 };\n",
          size, align, size, name, name);
  size_t k = 0;
  for (size_t i = 0; i < declared->count; i++) {
    if (!declared->list[i].names_struct) continue;
    const strake_token each = declared->list[i].name;
    const int length = (int)each.length;
    fprintf(
        text,
        "enum { %s_fits_%zu = %s_fits_%zu + (sizeof(%.*s) == %zu && _Alignof(%.*s) == %zu) };\n",
        name, k + 1, name, k, length, each.text, size, length, each.text, align);
    fprintf(text, "typedef STRAKE_EITHER(+%s_fits_%zu > +%s_fits_%zu, %.*s, %s_%zu) %s_%zu;\n",
            name, k + 1, name, k, length, each.text, name, k, name, k + 1);
    k++;
  }
  fprintf(text,
          "_Static_assert(%s_fits_%zu < 2, \"source has several structs of size %zu and alignment "
          "%zu, so name one with strake_type_define\");\ntypedef %s_%zu %s;\n",
          name, k, size, align, name, k, name);
}

void strake_layout_types_write(const strake_binding *binding, FILE *text) {
  strake_type types[STRAKE_MAX_BOUND_TYPES];
  const size_t count = strake_binding_types(binding, types);
  for (size_t k = 0; k < count; k++) {
    if (strake_type_is_opaque(types[k])) write_opaque_type(types[k], text);
    if (goes_by_layout(types[k])) write_layout_type(types[k], binding->declared, text);
  }
}
