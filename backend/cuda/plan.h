/* Planning turns a job into a tuning row, a route and a launch. It never calls the driver. */
#ifndef STRAKE_CUDA_PLAN_H
#define STRAKE_CUDA_PLAN_H

#include "backend/cuda/toolchain.h"
#include "tuning/gpu_settings.h"
#include "tuning/lookup.h"

/* All that planning knows of a GPU. */
typedef struct strake_gpu {
  uint32_t sm;     /* whose features to use: the GPU's own, or the spec's */
  uint32_t target; /* from strake_nvrtc_target */
  uint32_t device;
  uint32_t compiler; /* NVRTC's version */
  uint32_t shared_bytes;
  uint32_t max_pitch;
  uint32_t word; /* 0: as the row says */
  bool overrides_fill;
  uint32_t fill_use;
  strake_tuning *tuning;
} strake_gpu;

typedef struct strake_launch {
  strake_call call;
  const strake_row *row;
  const char *route;
  strake_kernel_request request;
  uint32_t blocks;
  uint32_t threads;
  uint32_t shared_bytes;
} strake_launch;

/* Finds the row for launch->call, and starts a request for `text`. */
void strake_launch_start(const strake_gpu *gpu, const strake_kernel_text *text,
                         strake_launch *launch);

enum { STRAKE_MAX_BLOCKS = INT32_MAX };

/* A fill kernel takes its pattern as a parameter, so longer ones are filled piece by piece. */
enum { STRAKE_FILL_PIECE = 3040, STRAKE_FILL_PATTERN_BYTES = STRAKE_FILL_PIECE + 32 };

typedef struct strake_divisor {
  uint64_t value;
  uint64_t reciprocal;
} strake_divisor;

/* The fill kernel's first parameter. It reads as many dimensions as it has. */
typedef struct strake_fill_runs {
  char *first;
  uint64_t bytes;
  uint64_t slots;
  strake_divisor slots_per_run;
  strake_divisor period;
  struct {
    strake_divisor extent;
    uint64_t stride;
  } dimension[STRAKE_MAX_RANK + 1];
} strake_fill_runs;

typedef struct strake_fill_plan {
  strake_launch launch;
  strake_fill_runs runs;
  unsigned char pattern[STRAKE_FILL_PATTERN_BYTES];
} strake_fill_plan;

/* Sets the call and row. Returns the name of the memset to use, or NULL for the kernel. */
const char *strake_plan_fill(const strake_gpu *gpu, const strake_fill_job *job,
                             strake_launch *launch);

/* Then, for a kernel: the launch for the piece of the pattern that starts at byte `from`. */
void strake_plan_fill_piece(const strake_fill_job *job, size_t from, strake_fill_plan *plan);

typedef struct strake_transform_plan {
  strake_launch launch;
  uint64_t head; /* items before the first pack */
  uint64_t packs;
} strake_transform_plan;

void strake_plan_transform(const strake_gpu *gpu, const strake_transform_job *job,
                           strake_transform_plan *plan);

/* A scan kernel's first parameter. */
typedef struct strake_scan_shape {
  uint64_t n;
  uint64_t row_length;
  uint64_t segments;
  uint64_t row_slot_bytes;
  uint32_t row_tiles; /* all the tiles, if there are no rows */
  uint32_t prefetch_tiles;
} strake_scan_shape;

typedef struct strake_scan_plan {
  strake_launch launch;
  strake_scan_shape shape;
  size_t slot_bytes; /* scratch for all the slots; 0 if no tile waits for another */
} strake_scan_plan;

/* A job with no rows, keys or offsets is a plain scan. */
strake_status strake_plan_scan(const strake_gpu *gpu, const strake_segmented_job *job,
                               strake_scan_plan *plan);

/* From the launch of a scan by offsets with totals: the one that precedes it. */
void strake_plan_empty_totals(const strake_scan_plan *scan, strake_launch *launch);

typedef struct strake_copy_if_plan {
  strake_launch launch;
  uint32_t prefetch_tiles;
  size_t slot_bytes;
} strake_copy_if_plan;

strake_status strake_plan_copy_if(const strake_gpu *gpu, const strake_transform_job *job,
                                  strake_copy_if_plan *plan);

#endif
