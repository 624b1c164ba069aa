/* Single items of the built-in types, with the type chosen at run time. Needs no compiler, and no
 * alignment. */
#ifndef STRAKE_HOST_SCALAR_H
#define STRAKE_HOST_SCALAR_H

#include <strake/backend.h>

void strake_scalar_convert(strake_type to_type, void *to, strake_type from_type, const void *from);

/* Reads item i of an ARRAY, STRIDED, VALUE or INDEX view as `type`. */
void strake_scalar_read(strake_type type, void *to, strake_view view, size_t i);

/* `type` is an accumulator's that `op` accepts. `to` may be an operand. */
void strake_scalar_combine(strake_operator op, strake_type type, void *to, const void *earlier,
                           const void *later);
void strake_scalar_identity(strake_operator op, strake_type type, void *to);

#endif
