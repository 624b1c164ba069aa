/* A top-k whose k is more than the backend selects by itself. */
#ifndef STRAKE_ALGORITHMS_TOP_K_SORTING_H
#define STRAKE_ALGORITHMS_TOP_K_SORTING_H

#include "algorithms/temporaries.h"

/* From this many items for each one chosen, passing over most of them beats sorting all. */
enum { STRAKE_SPARSE_TOP_K = 64 };

/* Runs a checked job. */
strake_status strake_top_k_by_sorting(strake_temporaries *temporaries, strake_top_k_job job);

#endif
