/* The settings that the tuner tries on a CPU. */
#ifndef STRAKE_TUNER_CPU_PROPOSALS_H
#define STRAKE_TUNER_CPU_PROPOSALS_H

#include "tuning/tuner/space.h"

/* Suits any schema: it varies only the thresholds that the row has. */
strake_proposer strake_cpu_propose;

/* The same, with larger tiles. */
strake_proposer strake_cpu_propose_sort;

#endif
