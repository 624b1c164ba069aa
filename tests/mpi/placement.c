/* Each rank on a node gets its own GPU and cores. The program is linked to a stand-in driver, and
 * sees each spec on its way to the library. */
#include <dirent.h>
#include <dlfcn.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

int cuDeviceGetCount(int *count);

static char last_spec[4096];
static strake_status gpu_status;

/* seq stands in for a GPU. */
strake_status strake_policy_open(const char *spec, strake_policy **policy) {
  strake_status (*open)(const char *, strake_policy **) = dlsym(RTLD_NEXT, "strake_policy_open");
  snprintf(last_spec, sizeof last_spec, "%s", spec);
  if (strncmp(spec, "cu", 2) != 0) return open(spec, policy);
  *policy = NULL;
  return gpu_status == STRAKE_OK ? open("seq", policy) : strake_set_error(gpu_status, "no GPU");
}

static void open_and_close(const char *spec) {
  snprintf(current_case, sizeof current_case, "the spec %s", spec ? spec : "NULL");
  strake_policy *policy;
  CHECK_OK(strake_mpi_policy_open(spec, MPI_COMM_WORLD, &policy));
  strake_policy_close(policy);
}

static void check_spec(const char *given, const char *start, bool has_device) {
  char expected[128];
  int devices;
  cuDeviceGetCount(&devices);
  snprintf(expected, sizeof expected, has_device ? "%s%d" : "%s", start, rank % devices);
  open_and_close(given);
  CHECK(strcmp(last_spec, expected) == 0);
}

static void share_gpus(void) {
  check_spec("cuda", "cuda:", true);
  check_spec(" cuda : word=8", "cuda: word=8,", true);
  check_spec("cub", "cub:", true);
  check_spec("auto:compile=never", "cuda:compile=never,", true);
  check_spec("cuda:word=8,2", "cuda:word=8,2", false);
  check_spec("seq", "seq", false);
  setenv("STRAKE_POLICY", "cuda:sm=80", 1);
  check_spec(NULL, "cuda:sm=80,", true);

  strake_policy *policy;
  CHECK(strake_mpi_policy_open("auto:threads=2", MPI_COMM_WORLD, &policy) == STRAKE_ERROR_INVALID);
  CHECK(strake_mpi_policy_open("seq", MPI_COMM_WORLD, rank ? &policy : NULL) ==
        STRAKE_ERROR_INVALID);
  check_message(0, "policy is NULL");

  gpu_status = rank == ranks - 1 ? STRAKE_ERROR_UNAVAILABLE : STRAKE_OK;
  CHECK(strake_mpi_policy_open("cuda", MPI_COMM_WORLD, &policy) == STRAKE_ERROR_UNAVAILABLE);
  CHECK(!policy);
  check_message(ranks - 1, "no GPU");
  open_and_close("auto");
  CHECK((strncmp(last_spec, "cpu:cores=", 10) == 0) == (rank == ranks - 1));
}

/* Where the one worker of a policy with two threads may run. */
static cpu_set_t cores_of_worker(MPI_Comm comm) {
  enum { BYTES = 32 << 20 };
  strake_policy *policy;
  void *memory;
  CHECK_OK(strake_mpi_policy_open("cpu:threads=2", comm, &policy));
  CHECK_OK(strake_alloc(policy, BYTES, &memory));
  CHECK_OK(strake_fill_n(policy, memory, BYTES, "x", 1));
  CHECK_OK(strake_free(policy, memory));
  strake_policy_close(policy);

  cpu_set_t cores = {0};
  DIR *threads = opendir("/proc/self/task");
  CHECK(threads);
  for (const struct dirent *each; (each = readdir(threads));) {
    char text[320];
    snprintf(text, sizeof text, "/proc/self/task/%s/comm", each->d_name);
    FILE *name = each->d_name[0] == '.' ? NULL : fopen(text, "r");
    if (name && fgets(text, sizeof text, name) && strcmp(text, "strake\n") == 0)
      sched_getaffinity((pid_t)strtol(each->d_name, NULL, 10), sizeof cores, &cores);
    if (name) fclose(name);
  }
  closedir(threads);
  return cores;
}

static void share_cores(void) {
  snprintf(current_case, sizeof current_case, "unbound ranks");
  cpu_set_t job;
  sched_getaffinity(0, sizeof job, &job);
  const int cores = CPU_COUNT(&job), most_sharers = (ranks + cores - 1) / cores;
  const cpu_set_t own = cores_of_worker(MPI_COMM_WORLD);
  CHECK(CPU_COUNT(&own) >= 1 && CPU_COUNT(&own) >= cores / ranks);
  CHECK(CPU_COUNT(&own) <= (cores + ranks - 1) / ranks);
  static int sharers[CPU_SETSIZE];
  int last = 0;
  for (int core = 0; core < CPU_SETSIZE; core++) sharers[core] = CPU_ISSET(core, &own);
  MPI_Allreduce(MPI_IN_PLACE, sharers, CPU_SETSIZE, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  for (int core = 0; core < CPU_SETSIZE; core++) {
    CHECK((sharers[core] > 0) == CPU_ISSET(core, &job) && sharers[core] <= most_sharers);
    if (sharers[core]) last = core;
  }

  char spec[64];
  snprintf(spec, sizeof spec, "cpu:cores=%d", last);
  check_spec(spec, spec, false);

  /* Rank 0 is bound, as by a launcher, and keeps its core. */
  cpu_set_t bound = {0};
  CPU_SET(last, &bound);
  if (rank == 0) CHECK(sched_setaffinity(0, sizeof bound, &bound) == 0);
  open_and_close("cpu");
  snprintf(spec, sizeof spec, "cpu:cores=%d-%d", last, last);
  CHECK(rank != 0 || strcmp(last_spec, spec) == 0);
}

int main(void) {
  start_mpi();
  share_gpus();
  share_cores();
  MPI_Finalize();
  return EXIT_SUCCESS;
}
