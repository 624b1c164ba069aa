/* Rewrites a source for NVRTC so that its large structs are copied by loops: see looped_structs.cu.
 * Until a struct has both its body and its typedef, its name is that of the plain struct. */
#ifndef STRAKE_JIT_SOURCE_LOOPED_STRUCTS_H
#define STRAKE_JIT_SOURCE_LOOPED_STRUCTS_H

#include "backend/jit/source/copier.h"
#include "backend/jit/source/declarations.h"

/* A kernel's text holds the source both ways, and this macro chooses it as it was written. */
#define STRAKE_PLAIN_STRUCTS "STRAKE_PLAIN_STRUCTS"

/* Whether a struct may be large, as one that holds an array may. False where looping could change a
 * meaning, as it would not pack a looped member or a union. */
bool strake_may_loop_structs(const char *expansion, const strake_declarations *declared,
                             bool has_large_item);

/* Whether the braces at `open` can initialise only a plain struct. A looped one takes {0}. */
bool strake_needs_plain_struct(strake_token open);

typedef struct strake_looper {
  const strake_declarations *declared;
  size_t above; /* bytes */
  size_t ended; /* declarations */
  long in_braces;
  bool follows_static;
  const char *union_end;
} strake_looper;

/* Called for each token outside directives. Returns whether it has seen to that token. */
bool strake_loop_token(strake_looper *self, strake_token token, copier *copy);

#endif
