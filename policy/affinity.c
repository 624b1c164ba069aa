#include "policy/affinity.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "policy/arithmetic.h"
#include "policy/environment.h"
#include "policy/error.h"

enum { MASK_BYTES = sizeof(strake_cpu_mask), MASK_BITS = 8 * MASK_BYTES };

/* Asking an OpenMP runtime starts it, so one is asked only if the user has had it bind threads. */
static bool openmp_may_bind(void) {
  const char *bind = strake_environment("OMP_PROC_BIND");
  if (bind) return strcasecmp(bind, "false") != 0;
  return strake_environment("OMP_PLACES") || strake_environment("GOMP_CPU_AFFINITY") ||
         strake_environment("KMP_AFFINITY");
}

/* The runtime drew its places from the mask that the launcher gave, unless they have more cores
 * than it found there, as GOMP_CPU_AFFINITY can. */
static void widen_to_places(void *runtime, strake_cpu_mask *mask) {
  int (*count_places)(void) = dlsym(runtime, "omp_get_num_places");
  int (*count_cores)(int) = dlsym(runtime, "omp_get_place_num_procs");
  void (*list_cores)(int, int *) = dlsym(runtime, "omp_get_place_proc_ids");
  int (*count_given)(void) = dlsym(runtime, "omp_get_num_procs");
  int *cores = count_places && count_cores && list_cores && count_given
                   ? malloc(MASK_BITS * sizeof *cores)
                   : NULL;
  strake_cpu_mask all = {0};
  bool is_a_place = false;
  for (int place = cores ? count_places() : 0; place-- > 0;) {
    const int count = count_cores(place);
    if (count > MASK_BITS) continue;
    list_cores(place, cores);
    strake_cpu_mask own = {0};
    for (int i = 0; i < count; i++) CPU_SET_S((size_t)cores[i], MASK_BYTES, own.sets);
    is_a_place |= memcmp(&own, mask, MASK_BYTES) == 0;
    CPU_OR_S(MASK_BYTES, all.sets, all.sets, own.sets);
  }
  free(cores);
  if (is_a_place && CPU_COUNT_S(MASK_BYTES, all.sets) <= count_given()) *mask = all;
}

bool strake_cpu_affinity(strake_cpu_mask *mask) {
  static const char *const runtimes[] = {NULL, "libgomp.so.1", "libomp.so", "libomp.so.5",
                                         "libiomp5.so"};
  *mask = (strake_cpu_mask){0};
  if (sched_getaffinity(getpid(), MASK_BYTES, mask->sets) != 0) return false;
  for (size_t i = 0; i < STRAKE_COUNT_OF(runtimes) && openmp_may_bind(); i++) {
    void *runtime = dlopen(runtimes[i], RTLD_LAZY | RTLD_NOLOAD);
    if (!runtime) continue;
    widen_to_places(runtime, mask);
    dlclose(runtime);
  }
  return true;
}

static bool read_core(const char **at, unsigned long *core) {
  if (**at < '0' || **at > '9') return false;
  *core = strtoul(*at, (char **)at, 10);
  return true;
}

static strake_status read_list(const char *list, strake_cpu_mask *mask) {
  strake_cpu_mask allowed;
  strake_cpu_affinity(&allowed);
  for (const char *at = list;; at++) {
    unsigned long first = 0;
    bool is_sound = read_core(&at, &first);
    unsigned long last = first;
    if (is_sound && *at == '-') is_sound = (at++, read_core(&at, &last));
    if (!is_sound || last < first || (*at && *at != '+'))
      return STRAKE_INVALID("spec: cores=%.80s is not a list such as 0-3+8", list);
    for (unsigned long core = first; core <= last; core++) {
      if (core >= MASK_BITS || !CPU_ISSET_S(core, MASK_BYTES, allowed.sets))
        return STRAKE_INVALID("spec: cores=%.80s: core %lu is not one of this job's", list, core);
      CPU_SET_S(core, MASK_BYTES, mask->sets);
    }
    if (!*at) return STRAKE_OK;
  }
}

strake_status strake_cpu_mask_named(const char *list, const strake_cpu_mask **mask) {
  static struct kept_mask {
    struct kept_mask *next;
    strake_cpu_mask mask;
  } * _Atomic newest;
  strake_cpu_mask read = {0};
  STRAKE_TRY(read_list(list, &read));
  struct kept_mask *each = atomic_load(&newest);
  while (each && memcmp(&each->mask, &read, MASK_BYTES) != 0) each = each->next;
  if (!each) {
    each = malloc(sizeof *each);
    if (!each) return STRAKE_OUT_OF_MEMORY();
    *each = (struct kept_mask){atomic_load(&newest), read};
    while (!atomic_compare_exchange_weak(&newest, &each->next, each)) continue;
  }
  *mask = &each->mask;
  return STRAKE_OK;
}
