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

/* `read` and `write` move items [first, first + count) between views and accumulators. Each is NULL
 * where it would only copy an array. */
typedef struct strake_cpu_scan_kernel {
  void (*read)(const strake_view *in, size_t first, size_t count, void *items);
  void (*write)(const strake_view *in, const strake_view *out, size_t first, size_t count,
                const void *prefixes);
  void (*read_init)(void *prefix, const void *init); /* NULL: the identity */
  void (*write_total)(const void *prefix, void *total);
  const strake_cpu_operator *op; /* NULL: it is built in */
} strake_cpu_scan_kernel;

#endif
