/* Whether a function of the source reads only fields that its text spells out, which are few. A
 * wrong guess costs only time. */
#ifndef STRAKE_JIT_SOURCE_FIELD_READS_H
#define STRAKE_JIT_SOURCE_FIELD_READS_H

#include "backend/jit/source/declarations.h"

/* Looks at it and at the functions that it names, but at none twice: once the answer is false, ask
 * no more of these declarations. It is false for a macro or a pointer. */
bool strake_reads_fixed_fields(strake_declarations *declarations, const char *name);

#endif
