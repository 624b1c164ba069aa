#include "cores.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "try.h"

enum { MASK_BYTES = sizeof((strake_cores *)0)->mask, MASK_BITS = 8 * MASK_BYTES };

/* OpenMP may have bound the main thread to some of the job's cores. The library knows the rest, and
 * refuses any that is not the job's. */
static void find_jobs_cores(cpu_set_t *mask) {
  memset(mask, 0, MASK_BYTES);
  sched_getaffinity(getpid(), MASK_BYTES, mask);
  const long cores = sysconf(_SC_NPROCESSORS_CONF);
  for (long core = 0; core < cores && core < MASK_BITS; core++) {
    if (CPU_ISSET_S(core, MASK_BYTES, mask)) continue;
    char spec[64];
    strake_policy *policy;
    snprintf(spec, sizeof spec, "cpu:cores=%ld,threads=1,tuning=none", core);
    if (strake_policy_open(spec, &policy) == STRAKE_OK) CPU_SET_S(core, MASK_BYTES, mask);
    strake_policy_close(policy);
  }
}

/* The first number in one of the kernel's files about a core. */
static uint64_t read_topology(size_t core, const char *name) {
  char text[96];
  snprintf(text, sizeof text, "/sys/devices/system/cpu/cpu%zu/topology/%s", core, name);
  FILE *file = fopen(text, "re");
  if (!file) return 0;
  const uint64_t number = fgets(text, sizeof text, file) ? strtoul(text, NULL, 10) : 0;
  fclose(file);
  return number % MASK_BITS;
}

static int compare_places(const void *a, const void *b) {
  return (*(const uint64_t *)a > *(const uint64_t *)b) -
         (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Cores go by socket, with the threads of each physical core together. With more ranks than cores,
 * neighbouring ranks share one. */
static strake_status keep_share(strake_cores *own, size_t place, size_t sharers) {
  const size_t cores = (size_t)CPU_COUNT_S(MASK_BYTES, own->mask);
  if (sharers == 1 || cores == 0) return STRAKE_OK;
  uint64_t *order = malloc(cores * sizeof *order), *next = order;
  if (!order) return OUT_OF_HOST_MEMORY();
  for (size_t core = 0; core < MASK_BITS; core++)
    if (CPU_ISSET_S(core, MASK_BYTES, own->mask))
      *next++ = (read_topology(core, "physical_package_id") * MASK_BITS +
                 read_topology(core, "thread_siblings_list")) *
                    MASK_BITS +
                core;
  qsort(order, cores, sizeof *order, compare_places);
  memset(own->mask, 0, MASK_BYTES);
  size_t i = place * cores / sharers;
  do CPU_SET_S(order[i] % MASK_BITS, MASK_BYTES, own->mask);
  while (++i < (place + 1) * cores / sharers);
  free(order);
  return STRAKE_OK;
}

strake_status strake_share_cores(const strake_group *group, strake_cores *own) {
  find_jobs_cores(own->mask);
  const int colour = (int)(strake_hash_bytes(own->mask, MASK_BYTES) >> 32 & INT_MAX);
  MPI_Comm node, sharers;
  int place, count;
  TRY(CALL_MPI(MPI_Comm_split_type, group->comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node));
  MPI_Comm_rank(node, &own->node_rank);
  const strake_status split = CALL_MPI(MPI_Comm_split, node, colour, 0, &sharers);
  MPI_Comm_free(&node);
  TRY(split);
  MPI_Comm_rank(sharers, &place);
  MPI_Comm_size(sharers, &count);
  MPI_Comm_free(&sharers);
  TRY(strake_group_agree(group, keep_share(own, (size_t)place, (size_t)count)));
  own->count = CPU_COUNT_S(MASK_BYTES, own->mask);
  return STRAKE_OK;
}
