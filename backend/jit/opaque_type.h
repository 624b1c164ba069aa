/* In a binding, an opaque type stands for a user's type that no function sees, and that the source
 * therefore need not define. Kernels see a struct of the words strake_words[]. */
#ifndef STRAKE_JIT_OPAQUE_TYPE_H
#define STRAKE_JIT_OPAQUE_TYPE_H

#include "policy/types.h"

/* Its number has the top bit set, and its alignment and size in the two halves. A built-in type
 * stays as it is. */
static inline strake_type strake_opaque_type(strake_type type) {
  if (strake_type_is_builtin(type)) return type;
  return (strake_type)(1u << 31 | strake_type_align(type) << 16 | strake_type_size(type));
}

static inline bool strake_type_is_opaque(strake_type type) { return type >> 31; }
static inline size_t strake_opaque_size(strake_type type) { return type & 0xFFFF; }
static inline size_t strake_opaque_align(strake_type type) { return type >> 16 & 0x7FFF; }

#endif
