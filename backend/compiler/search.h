/* Finds the kernels that a family of calls needs, by making the calls on policies that only plan.
 * A call is a point, with one choice in each dimension. Around each point that showed something
 * new, every other choice in each dimension is tried; random points find what no such step does. */
#ifndef STRAKE_COMPILER_SEARCH_H
#define STRAKE_COMPILER_SEARCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <strake/status.h>

enum { STRAKE_MAX_DIMENSIONS = 96 };

typedef struct strake_point {
  uint16_t choices[STRAKE_MAX_DIMENSIONS];
} strake_point;

typedef struct strake_space {
  size_t dimensions;
  uint16_t extents[STRAKE_MAX_DIMENSIONS];
  /* Sets *is_new if the point showed something that none had. A failure ends the search. */
  strake_status (*visit)(const struct strake_space *space, const strake_point *point, bool *is_new);
} strake_space;

/* Starts from the point of zeros. The same space always gets the same visits. */
strake_status strake_search_space(const strake_space *space);

/* The counts worth trying: those at and beside which a plan may change. */
enum { STRAKE_COUNT_CHOICES = 17 + 6 * 36 };
size_t strake_count_choice(size_t choice);

#endif
