/* What the kernels export, shared by the library and the kernel text. */
#ifndef STRAKE_CPU_KERNELS_INTERFACE_H
#define STRAKE_CPU_KERNELS_INTERFACE_H

/* Runs items [first, first + count). */
typedef void strake_cpu_transform_loop(const strake_view *in, const strake_view *out, size_t first,
                                       size_t count);

typedef struct strake_cpu_transform_kernel {
  strake_cpu_transform_loop *run;
  strake_cpu_transform_loop *run_streaming; /* NULL unless STRAKE_STREAMS */
} strake_cpu_transform_kernel;

/* Adjacent items of a transform in segments. Item first + j is in segment `segment` + steps[j],
 * which starts at starts[steps[j]]. */
typedef struct strake_cpu_piece {
  size_t first;
  size_t count;
  uint64_t segment;
  const uint64_t *starts;
  const uint16_t *steps; /* NULL: all are 0 */
} strake_cpu_piece;

typedef void strake_cpu_piece_loop(const strake_view *in, const strake_view *out,
                                   const strake_cpu_piece *piece);

/* Memory to prefetch in step with a scan: at byte i of its items, from[i >> shift]. */
typedef struct strake_cpu_lookahead {
  const char *from;
  unsigned shift;
} strake_cpu_lookahead;

/* One level of a scan's tree: accumulators in groups, each with a known prefix. */
typedef struct strake_cpu_level {
  const void *items;
  size_t count;
  void *prefixes; /* before each group, and then after the last */
  void *out;      /* may be `items` */
  strake_cpu_lookahead ahead;
  bool exclusive;
  bool stream; /* `out` is aligned for it */
} strake_cpu_level;

/* Goes up or down the tree by groups of `radix`, over a multiple of `unit` items. Both are powers
 * of two. An operator that may take any order has radix 0: any count of items is one group, and
 * `scan` itself sets the prefix after it. */
typedef struct strake_cpu_step {
  size_t radix;
  size_t unit;
  void (*reduce)(const void *items, size_t count, void *totals);
  void (*scan)(const strake_cpu_level *level);
} strake_cpu_step;

typedef struct strake_cpu_operator {
  void (*combine)(void *result, const void *earlier, const void *later);
  strake_cpu_step wide;
  strake_cpu_step pairs; /* for levels shorter than a wide unit */
} strake_cpu_operator;

/* One level of a segmented scan's tree. An item's head is 1 if a segment starts within it. */
typedef struct strake_cpu_headed_level {
  const void *items;
  const uint8_t *heads;
  size_t count;
} strake_cpu_headed_level;

/* The tree goes by groups of `radix` items, which is 2 or 4. With 0 there is no tree: `scan` takes
 * all the items as one group, and starts each segment from `init` itself. A level's heads may be
 * read for a cache line past their end. */
typedef struct strake_cpu_segment_loops {
  size_t radix;
  /* Copies the items, with op(init, item) for each head. `opened` may be the items. */
  void (*open)(strake_cpu_headed_level level, const void *init, void *opened);
  /* Sets the level above, from the whole groups. */
  void (*reduce)(strake_cpu_headed_level level, void *totals, uint8_t *heads);
  /* From the prefixes before each group and after the last whole one, sets those before each item
   * and after the last. `prefixes` may be the items. */
  void (*scan)(strake_cpu_headed_level level, const void *init, const void *above, void *prefixes);
  /* The next two take this many rows at once. If that is over 1, they read and write up to the end
   * of that many, and STRAKE_ROW_SPILL items more. */
  size_t row_lanes;
  /* The inclusive scan of each row, from `start` if it is not NULL. The last row may be short. */
  void (*scan_rows)(const void *items, size_t count, size_t length, const void *start, void *out);
  /* Optional. All the rows are whole. */
  void (*reduce_rows)(const void *items, size_t rows, size_t length, const void *start,
                      void *totals);
} strake_cpu_segment_loops;

enum { STRAKE_ROW_SPILL = 3 };
enum { STRAKE_SHORT_ROW_LEVELS = 12 }; /* scan_rows takes rows of up to 2 to this power */

/* `read` and `write` move items [first, first + count) between views and accumulators. Each is NULL
 * where it would only copy an array. */
typedef struct strake_cpu_scan_kernel {
  void (*read)(const strake_view *in, size_t first, size_t count, void *items);
  void (*write)(const strake_view *in, const strake_view *out, size_t first, size_t count,
                const void *prefixes);
  /* Reads and combines at once. NULL but in a reduction that may take any order. */
  void (*reduce)(const strake_view *in, size_t first, size_t count, void *total);
  void (*read_init)(void *prefix, const void *init); /* NULL: the identity */
  /* Takes every `step`th prefix. The totals are `stride` bytes apart. */
  void (*write_totals)(const void *prefixes, size_t step, size_t count, char *totals,
                       int64_t stride);
  const strake_cpu_operator *op; /* these two are NULL for a built-in operator */
  const strake_cpu_segment_loops *segment_loops;
} strake_cpu_scan_kernel;

/* A byte, 0 or 1, for each of `count` items. Of those with some mark, the first `taken` are wanted.
 */
typedef struct strake_cpu_marks {
  const uint8_t *of;
  size_t count;
  size_t taken;
} strake_cpu_marks;

/* Both count items from `first`. */
typedef struct strake_cpu_select_kernel {
  /* Marks with 1 those of `count` items that are kept. There is at least one item. */
  void (*mark)(const strake_view *in, size_t first, size_t count, uint8_t *marks);
  /* Stores the results of items marked with 1, from item `place` of the outputs on. */
  void (*pack)(const strake_view *in, size_t first, strake_cpu_marks marks, const strake_view *out,
               size_t place);
} strake_cpu_select_kernel;

#endif
