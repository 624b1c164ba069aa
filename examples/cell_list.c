/* A cell list: sorts particles by their cell in a grid, and finds where each cell starts. Each
 * particle then adds up the mass within one cell's width, from the nine cells around it. */
#include "example.h"

enum { PARTICLES = 200000, SIDE = 256, CELLS = SIDE * SIDE };

/* The host compiles this text too, so the struct and the grid are written once. */
STRAKE_SHARED_SOURCE(
    source,
    typedef struct {
      float x, y;
      uint32_t mass, id;
    } particle;

    uint16_t cell_of(particle p, int side) { return (uint16_t)((int)p.y * side + (int)p.x); }

    bool is_near(particle a, particle b) {
      return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) < 1;
    }

    uint32_t mass_near(particle p, int side, const uint32_t *starts, const particle *all) {
      const int x = (int)p.x, y = (int)p.y;
      const int left = x > 0 ? x - 1 : 0, right = x + 1 < side ? x + 2 : side;
      uint32_t mass = 0;
      for (int row = y > 0 ? y - 1 : 0; row <= y + 1 && row < side; row++)
        for (uint32_t i = starts[row * side + left]; i < starts[row * side + right]; i++)
          mass += is_near(p, all[i]) ? all[i].mass : 0;
      return mass;
    });

static particle particles[PARTICLES], binned[PARTICLES];
static uint32_t starts[CELLS + 1], masses[PARTICLES];

/* Taken in their first order, the particles fill each cell from its start. */
static void check_bins(void) {
  static uint32_t counts[CELLS];
  for (uint32_t i = 0; i < PARTICLES; i++) {
    const uint16_t cell = cell_of(particles[i], SIDE);
    const size_t place = (size_t)starts[cell] + counts[cell]++;
    require(place < PARTICLES && binned[place].id == i, "a particle is in the wrong place");
  }
  for (size_t cell = 0; cell < CELLS; cell++)
    require(starts[cell + 1] - starts[cell] == counts[cell], "wrong cell");
}

/* Without the cells this takes time n^2, so it checks a sample. */
static void check_masses(void) {
  for (size_t i = 0; i < PARTICLES; i += 999) {
    uint32_t mass = 0;
    for (size_t j = 0; j < PARTICLES; j++)
      mass += is_near(binned[i], particles[j]) ? particles[j].mass : 0;
    require(masses[i] == mass, "wrong mass");
  }
}

/* In 256ths of a cell, so that distances are exact. */
static float random_coordinate(void) { return (float)(int)(random_fraction() * SIDE * 256) / 256; }

int main(void) {
  for (uint32_t i = 0; i < PARTICLES; i++) {
    particles[i] = (particle){.x = random_coordinate(), .mass = 1 + i % 5, .id = i};
    particles[i].y = random_coordinate();
  }
  strake_policy *policy = open_policy();
  particle *items = upload(policy, particles, sizeof particles);
  uint16_t *cells = allocate(policy, PARTICLES * sizeof *cells);
  uint32_t *offsets = allocate(policy, sizeof starts);
  uint32_t *sums = allocate(policy, sizeof masses);
  const strake_view side = STRAKE_VALUE((int){SIDE});

  check(strake_transform(policy, &(strake_transform_args){.n = PARTICLES,
                                                          .source = source,
                                                          .fn = "cell_of",
                                                          .in = {STRAKE_ARRAY(items), side},
                                                          .out = {STRAKE_ARRAY(cells)}}));
  check(strake_sort(
      policy, &(strake_sort_args){
                  .n = PARTICLES, .keys = STRAKE_ARRAY(cells), .values = STRAKE_ARRAY(items)}));
  check(strake_search(policy, &(strake_search_args){.n = CELLS + 1,
                                                    .needles = strake_index(),
                                                    .sorted_n = PARTICLES,
                                                    .sorted = STRAKE_ARRAY(cells),
                                                    .lower = STRAKE_ARRAY(offsets)}));
  check(strake_transform(
      policy, &(strake_transform_args){
                  .n = PARTICLES,
                  .source = source,
                  .fn = "mass_near",
                  .in = {STRAKE_ARRAY(items), side, STRAKE_POINTER(offsets), STRAKE_POINTER(items)},
                  .out = {STRAKE_ARRAY(sums)}}));
  take_back(policy, masses, sums, sizeof masses);
  take_back(policy, binned, items, sizeof binned);
  take_back(policy, starts, offsets, sizeof starts);
  check(strake_free(policy, cells));

  check_bins();
  check_masses();
  printf("%s: binned %d particles in %d cells\n", strake_policy_backend(policy), PARTICLES, CELLS);
  strake_policy_close(policy);
  return 0;
}
