/* The launch that finds, ahead of a call by offsets, where each of its tiles starts among them. */
#ifndef STRAKE_CUDA_PLAN_TILE_SEARCH_H
#define STRAKE_CUDA_PLAN_TILE_SEARCH_H

#include "backend/cuda/plan.h"

/* Appends the launch. Returns the offset in the workspace of arguments->tile_segments. */
size_t strake_plan_tile_search(strake_cuda_plan *plan, strake_view offsets,
                               strake_offset_arguments *arguments);

#endif
