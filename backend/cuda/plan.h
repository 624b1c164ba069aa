/* A plan is a call as data: its tuning row, its launches and the memory that they need. Planning
 * never calls the driver; run.c does all that. */
#ifndef STRAKE_CUDA_PLAN_H
#define STRAKE_CUDA_PLAN_H

#include <stdalign.h>

#include "backend/cuda/toolchain.h"
#include "tuning/gpu_settings.h"
#include "tuning/lookup.h"

/* After the headers that give it its integer types. */
#include "backend/cuda/kernels/interface.h"

/* All that planning knows of a GPU. */
typedef struct strake_gpu {
  uint32_t sm;     /* whose features to use: the GPU's own, or the spec's */
  uint32_t target; /* from strake_nvrtc_target */
  uint32_t device;
  uint32_t compiler; /* NVRTC's version */
  uint32_t processors;
  uint32_t shared_bytes;
  uint32_t max_pitch;
  uint32_t word; /* 0: as the row says */
  bool overrides_fill;
  uint32_t fill_use;
  bool scrambles_ranks; /* so that tests reach the sort's repair */
  strake_tuning *tuning;
} strake_gpu;

enum {
  STRAKE_MAX_BLOCKS = INT32_MAX,
  STRAKE_MAX_LAUNCHES = 8,
  STRAKE_MAX_PARAMETERS = 4 + STRAKE_MAX_INPUTS + STRAKE_MAX_OUTPUTS,
  STRAKE_MAX_WORKSPACE_ARRAYS = 16,
  STRAKE_MAX_ARGUMENT_BYTES = 4096
};

/* `rows` runs of `count` values, each of `width` bytes: 1, 2 or 4. */
typedef struct strake_memset {
  void *const *first; /* read at the launch, when a workspace has its address */
  uint32_t value;
  size_t width, count;
  size_t rows, pitch; /* 0: one run */
} strake_memset;

/* A kernel, or a memset if it has no kernel text. */
typedef struct strake_launch {
  strake_kernel_request request;
  uint32_t blocks;
  uint32_t threads;
  uint32_t shared_bytes;
  uint32_t parameter_count;
  bool starts_early;   /* it waits by itself for the kernel before it: see early_start.cu */
  bool may_lead_early; /* the same, where that kernel is the caller's */
  strake_tile_state *tile_state; /* among its parameters, for the runner to fill in; or NULL */
  strake_memset memset;
  void *parameters[STRAKE_MAX_PARAMETERS]; /* into the plan and the job */
} strake_launch;

typedef struct strake_cuda_plan {
  /* What the planner is given. */
  const strake_gpu *gpu;
  bool avoids_memset;
  size_t part;

  size_t parts; /* a long job is several plans, of which only the last may need other kernels */
  strake_tuning_key key;
  const strake_row *row;
  const char *route;
  size_t tile_state_bytes; /* the most that a launch needs */
  size_t workspace_bytes;
  size_t array_count;
  struct {
    void *pointer; /* the address of the pointer to set */
    size_t offset;
  } arrays[STRAKE_MAX_WORKSPACE_ARRAYS];
  struct {
    size_t first;    /* the launches from this one on are queued `rounds` times */
    uint32_t rounds; /* 0: once */
    uint32_t *round; /* among their parameters, and counted from 0 by the runner */
  } repeat;
  size_t count;
  strake_launch launches[STRAKE_MAX_LAUNCHES];
  alignas(16) char arguments[STRAKE_MAX_ARGUMENT_BYTES]; /* the planner's, for its parameters */
} strake_cuda_plan;

/* The plan's `arguments` as a Type. The array fails to compile if there is no room. */
#define STRAKE_PLAN_ARGUMENTS(plan, Type)                                  \
  ((void)sizeof(char[sizeof(Type) <= STRAKE_MAX_ARGUMENT_BYTES ? 1 : -1]), \
   (Type *)(void *)(plan)->arguments)

/* The caller's memory that a job uses. */
typedef struct strake_cuda_operands {
  size_t count;
  struct {
    const char *name;
    strake_view *view; /* in the job, and given the GPU's address before planning */
    size_t n;
  } list[2 * STRAKE_MAX_COLUMNS + 8];
} strake_cuda_operands;

/* An algorithm, to the runner. Both get a copy of the job that lasts until the launches. */
typedef struct strake_planner {
  void (*list_operands)(void *job, strake_cuda_operands *operands);
  strake_status (*plan)(void *job, strake_cuda_plan *plan);
} strake_planner;

/* The first n items of a view. An absent one is passed over. */
static inline void strake_add_operand(strake_cuda_operands *operands, const char *name,
                                      strake_view *view, size_t n) {
  if (n == 0 || !view->data || view->kind == STRAKE_VIEW_VALUE) return;
  operands->list[operands->count].name = name;
  operands->list[operands->count].view = view;
  operands->list[operands->count++].n = n;
}

/* A transform's views. Each output has room for `output_items`. */
void strake_add_transform_operands(strake_cuda_operands *operands, strake_transform_job *job,
                                   size_t output_items);

/* The pointers in an order's context. */
void strake_add_order_operands(strake_cuda_operands *operands, strake_order *order);

/* The SM whose instructions kernels may use. An old NVRTC may not know the GPU's own. */
uint32_t strake_kernel_sm(const strake_gpu *gpu);

/* The fastest STRAKE_LOAD_* that kernels may use. */
uint32_t strake_best_load(const strake_gpu *gpu);

/* Finds the call's row, and returns its settings. */
const uint64_t *strake_plan_row(strake_cuda_plan *plan, strake_tuning_key key);

/* Appends a launch that has no binding, constants, grid or parameters yet. */
strake_launch *strake_plan_kernel(strake_cuda_plan *plan, const strake_kernel_text *text);
void strake_plan_memset(strake_cuda_plan *plan, strake_memset memset);

/* Repeats all the launches that are appended after this. They have no tile state. */
void strake_plan_repeat(strake_cuda_plan *plan, uint32_t rounds, uint32_t *round);

/* Has the runner point *pointer at `bytes` of junk, aligned to 256, for the whole plan. Returns
 * their offset in the workspace, at which the second function can point another. */
size_t strake_plan_workspace(strake_cuda_plan *plan, void *pointer, size_t bytes);
void strake_plan_workspace_at(strake_cuda_plan *plan, void *pointer, size_t offset);

/* Append to the kernel's parameters. */
void strake_launch_pass(strake_launch *launch, void *parameter, size_t bytes);
void strake_launch_pass_views(strake_launch *launch, strake_view *views, size_t count);

strake_limit strake_limit_of(strake_view limit);
strake_column strake_column_of(strake_view view);

static inline strake_places strake_places_of(strake_view view) {
  return (strake_places){(char *)view.data, view.stride};
}

/* The nodes of tile state through which that many tiles pass their totals. */
size_t strake_tree_nodes(size_t tiles);

static inline strake_divisor strake_divisor_of(uint64_t value) {
  return (strake_divisor){value, UINT64_MAX / value};
}

#endif
