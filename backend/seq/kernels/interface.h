/* What the serial kernels export, shared by the library and the kernel text. */
#ifndef STRAKE_SEQ_KERNELS_INTERFACE_H
#define STRAKE_SEQ_KERNELS_INTERFACE_H

typedef struct strake_seq_transform_kernel {
  void (*run)(const strake_view *in, const strake_view *out, size_t n);
} strake_seq_transform_kernel;

typedef struct strake_seq_segment_kernel {
  /* Transforms the segment that has items [start, end). */
  void (*run)(const strake_view *in, const strake_view *out, size_t segment, size_t start,
              size_t end);
} strake_seq_segment_kernel;

typedef struct strake_seq_select_kernel {
  /* Returns how many items were kept. `rest` may be NULL. */
  size_t (*run)(const strake_view *in, const strake_view *out, const strake_view *rest, size_t n,
                size_t capacity);
} strake_seq_select_kernel;

/* A scan's steps on single accumulators. `job` serves the built-in steps, which are not compiled
 * for one type. */
typedef struct strake_seq_scan_kernel {
  void (*read_item)(const void *job, void *item, const strake_view *in, size_t i);
  void (*read_init)(const void *job, void *prefix, const void *init); /* NULL: the identity */
  void (*combine)(const void *job, void *result, const void *earlier, const void *later);
  void (*write_item)(const void *job, const void *prefix, const strake_view *in,
                     const strake_view *out, size_t i);
  void (*write_total)(const void *job, const void *prefix, void *total);
} strake_seq_scan_kernel;

#endif
