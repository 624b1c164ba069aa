/* The settings that the tuner tries on a GPU. */
#ifndef STRAKE_TUNER_GPU_PROPOSALS_H
#define STRAKE_TUNER_GPU_PROPOSALS_H

#include "tuning/tuner/space.h"

/* Each suits the algorithms with that schema. */
strake_proposer strake_gpu_propose_top_k;
strake_proposer strake_gpu_propose_fill, strake_gpu_propose_transform, strake_gpu_propose_scan,
    strake_gpu_propose_scan_rows, strake_gpu_propose_sort, strake_gpu_propose_sort_segments,
    strake_gpu_propose_reduce, strake_gpu_propose_find, strake_gpu_propose_histogram,
    strake_gpu_propose_transform_segments;

#endif
