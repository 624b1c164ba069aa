/* The types of <strake/typed.h> that have a size and an alignment, but no name in the source. Only
 * the compiler knows the layouts of the source's structs, so the kernel's text picks among them. */
#ifndef STRAKE_JIT_LAYOUT_TYPES_H
#define STRAKE_JIT_LAYOUT_TYPES_H

#include "backend/jit/binding.h"

enum { STRAKE_LAYOUT_NAME_SIZE = 48 };

/* In a binding, stands for a user's type that no function sees, and that the source therefore need
 * not define: a struct of the words strake_words[]. A built-in type stays as it is. */
strake_type strake_opaque_type(strake_type type);
bool strake_type_is_opaque(strake_type type);

/* As strake_type_name, but for such a type it is the typedef below, and is written in `room`. */
const char *strake_source_type_name(strake_type type, char room[STRAKE_LAYOUT_NAME_SIZE]);

/* Writes a typedef for each such type that the binding has. */
void strake_layout_types_write(const strake_binding *binding, FILE *text);

#endif
