/* Scans and reductions of short rows in the fixed order, with one row in each lane. */
#include "backend/cpu/vector/quads.h"
#include "policy/arithmetic.h"

enum { ROWS_AHEAD_BYTES = 2048 };

/* Item i + 3 ends one block for each trailing 1 of i / 4. Returns the total of the largest. */
STRAKE_INLINE vector close_blocks(lane_kind kind, vector total, size_t i, vector *blocks,
                                  size_t *level) {
  STRAKE_KEEP_ROLLED
  for (*level = 0; i >> *level & QUAD; ++*level) total = combine_lanes(kind, blocks[*level], total);
  return blocks[*level] = total;
}

/* The rows are read side by side, which the processor's own prefetch follows badly. */
STRAKE_INLINE void load_row_quads(lane_kind kind, const char *rows, size_t length, size_t i,
                                  vector x[QUAD]) {
  prefetch_lines(rows + (length + i) * VECTOR_BYTES + ROWS_AHEAD_BYTES,
                 (size_t)QUAD * VECTOR_BYTES);
  load_quads(kind.size, rows + i * kind.size, length * kind.size, x);
}

/* A row's last quad may reach into the next row. So the first quads are stored last. */
STRAKE_INLINE void scan_lanes_of_rows(lane_kind kind, const char *rows, size_t length,
                                      vector before, char *out) {
  vector blocks[STRAKE_SHORT_ROW_LEVELS], befores[STRAKE_SHORT_ROW_LEVELS], first[QUAD] = {{0}};
  for (size_t i = 0, level; i < length; i += QUAD) {
    vector x[QUAD], y[QUAD];
    load_row_quads(kind, rows, length, i, x);
    const vector two = combine_lanes(kind, x[0], x[1]);
    y[0] = combine_lanes(kind, before, x[0]);
    y[1] = combine_lanes(kind, before, two);
    y[2] = combine_lanes(kind, y[1], x[2]);
    const vector total = close_blocks(
        kind, combine_lanes(kind, two, combine_lanes(kind, x[2], x[3])), i, blocks, &level);
    if (level) before = befores[level - 1];
    befores[level] = before;
    y[3] = before = combine_lanes(kind, before, total);
    if (i) {
      store_quads(kind.size, out + i * kind.size, length * kind.size, y);
      continue;
    }
    STRAKE_UNROLL
    for (size_t k = 0; k < QUAD; k++) first[k] = y[k];
  }
  store_quads(kind.size, out, length * kind.size, first);
}

STRAKE_INLINE vector reduce_lanes_of_rows(lane_kind kind, const char *rows, size_t length,
                                          vector total) {
  vector blocks[STRAKE_SHORT_ROW_LEVELS], x[QUAD];
  size_t i = 0;
  for (size_t level; i + QUAD <= length; i += QUAD) {
    load_row_quads(kind, rows, length, i, x);
    close_blocks(
        kind, combine_lanes(kind, combine_lanes(kind, x[0], x[1]), combine_lanes(kind, x[2], x[3])),
        i, blocks, &level);
  }
  for (size_t quads = length / QUAD; quads; quads ^= strake_floor_power_of_two(quads))
    total = combine_lanes(kind, total, blocks[63 - __builtin_clzll(quads)]);
  if (i == length) return total;
  load_row_quads(kind, rows, length, i, x);
  if (length & 2) total = combine_lanes(kind, total, combine_lanes(kind, x[0], x[1]));
  return length & 1 ? combine_lanes(kind, total, length & 2 ? x[2] : x[0]) : total;
}

STRAKE_INLINE void scan_rows_in_lanes(lane_kind kind, const char *items, size_t count,
                                      size_t length, const void *start, char *out) {
  for (size_t at = 0; at < count * kind.size; at += length * VECTOR_BYTES)
    scan_lanes_of_rows(kind, items + at, length, splat(kind.size, start), out + at);
}

STRAKE_INLINE void reduce_rows_in_lanes(lane_kind kind, const char *items, size_t rows,
                                        size_t length, const void *start, char *totals) {
  for (size_t at = 0; at < rows * kind.size; at += VECTOR_BYTES)
    store(totals + at,
          reduce_lanes_of_rows(kind, items + at * length, length, splat(kind.size, start)), false);
}
