/* Runs itself again with OpenMP binding its threads, on all of its cores and then on one. */
#include <dirent.h>
#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <strake/strake.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(condition)                                        \
  do {                                                          \
    if (condition) break;                                       \
    fprintf(stderr, "line %d: not %s\n", __LINE__, #condition); \
    exit(1);                                                    \
  } while (0)

static cpu_set_t cores_of(int thread) {
  cpu_set_t cores;
  CHECK(sched_getaffinity(thread, sizeof cores, &cores) == 0);
  return cores;
}

static int first_core(cpu_set_t cores) {
  int core = 0;
  while (!CPU_ISSET(core, &cores)) core++;
  return core;
}

/* This program's only other thread. */
static cpu_set_t cores_of_worker(void) {
  DIR *threads = opendir("/proc/self/task");
  CHECK(threads);
  int worker = 0;
  for (const struct dirent *each; (each = readdir(threads));) {
    const int thread = (int)strtol(each->d_name, NULL, 10);
    if (thread && thread != getpid()) worker = thread;
  }
  closedir(threads);
  CHECK(worker);
  return cores_of(worker);
}

/* A worker moves when it joins a call, and may be too late for some. */
static bool worker_comes_to(const char *spec, int count) {
  static int items[1 << 22];
  strake_policy *policy;
  CHECK(strake_policy_open(spec, &policy) == STRAKE_OK);
  bool has_come = false;
  for (int call = 0; call < 5000 && !has_come; call++) {
    CHECK(strake_fill_n(policy, items, sizeof items / sizeof call, &call, sizeof call) ==
          STRAKE_OK);
    const cpu_set_t cores = cores_of_worker();
    has_come = CPU_COUNT(&cores) == count;
  }
  strake_policy_close(policy);
  return has_come;
}

static void check_bound(int given) {
  const cpu_set_t own = cores_of(0);
  CHECK(omp_get_num_places() >= given && CPU_COUNT(&own) == 1);
  CHECK(worker_comes_to("cpu:threads=2", given));
  char spec[64];
  snprintf(spec, sizeof spec, "cpu:threads=2,cores=%d+%d-%d", first_core(own), first_core(own),
           first_core(own));
  CHECK(worker_comes_to(spec, 1));
  CHECK(worker_comes_to("cpu:threads=2", given));

  strake_policy *policy;
  snprintf(spec, sizeof spec, "cpu:cores=%d", given == 1 ? first_core(own) + 1 : 99999);
  CHECK(strake_policy_open(spec, &policy) == STRAKE_ERROR_INVALID);
  CHECK(strstr(strake_last_error(), "not one of this job's"));
  CHECK(strake_policy_open("cpu:cores=3-1", &policy) == STRAKE_ERROR_INVALID);
  CHECK(strake_policy_open("cpu:cores=0-", &policy) == STRAKE_ERROR_INVALID);
}

static void launch(char *program, cpu_set_t cores, const char *variable, const char *places) {
  char count[16];
  snprintf(count, sizeof count, "%d", CPU_COUNT(&cores));
  const pid_t child = fork();
  if (child == 0) {
    CHECK(sched_setaffinity(0, sizeof cores, &cores) == 0);
    setenv("OMP_PROC_BIND", "true", 1);
    setenv(variable, places, 1);
    execv(program, (char *[]){program, count, NULL});
    _exit(1);
  }
  int status = 1;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}

int main(int argc, char **argv) {
  if (argc > 1) {
    check_bound((int)strtol(argv[1], NULL, 10));
    return 0;
  }
  cpu_set_t all = cores_of(0), one;
  if (CPU_COUNT(&all) < 2) return SKIPPED_STATUS;
  launch(argv[0], all, "OMP_PLACES", "threads");
  CPU_ZERO(&one);
  CPU_SET(first_core(all), &one);
  launch(argv[0], one, "OMP_PLACES", "threads");
  char two[32];
  snprintf(two, sizeof two, "%d-%d", first_core(all), first_core(all) + 1);
  launch(argv[0], one, "GOMP_CPU_AFFINITY", two);
  return 0;
}
