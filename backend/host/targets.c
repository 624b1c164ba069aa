#include "backend/host/targets.h"

#include <strings.h>
#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include "policy/arithmetic.h"
#include "policy/environment.h"
#include "policy/error.h"

enum { NATIVE, X86_64, X86_64_V2, X86_64_V3, X86_64_V4, ARMV8, POWER8, NATIVE_512, COUNT };

/* Compilers leave AVX-512 half unused unless asked. Later Arm targets are left out, because gcc
 * fuses complex products there, whatever its options. */
static const struct {
  const char *name;
  const char *options[STRAKE_MAX_TARGET_OPTIONS + 1];
} targets[COUNT] = {
#if defined(__x86_64__)
    [NATIVE] = {"native", {"-march=native"}},
#else
    [NATIVE] = {"native", {NULL}},
#endif
    [X86_64] = {"x86-64", {"-march=x86-64"}},
    [X86_64_V2] = {"x86-64-v2", {"-march=x86-64-v2"}},
    [X86_64_V3] = {"x86-64-v3", {"-march=x86-64-v3"}},
    [X86_64_V4] = {"x86-64-v4", {"-march=x86-64-v4", "-mprefer-vector-width=512"}},
    [ARMV8] = {"armv8-a", {"-march=armv8-a"}},
    [POWER8] = {"power8", {"-mcpu=power8"}},
    [NATIVE_512] = {"", {"-march=native", "-mprefer-vector-width=512"}}};

#if defined(__x86_64__)
#define HAS(feature) __builtin_cpu_supports(feature)
enum { OLDEST = X86_64 };

static uint32_t newest_that_runs(void) {
  __builtin_cpu_init(); /* a constructor may have called */
  if (!HAS("sse4.2") || !HAS("popcnt")) return X86_64;
  if (!HAS("avx2") || !HAS("bmi2") || !HAS("fma")) return X86_64_V2;
  const bool has_512 = HAS("avx512bw") && HAS("avx512cd") && HAS("avx512dq") && HAS("avx512vl");
  return has_512 ? X86_64_V4 : X86_64_V3;
}

static uint32_t native(void) { return newest_that_runs() == X86_64_V4 ? NATIVE_512 : NATIVE; }

static void describe_processor(FILE *description) {
  static const unsigned leaves[][2] = {{1, 0}, {7, 0}, {7, 1}, {0xD, 0}, {0x80000001, 0}};
  for (size_t i = 0; i < STRAKE_COUNT_OF(leaves); i++) {
    unsigned a = 0, b = 0, c = 0, d = 0;
    __get_cpuid_count(leaves[i][0], leaves[i][1], &a, &b, &c, &d);
    /* Leaf 1 has the core's own number in b. */
    fprintf(description, " %x.%x.%x.%x", a, leaves[i][0] == 1 ? 0 : b, c, d);
  }
}
#else
#if defined(__aarch64__)
enum { OLDEST = ARMV8 };
#elif defined(__powerpc64__)
enum { OLDEST = POWER8 };
#else
enum { OLDEST = NATIVE };
#endif

static uint32_t newest_that_runs(void) { return OLDEST; }
static uint32_t native(void) { return OLDEST; }
static void describe_processor(FILE *description) { (void)description; }
#endif

bool strake_host_target_named(const char *name, uint32_t *target) {
  for (*target = X86_64; *target <= POWER8; ++*target)
    if (strcasecmp(name, targets[*target].name) == 0) return true;
  return false;
}

static uint32_t resolve(uint32_t target) {
  if (target != STRAKE_OWN_TARGET) return target;
  const char *chosen = strake_environment("STRAKE_HOST_TARGET");
  return chosen && strake_host_target_named(chosen, &target) ? target : native();
}

strake_status strake_check_own_target(void) {
  const char *chosen = strake_environment("STRAKE_HOST_TARGET");
  uint32_t target;
  if (!chosen || strcasecmp(chosen, "native") == 0) return STRAKE_OK;
  if (!strake_host_target_named(chosen, &target))
    return STRAKE_INVALID("STRAKE_HOST_TARGET: \"%.80s\" is not among native, %s", chosen,
                          STRAKE_HOST_TARGET_NAMES);
  if ((int)target >= OLDEST && target <= newest_that_runs()) return STRAKE_OK;
  return STRAKE_INVALID("STRAKE_HOST_TARGET: this processor cannot run %s", targets[target].name);
}

const char *const *strake_host_target_options(uint32_t target) {
  return targets[resolve(target)].options;
}

void strake_describe_host_target(uint32_t target, FILE *description) {
  target = resolve(target);
  for (const char *const *option = targets[target].options; *option; option++)
    fprintf(description, "%s ", *option);
  if (target == NATIVE || target == NATIVE_512) describe_processor(description);
}

size_t strake_list_host_stand_ins(const strake_kernel_key *key,
                                  uint32_t list[STRAKE_MAX_STAND_INS]) {
  const uint32_t own = resolve(key->target);
  const uint32_t newest = (uint32_t)strake_min(own == NATIVE ? COUNT : own, newest_that_runs());
  size_t count = 0;
  for (uint32_t target = newest + 1; target-- > OLDEST;) list[count++] = target;
  return count;
}
