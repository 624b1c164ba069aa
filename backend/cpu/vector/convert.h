/* Moves items between views of the built-in types, with no compiler. */
#ifndef STRAKE_CPU_CONVERT_H
#define STRAKE_CPU_CONVERT_H

#include "backend/cpu/vector/loops.h"

/* Items `to_first` onwards of an ARRAY or STRIDED view become those from `from_first` of an ARRAY,
 * STRIDED, VALUE or INDEX view. The items are apart, or at the same bytes. Two arrays of one
 * type may have any type. */
void strake_cpu_convert(const strake_cpu_loops *loops, strake_view to, size_t to_first,
                        strake_view from, size_t from_first, size_t count, bool stream);

/* Copies items of any `size` between places that are a stride of bytes apart. */
void strake_cpu_move(char *to, int64_t to_stride, const char *from, int64_t from_stride,
                     size_t count, size_t size);

/* Item to_first + i becomes item from_first + places[i], as raw bytes. `from` may be the INDEX, if
 * `to` is an integer. */
void strake_cpu_pick(strake_view to, size_t to_first, strake_view from, size_t from_first,
                     const uint32_t *places, size_t count);

#endif
