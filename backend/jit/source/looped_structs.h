/* Rewrites a source for NVRTC so that its large structs are copied by loops: see looped_structs.cu.
 * Until a struct has both its body and its typedef, its name is that of the plain struct. */
#ifndef STRAKE_JIT_SOURCE_LOOPED_STRUCTS_H
#define STRAKE_JIT_SOURCE_LOOPED_STRUCTS_H

#include "backend/jit/source/copier.h"
#include "backend/jit/source/declarations.h"

/* A kernel's text holds the source both ways, and this macro chooses it as it was written. */
#define STRAKE_PLAIN_STRUCTS "STRAKE_PLAIN_STRUCTS"

/* Whether a struct may be large, as one that holds an array may. False if the source packs
 * anything, since a looped member would not be packed. */
bool strake_may_loop_structs(const char *expansion, bool has_large_item);

/* Whether the braces at `open` can initialise only a plain struct. A looped one takes {0}. */
bool strake_needs_plain_struct(strake_token open);

/* Rewrites what starts at `token`, if that names a struct. */
bool strake_loop_use(const strake_declarations *declared, strake_token token, copier *copy);

/* Follows a declaration with the typedef of the looped struct that it completes, if any. */
void strake_loop_declaration(const strake_declarations *declared,
                             const strake_declaration *declaration, size_t above, copier *copy);

#endif
