/* Sorts particles by their cell in a grid, finds where each cell starts, and adds up its mass. */
#include "example.h"

enum { PARTICLES = 200000, SIDE = 256, CELLS = SIDE * SIDE };

/* The host compiles this text too, so the struct and the grid are written once. */
STRAKE_SHARED_SOURCE(
    source,
    typedef struct {
      float x, y;
      uint32_t mass, id;
    } particle;

    uint16_t cell_of(particle p, int side) {
      return (uint16_t)((int)(p.y * (float)side) * side + (int)(p.x * (float)side));
    }

    uint32_t first_in(uint32_t cell, const uint16_t *sorted_cells, uint32_t end) {
      uint32_t first = 0;
      while (first < end) {
        const uint32_t middle = first + (end - first) / 2;
        if (sorted_cells[middle] < cell)
          first = middle + 1;
        else
          end = middle;
      }
      return first;
    });

static particle particles[PARTICLES], binned[PARTICLES];
static uint32_t starts[CELLS + 1], masses[CELLS];

/* Taken in their first order, the particles fill each cell from its start. */
static void check_bins(void) {
  static uint32_t counts[CELLS], sums[CELLS];
  for (uint32_t i = 0; i < PARTICLES; i++) {
    const uint16_t cell = cell_of(particles[i], SIDE);
    const size_t place = (size_t)starts[cell] + counts[cell]++;
    require(place < PARTICLES && binned[place].id == i, "a particle is in the wrong place");
    sums[cell] += particles[i].mass;
  }
  for (size_t cell = 0; cell < CELLS; cell++)
    require(starts[cell + 1] - starts[cell] == counts[cell] && masses[cell] == sums[cell],
            "wrong cell");
}

int main(void) {
  for (uint32_t i = 0; i < PARTICLES; i++) {
    particles[i] = (particle){.x = random_fraction(), .mass = 1 + i % 5, .id = i};
    particles[i].y = random_fraction();
  }
  strake_policy *policy = open_policy();
  particle *items = upload(policy, particles, sizeof particles);
  uint16_t *cells = allocate(policy, PARTICLES * sizeof *cells);
  uint32_t *offsets = allocate(policy, sizeof starts);

  check(strake_transform(
      policy, &(strake_transform_args){.n = PARTICLES,
                                       .source = source,
                                       .fn = "cell_of",
                                       .in = {STRAKE_ARRAY(items), STRAKE_VALUE((int){SIDE})},
                                       .out = {STRAKE_ARRAY(cells)}}));
  check(strake_sort(
      policy, &(strake_sort_args){
                  .n = PARTICLES, .keys = STRAKE_ARRAY(cells), .values = STRAKE_ARRAY(items)}));
  check(strake_transform(policy,
                         &(strake_transform_args){.n = CELLS + 1,
                                                  .source = source,
                                                  .fn = "first_in",
                                                  .in = {strake_index(), STRAKE_POINTER(cells),
                                                         STRAKE_VALUE((uint32_t){PARTICLES})},
                                                  .out = {STRAKE_ARRAY(offsets)}}));
  check(strake_reduce(policy, &(strake_reduce_args){.n = PARTICLES,
                                                    .in = {STRAKE_FIELD(items, mass)},
                                                    .offsets = STRAKE_ARRAY(offsets),
                                                    .segments = CELLS,
                                                    .out = STRAKE_RESULT(masses[0])}));
  take_back(policy, binned, items, sizeof binned);
  take_back(policy, starts, offsets, sizeof starts);
  check(strake_free(policy, cells));

  check_bins();
  printf("%s: binned %d particles in %d cells\n", strake_policy_backend(policy), PARTICLES, CELLS);
  strake_policy_close(policy);
  return 0;
}
