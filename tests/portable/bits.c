/* Prints a hash of each result, for .ci/steps/portable.sh to compare between processors, compilers
 * and rounding modes. The arguments are a spec, then "down" or "nearest". In place of those, a
 * target and a path make a bundle. */
#include <fenv.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <strake/source.h>
#include <strake/strake.h>
#include <string.h>

enum { N = 70001 };

STRAKE_SHARED_SOURCE(
    types, typedef struct { float re, im; } complex_number;);

static const char operators[] = "#include \"types.h\"\n" STRAKE_SOURCE(
    complex_number times(complex_number a, complex_number b) {
      return (complex_number){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    }

    complex_number unit(float x, float y) {
      const float length = sqrtf(x * x + y * y);
      return (complex_number){x / length, y / length};
    }

    float whole(float x) { return (float)(int)x; }

    double mixed(float x, float y) { return x > y ? fma(x, y, 0.1) : x * 0.3 + y / sqrt(2.0); }

    double drawn(uint64_t i) {
      return strake_uniform(3, i) + (double)strake_shuffled(4, i, 70001) + strake_popcount(i);
    }

    bool is_nearer(float a, float b) { return fabsf(a) < fabsf(b); });

static float x[N], y[N];
static uint32_t keys[N];
static complex_number units[N];
static uint64_t out[N];

static void check(strake_status status) {
  if (status == STRAKE_OK) return;
  fprintf(stderr, "%s\n", strake_last_error());
  exit(1);
}

static void report(const char *name, strake_status status) {
  check(status);
  uint64_t hash = 0;
  for (size_t i = 0; i < N; i++) hash = strake_random(hash, out[i]);
  printf("%s %016" PRIx64 "\n", name, hash);
  memset(out, 0, sizeof out);
}

#define CALL(name, algorithm, ...)                                      \
  report(name, strake_##algorithm(policy, &(strake_##algorithm##_args){ \
                                              .n = N, .source = operators, __VA_ARGS__}))

static void make_calls(strake_policy *policy) {
  const strake_view xs = STRAKE_ARRAY(x), ys = STRAKE_ARRAY(y), turns = STRAKE_ARRAY(units);
  const strake_view floats = strake_array(STRAKE_F32, out), doubles = strake_array(STRAKE_F64, out);
  const strake_view products = strake_array(turns.type, out);
  check(strake_transform(
      policy, &(strake_transform_args){
                  .n = N, .source = operators, .fn = "unit", .in = {xs, ys}, .out = {turns}}));
  CALL("products", transform, .fn = "times", .in = {turns, turns}, .out = {products});
  CALL("rotations", scan, .op = "times", .in = {turns}, .out = products);
  CALL("rotations by key", scan, .op = "times", .in = {turns}, .out = products,
       .keys = STRAKE_ARRAY(keys));
  CALL("whole numbers", transform, .fn = "whole", .in = {xs}, .out = {floats});
  CALL("arithmetic", transform, .fn = "mixed", .in = {xs, ys}, .out = {doubles});
  CALL("halves", transform, .fn = "mixed", .in = {xs, ys}, .out = {strake_array(STRAKE_F16, out)});
  CALL("saturation", transform, .fn = "mixed", .in = {xs, ys},
       .out = {strake_array(STRAKE_U8, out)});
  CALL("random numbers", transform, .fn = "drawn", .in = {strake_index()}, .out = {doubles});
  CALL("sums", scan, .in = {xs}, .out = floats);
  CALL("row sums", reduce, .in = {xs}, .out = doubles, .row_length = 77);
  CALL("run sums", reduce_by_key, .keys = {STRAKE_ARRAY(keys)}, .in = {xs}, .out = floats);
  CALL("bins", histogram, .bins = 99, .low = -1.1, .high = 1.7, .in = {xs}, .weights = ys,
       .out = floats);
  CALL("order", sort, .keys = xs, .sorted_keys = floats);
  CALL("own order", sort, .less = "is_nearer", .keys = xs, .sorted_keys = floats);
}

static void save_bundle(strake_policy *compiler, const char *path) {
  void *bundle;
  size_t size;
  check(strake_kernels_save(compiler, &bundle, &size));
  FILE *file = fopen(path, "wb");
  if (!file || fwrite(bundle, 1, size, file) != size || fclose(file) != 0) exit(1);
  free(bundle);
}

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  for (size_t i = 0; i < N; i++) {
    x[i] = (float)(4 * strake_uniform(1, i) - 2);
    y[i] = (float)(400 * strake_uniform(2, i) - 200);
    keys[i] = (uint32_t)(i * i / 500000);
  }
  check(strake_header_define("types.h", types));
  const bool makes_bundle = strchr(argv[2], '/') != NULL;
  if (strcmp(argv[2], "down") == 0) fesetround(FE_DOWNWARD);
  strake_policy *policy;
  check((makes_bundle ? strake_policy_compiler : strake_policy_open)(argv[1], &policy));
  make_calls(policy);
  if (makes_bundle) save_bundle(policy, argv[2]);
  strake_policy_close(policy);
  return 0;
}
