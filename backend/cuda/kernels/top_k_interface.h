/* The top-k kernels' arguments. */
#ifndef STRAKE_CUDA_KERNELS_TOP_K_INTERFACE_H
#define STRAKE_CUDA_KERNELS_TOP_K_INTERFACE_H

/* A strake_key_codes, in the kernel's own word. Its flip and rotation are one multiply-add, which
 * keeps them off the busy logic unit. */
typedef struct strake_top_k_codes {
  uint64_t magnitude, factor, addend;
  uint64_t zero, zero_span, nan, nan_span;
} strake_top_k_codes;

typedef struct strake_top_k_arguments {
  uint64_t n, k, pitch;
  strake_limit limit;
  uint64_t segments, row_length, offset_base;
  strake_column offsets;
  uint32_t offsets_are_signed;
  strake_column keys, values, top_keys, top_values;
  uint32_t value_unit; /* the widest access that suits the values. 0: they are indices */
  uint32_t counts_from_segment;
  uint32_t unsorted;
  strake_top_k_codes codes;
  /* A segment has a part for each whole `part_items`, up to `most_parts`, or else none if that
   * would make only one. Each part passes on k winners. */
  uint64_t part_items, most_parts;
  char *winner_keys;
  uint64_t *winner_positions;
  uint32_t capacity; /* candidates in shared memory: a power of two above k */
  uint32_t prefetch_tiles;
  strake_column chosen;
  uint32_t chosen_are_in_rows;
} strake_top_k_arguments;

#endif
