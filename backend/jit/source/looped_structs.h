/* Rewrites a source for NVRTC so that its large structs are copied by loops: see looped_structs.cu.
 * Until a struct has both its body and its typedef, its name is that of the plain struct. */
#ifndef STRAKE_JIT_SOURCE_LOOPED_STRUCTS_H
#define STRAKE_JIT_SOURCE_LOOPED_STRUCTS_H

#include "backend/jit/source/copier.h"
#include "backend/jit/source/declarations.h"

/* A kernel's text holds the source both ways. If it does not compile, these macros make more of it
 * plain: first its members, arrays and pointers' targets, and then all of it. */
#define STRAKE_PLAIN_STORAGE "STRAKE_PLAIN_STORAGE"
#define STRAKE_PLAIN_STRUCTS "STRAKE_PLAIN_STRUCTS"

/* Whether the braces at `open` can initialise only a plain struct. A looped one takes {0}. */
bool strake_needs_plain_struct(strake_token open);

typedef struct strake_looper {
  const strake_declarations *declared;
  size_t above; /* bytes */
  bool packs;   /* which would not reach a looped member, so those are plain */
  bool wraps_unions;
  size_t ended; /* declarations */
  long in_braces;
  bool follows_static;
  const char *body_end, *union_end;
} strake_looper;

/* Sets what the source allows. Returns whether a struct may be large, as one with an array may. */
bool strake_survey_structs(strake_looper *self, const char *expansion);

/* Called for each token outside directives. Returns whether it has seen to that token. */
bool strake_loop_token(strake_looper *self, strake_token token, copier *copy);

#endif
