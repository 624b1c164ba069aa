/* Source as the compiler's own preprocessor leaves it: code, #line and #pragma, and each #define
 * and #undef that was reached. A standard macro keeps its name in it if the source could declare
 * that name for itself. */
#ifndef STRAKE_JIT_SOURCE_EXPANSION_H
#define STRAKE_JIT_SOURCE_EXPANSION_H

#include "backend/jit/source/includes.h"

/* False if a preprocessor could change nothing, so that the file is its own expansion. */
bool strake_needs_preprocessor(const char *file);

/* What a preprocessor reads before the source: the directives of the prelude's files, and more. */
void strake_write_standard_macros(const char *const *prelude, const strake_source_files *files,
                                  FILE *out);

/* Makes an expansion from a preprocessor's output, which this changes. */
void strake_write_expansion(char *output, FILE *out);

#endif
