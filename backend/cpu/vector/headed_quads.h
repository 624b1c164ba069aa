/* The steps of a segmented scan's tree, by groups of four. A quad's four heads are one word. */
#include "backend/cpu/vector/quads.h"

typedef enum headed_step { OPEN, UP, DOWN } headed_step;

enum { UNIT_BYTES = QUAD * VECTOR_BYTES, HEADED_AHEAD_BYTES = 2048 };

/* A quad for each lane. `above` is the initial value when opening. */
typedef struct headed_unit {
  const char *items;
  const uint8_t *heads;
  const char *above;
  char *out;
} headed_unit;

typedef struct padded_unit {
  char items[UNIT_BYTES];
  uint8_t heads[VECTOR_BYTES];
  char above[VECTOR_BYTES];
} padded_unit;

#define TWICE(w, unused) ((w) / 2)

/* `later`, or its combination with `earlier` in the lanes with none of those bits in `heads`. */
STRAKE_INLINE vector join_lanes(lane_kind kind, vector earlier, vector later, vector heads,
                                uint32_t bits) {
  return choose((vector)(((vector_u32)heads & bits) == 0), combine_lanes(kind, earlier, later),
                later);
}

STRAKE_INLINE void step_unit(lane_kind kind, headed_step step, headed_unit unit) {
  const size_t stride = QUAD * kind.size;
  vector x[QUAD], heads = load(unit.heads);
  if (kind.size == 8) heads = SHUFFLE(vector_u32, heads, heads, TWICE, 0);
  load_quads(kind.size, unit.items, stride, x);
  const vector two = join_lanes(kind, x[0], x[1], heads, 0xFF00);
  if (step == UP) {
    const vector later_two = join_lanes(kind, x[2], x[3], heads, 0xFF000000);
    store(unit.out, join_lanes(kind, two, later_two, heads, 0xFFFF0000), false);
    return;
  }
  vector out[QUAD];
  if (step == OPEN) {
    const vector init = splat(kind.size, unit.above);
    STRAKE_UNROLL
    for (size_t k = 0; k < QUAD; k++) out[k] = join_lanes(kind, init, x[k], ~heads, 1u << 8 * k);
  } else {
    out[0] = load(unit.above);
    out[1] = join_lanes(kind, out[0], x[0], heads, 0xFF);
    out[2] = join_lanes(kind, out[0], two, heads, 0xFFFF);
    out[3] = join_lanes(kind, out[2], x[2], heads, 0xFF0000);
  }
  store_quads(kind.size, unit.out, stride, out);
}

/* For the last `count` items of a level. The results replace the padded items. */
static __attribute__((noinline)) headed_unit pad_unit(headed_unit unit, headed_step step,
                                                      size_t count, size_t size,
                                                      padded_unit *padded) {
  memset(padded, 0, sizeof *padded);
  memcpy(padded->items, unit.items, count * size);
  memcpy(padded->heads, unit.heads, count);
  if (step != UP) memcpy(padded->above, unit.above, (step == DOWN ? count / QUAD + 1 : 1) * size);
  return (headed_unit){padded->items, padded->heads, padded->above, padded->items};
}

STRAKE_INLINE void step_level(lane_kind kind, headed_step step, strake_cpu_headed_level level,
                              const char *above, char *out) {
  const size_t size = kind.size, unit_items = UNIT_BYTES / size;
  headed_unit unit = {.items = level.items, .heads = level.heads, .above = above};
  unit.out = out;
  size_t left = level.count;
  for (; left >= unit_items; left -= unit_items) {
    if (step == UP) prefetch_lines(unit.items + HEADED_AHEAD_BYTES, UNIT_BYTES);
    step_unit(kind, step, unit);
    unit.items += UNIT_BYTES;
    unit.heads += unit_items;
    unit.above += step == DOWN ? VECTOR_BYTES : 0;
    unit.out += step == UP ? VECTOR_BYTES : UNIT_BYTES;
  }
  if (left) {
    padded_unit padded;
    step_unit(kind, step, pad_unit(unit, step, left, size, &padded));
    memcpy(unit.out, padded.items, (step == UP ? left / QUAD : left + (step == DOWN)) * size);
  } else if (step == DOWN) {
    memcpy(unit.out, unit.above, size);
  }
}

static void merge_quads_of_heads(strake_cpu_headed_level level, uint8_t *restrict merged) {
  for (size_t i = 0; i < level.count / QUAD; i++) {
    uint32_t quad;
    memcpy(&quad, level.heads + QUAD * i, sizeof quad);
    merged[i] = quad != 0;
  }
}
