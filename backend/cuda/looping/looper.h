/* What the parts of the rewriting share. */
#ifndef STRAKE_CUDA_LOOPING_LOOPER_H
#define STRAKE_CUDA_LOOPING_LOOPER_H

#include <string.h>

#include "backend/cuda/looping/large_places.h"
#include "backend/jit/source/copier.h"

typedef struct looper {
  const char *text, *end; /* of the source */
  const strake_large_places *large;
  copier copy;
  bool packs, has_own_memcpy, has_own_memset, has_places, is_out_of_memory;
  bool is_in_constant;    /* the initialiser of a static variable */
  const char *cast_end;   /* of the last cast's operand in such an initialiser */
  bool defines_type;      /* the declaration so far */
  strake_token qualifier; /* the const of the variable being declared, if any */
  int nesting;
  size_t const_type_count;
  strake_token const_types[256];    /* typedefs that have been given a mutable sibling */
  strake_large_places stored;       /* the names of the static twins that are in scope */
  strake_large_places looped_types; /* the tags and typedefs of looped structs */
} looper;

static inline size_t place_of(looper *self, strake_token token) {
  self->has_places = true;
  return (size_t)(token.text - self->text);
}

/* A probe that is quick to compile comes first. If that fails, the place gets an exact one. */
static inline size_t quick_probe(size_t place) { return 2 * place + 1; }
static inline size_t exact_probe(size_t place) { return 2 * place; }

/* No probe has this number. It marks the last try, after an error that no probe explains. */
enum { STRAKE_NO_TWINS_IN_CASTS = 1 };

static inline bool may_be_large(const looper *self, size_t place) {
  return has_place(self->large, quick_probe(place));
}

static inline bool is_large(const looper *self, size_t place) {
  return has_place(self->large, exact_probe(place));
}

/* The last of `places` that has this name, or 0. */
static inline size_t find_named_place(const looper *self, const strake_large_places *places,
                                      strake_token name) {
  for (size_t i = places->count; name.length && i-- > 0;)
    if (strake_token_compare(strake_first_token(self->text + places->list[i]), name) == 0)
      return places->list[i];
  return 0;
}

static inline void copy_through(looper *self, strake_token token) {
  copy_up_to(&self->copy, token.text + token.length);
}

/* Whether the name that follows is a member's, or in a namespace. */
static inline bool is_qualified(strake_token before) {
  return strake_token_is(before, ".") ||
         (before.length == 1 &&
          (!strncmp(before.text - 1, "->", 2) || !strncmp(before.text - 1, "::", 2)));
}

/* ---- const_members.c ---- */

/* Whether this word or typedef makes what is being declared const, and not a pointer's target. */
bool strake_makes_const(const looper *self, strake_token token);
void strake_drop_const(looper *self, strake_token token);

/* Follows a const typedef with one that is not. */
void strake_note_typedef(looper *self, strake_token keyword);

/* ---- functions.c ---- */

void strake_note_looped_typedef(looper *self, strake_token keyword);

/* If `name` is that of a function being defined, which takes a looped struct, stops its inlining.
 */
void strake_keep_apart(looper *self, strake_token name);

/* If `*token` starts such a thing, each strake_loop_ below rewrites it, and leaves `*token` at its
 * last. */

/* ---- literals.c ---- */

/* By now a literal is `name {...}`. */
bool strake_starts_literal(strake_token before, strake_token name);
bool strake_loop_literal(looper *self, strake_token before, strake_token *token);

/* Copies them through `close`. If they are built into a twin, they are no constant. */
void strake_rewrite_braces(looper *self, strake_token open, strake_token close, bool is_built);

/* ---- initialisers.c ---- */

typedef enum strake_storage {
  STRAKE_AUTOMATIC,
  STRAKE_LOCAL_STATIC,
  STRAKE_FILE_SCOPE
} strake_storage;

/* From the name of a variable that braces initialise. */
bool strake_loop_variable(looper *self, strake_storage storage, strake_token before,
                          strake_token *token);

/* From a name in an extern declaration, if it is that of a large variable. */
bool strake_loop_extern(looper *self, strake_token *token);

/* In a static initialiser, a large variable is named through its twin, since its reference is no
 * constant. */
bool strake_loop_stored_name(looper *self, strake_token before, strake_token token);

#endif
