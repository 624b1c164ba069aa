/* Places an expansion in a kernel's text, with its lines unchanged. */
#ifndef STRAKE_JIT_SOURCE_USER_SOURCE_H
#define STRAKE_JIT_SOURCE_USER_SOURCE_H

#include "backend/jit/source/declarations.h"

/* The prefix that the source's names get. */
#define STRAKE_PRIVATE_PREFIX "strake_user_"

/* A function that returns no value ends by returning this call, which only a void one can. */
#define STRAKE_MISSING_RETURN "strake_missing_return"

/* These lines are around a source that has `looped_above`. It has no #define of its own. */
#define STRAKE_SOURCE_START "\n#define STRAKE_LOOPED_BYTES "
#define STRAKE_SOURCE_END "\n#define STRAKE_END_OF_SOURCE\n"

/* The first token between those lines in a kernel's text, and where they end. A text with none
 * gives its own end for both. */
strake_token strake_find_source(const char *text, const char **end);

/* A struct with more of either is copied by a loop: see backend/cuda/looping/looped_structs.h. */
typedef struct strake_struct_limits {
  size_t bytes, scalars;
} strake_struct_limits;

typedef struct strake_user_source {
  const char *expansion;
  strake_declarations declarations;
  bool for_cxx;
  bool keeps_macros;                 /* for the text that follows it */
  strake_struct_limits looped_above; /* zeros if none is */
} strake_user_source;

/* Writes the source with its file-scope names made private. For C++, compound literals become
 * braced constructions. */
void strake_user_source_open(const strake_user_source *source, FILE *text);

/* Ends the reach of the source's names and macros. */
void strake_user_source_close(const strake_user_source *source, FILE *text);

#endif
