/* The order of built-in keys, on the host: each has a code, and equal keys have equal codes. */
#ifndef STRAKE_MPI_ORDER_H
#define STRAKE_MPI_ORDER_H

#include <string.h>

#include "views.h"

typedef struct strake_coding {
  size_t size;
  bool is_real;
  uint32_t low_bit;
  uint64_t mask, flip;
  uint64_t greatest_number; /* reals of a greater magnitude are NaNs that tie */
} strake_coding;

static inline strake_coding strake_coding_of(const strake_sort_args *sort) {
  const strake_type type = sort->keys.type;
  const size_t size = strake_type_size(type), bits = sort->bits ? sort->bits : 8 * size;
  const uint64_t mask = UINT64_MAX >> (64 - bits);
  const uint64_t sign = type <= STRAKE_I64 && !sort->bits ? mask ^ mask >> 1 : 0;
  const uint64_t infinity = type == STRAKE_F64   ? UINT64_C(0x7FF) << 52
                            : type == STRAKE_F32 ? 0x7F800000
                            : type == STRAKE_F16 ? 0x7C00
                                                 : 0x7F80;
  return (strake_coding){.size = size,
                         .is_real = !strake_is_integer_type(type),
                         .low_bit = sort->low_bit,
                         .mask = mask,
                         .flip = sign ^ (sort->descending ? mask : 0),
                         .greatest_number = sort->nans_greatest ? infinity : mask};
}

/* A compiler makes no vector of a copy into part of a variable, so four bytes get their own. */
static inline uint64_t strake_key_bits(const void *key, size_t size) {
  uint32_t word;
  uint64_t bits = 0; /* little-endian, as the library is */
  memcpy(size == sizeof word ? (void *)&word : &bits, key, size);
  return size == sizeof word ? word : bits;
}

static inline uint64_t strake_code(strake_coding coding, const void *key) {
  const uint64_t bits = strake_key_bits(key, coding.size);
  if (!coding.is_real) return (bits >> coding.low_bit & coding.mask) ^ coding.flip;
  const uint64_t sign = UINT64_C(1) << (8 * coding.size - 1), magnitude = bits & (sign - 1);
  const uint64_t negates = -(bits >> (8 * coding.size - 1));
  const uint64_t number = sign + ((magnitude ^ negates) - negates);
  return (magnitude > coding.greatest_number ? coding.mask : number) ^ coding.flip;
}

#endif
