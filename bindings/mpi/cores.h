/* How the ranks on a node share out its cores. */
#ifndef STRAKE_MPI_CORES_H
#define STRAKE_MPI_CORES_H

#include <sched.h>

#include "group.h"

typedef struct strake_cores {
  int node_rank;
  int count;         /* at least 1, unless the system will not say */
  cpu_set_t mask[8]; /* the kernel refuses fewer bits than the machine has cores */
} strake_cores;

/* Collective. Ranks that may run on the same cores split them evenly, so a rank that its launcher
 * has bound keeps all that it was given. */
strake_status strake_share_cores(const strake_group *group, strake_cores *own);

#endif
