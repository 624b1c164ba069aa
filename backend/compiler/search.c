#include "backend/compiler/search.h"

#include <stdlib.h>

#include "backend/jit/hash.h"
#include "policy/error.h"

/* The search ends after this many random points in a row have shown nothing. */
enum { FRUITLESS_DRAWS = 20000 };

typedef struct search {
  const strake_space *space;
  strake_point *finds;
  size_t count, explored;
  uint64_t draws;
} search;

static strake_status visit(search *self, const strake_point *point) {
  bool is_new = false;
  STRAKE_TRY(self->space->visit(self->space, point, &is_new));
  if (!is_new && self->count) return STRAKE_OK;
  strake_point *grown = realloc(self->finds, (self->count + 1) * sizeof *grown);
  if (!grown) return STRAKE_OUT_OF_MEMORY();
  self->finds = grown;
  grown[self->count++] = *point;
  return STRAKE_OK;
}

static strake_status explore_around(search *self, strake_point centre) {
  for (size_t d = 0; d < self->space->dimensions; d++) {
    strake_point point = centre;
    for (point.choices[d] = 0; point.choices[d] < self->space->extents[d]; point.choices[d]++)
      STRAKE_TRY(visit(self, &point));
  }
  return STRAKE_OK;
}

static size_t draw(search *self, size_t bound) {
  return strake_hash_word(strake_hash_word(1, ++self->draws), 0) % bound;
}

/* A find with some choices redrawn. With all of them redrawn, few calls would be valid. */
static strake_point random_point(search *self) {
  strake_point point = self->finds[draw(self, self->count)];
  for (size_t changes = 2 + draw(self, 6); changes > 0; changes--) {
    /* The first dimensions are the sizes, which matter most. */
    const size_t d = draw(self, 1 + draw(self, self->space->dimensions));
    point.choices[d] = (uint16_t)draw(self, self->space->extents[d]);
  }
  return point;
}

strake_status strake_search_space(const strake_space *space) {
  search self = {.space = space};
  strake_status status = visit(&self, &(strake_point){{0}});
  for (size_t fruitless = 0; status == STRAKE_OK && fruitless < FRUITLESS_DRAWS; fruitless++) {
    for (; status == STRAKE_OK && self.explored < self.count; fruitless = 0)
      status = explore_around(&self, self.finds[self.explored++]);
    const strake_point point = random_point(&self);
    if (status == STRAKE_OK) status = visit(&self, &point);
  }
  free(self.finds);
  return status;
}

/* 0 to 16, and then six in each doubling up to 2^40. */
size_t strake_count_choice(size_t choice) {
  if (choice <= 16) return choice;
  const size_t power = (size_t)16 << (choice - 17) / 6, quarter = power / 4;
  const size_t counts[] = {power + 1,           power + quarter, power + 2 * quarter,
                           power + 3 * quarter, 2 * power - 1,   2 * power};
  return counts[(choice - 17) % 6];
}
