/* What `source` costs before and between calls. The arguments are a backend and its bundle's
 * target: "cuda sm_90", or "cpu x86-64-v3". */
#include <stdio.h>
#include <stdlib.h>
#include <strake/strake.h>
#include <time.h>

enum { N = 1000, ENUMERATORS = 60000, WARM_CALLS = 1000, ROUNDS = 20 };

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void check(strake_status status) {
  if (status == STRAKE_OK) return;
  fprintf(stderr, "%s\n", strake_last_error());
  exit(1);
}

static void *items;

static void scan(strake_policy *policy, const char *source) {
  const strake_view view = strake_array(STRAKE_U32, items);
  check(strake_scan(
      policy,
      &(strake_scan_args){.n = N, .source = source, .op = "join", .in = {view}, .out = view}));
}

static double first_call(strake_policy *policy, const char *source) {
  const double start = seconds();
  scan(policy, source);
  check(strake_sync(policy));
  return seconds() - start;
}

static double warm_call(strake_policy *policy, const char *source) {
  double best = 1;
  for (int round = 0; round < ROUNDS; round++) {
    const double start = seconds();
    for (int call = 0; call < WARM_CALLS; call++) scan(policy, source);
    const double each = (seconds() - start) / WARM_CALLS;
    if (each < best) best = each;
    check(strake_sync(policy));
  }
  return best;
}

static void define_header(const char *name, int enumerators) {
  static char text[STRAKE_MAX_SOURCE_LENGTH];
  char *end = text + sprintf(text, "enum {");
  for (int i = 0; i < enumerators; i++) end += sprintf(end, " name_%d,", i);
  sprintf(end, " };\nuint32_t join(uint32_t a, uint32_t b) { return a ^ b; }");
  check(strake_header_define(name, text));
}

int main(int argc, char **argv) {
  if (argc != 3) {
    fputs("usage: strake-bench-startup BACKEND TARGET\n", stderr);
    return 2;
  }
  setenv("STRAKE_CACHE_DIR", "/dev/null", 1);
  const char *const names[] = {"a short header", "60000 enumerators"};
  const char *const sources[] = {"#include \"short.h\"", "#include \"large.h\""};
  define_header("short.h", 1);
  define_header("large.h", ENUMERATORS);
  char spec[64];
  snprintf(spec, sizeof spec, "%s:compile=never", argv[1]);
  strake_policy *policy, *compiler;
  check(strake_policy_open(spec, &policy));
  check(strake_alloc(policy, N * sizeof(uint32_t), &items));
  check(strake_copy(policy, items, (uint32_t[N]){1}, N * sizeof(uint32_t)));

  for (int i = 0; i < 2; i++) {
    const double start = seconds();
    void *bundle;
    size_t size;
    check(strake_policy_compiler(argv[2], &compiler));
    scan(compiler, sources[i]);
    check(strake_kernels_save(compiler, &bundle, &size));
    strake_policy_close(compiler);
    printf("%s: a bundle of %zu KiB in %.2f s", names[i], size >> 10, seconds() - start);
    check(strake_kernels_load(bundle, size));
    free(bundle);
    printf(", first call %.2f ms", 1e3 * first_call(policy, sources[i]));
    printf(", warm call %.2f us\n", 1e6 * warm_call(policy, sources[i]));
  }
  check(strake_free(policy, items));
  strake_policy_close(policy);
  return 0;
}
