/* Source as the compiler's own preprocessor leaves it: code, #line and #pragma, and each #define
 * and #undef that was reached. The standard macros keep their names in it, so that a source which
 * declares one of those names can have it. */
#ifndef STRAKE_JIT_SOURCE_EXPANSION_H
#define STRAKE_JIT_SOURCE_EXPANSION_H

#include "backend/jit/source/includes.h"

/* False if a preprocessor could change nothing, so that the file is its own expansion. */
bool strake_needs_preprocessor(const char *file);

/* What a preprocessor reads before the source: the directives of the prelude's files, and more. */
void strake_write_standard_macros(const char *const *prelude, FILE *out);

/* Makes an expansion from a preprocessor's output, which this changes. */
void strake_write_expansion(char *output, FILE *out);

#endif
