/* A set of places in a kernel's text. */
#ifndef STRAKE_CUDA_LOOPING_LARGE_PLACES_H
#define STRAKE_CUDA_LOOPING_LARGE_PLACES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { STRAKE_MAX_LARGE_PLACES = 2048 };

/* The numbers of the probes that have failed. They are made from offsets in the text. */
typedef struct strake_large_places {
  size_t count;
  uint32_t list[STRAKE_MAX_LARGE_PLACES];
} strake_large_places;

static inline bool has_place(const strake_large_places *large, size_t place) {
  for (size_t i = 0; i < large->count; i++)
    if (large->list[i] == place) return true;
  return false;
}

static inline void add_place(strake_large_places *large, size_t place) {
  if (large->count < STRAKE_MAX_LARGE_PLACES && !has_place(large, place))
    large->list[large->count++] = (uint32_t)place;
}

#endif
