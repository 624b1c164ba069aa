/* A top-k whose k is past STRAKE_MAX_SELECTED. */
#ifndef STRAKE_ALGORITHMS_TOP_K_SORTING_H
#define STRAKE_ALGORITHMS_TOP_K_SORTING_H

#include "algorithms/temporaries.h"

/* Runs a checked job. */
strake_status strake_top_k_by_sorting(strake_temporaries *temporaries, strake_top_k_job job);

#endif
