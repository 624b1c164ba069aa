/* Structs that go by their layout, in calls on the default policy. */
#include <string.h>

#include "examples/example.h"

typedef struct affine {
  int32_t scale, shift;
} affine;

/* The size of affine, and another alignment. */
typedef struct wide {
  int64_t value;
} wide;

/* Only `affine` and `wide` are file-scope struct typedefs of 8 bytes. */
static const char source[] =
    "#define UNUSED typedef struct { int a, b; } unused;\n"
    "typedef union { char bytes[3]; } small;\n"
    "typedef struct tag { int scale, shift; } *link, affine;\n"
    "typedef struct tag couple[2];\n"
    "typedef struct { int64_t value; } __attribute__((aligned(8))) wide;\n"
    "affine compose(affine f, affine g) {\n"
    "  typedef struct { int a, b; } local;\n"
    "  local both = {f.scale * g.scale, f.shift * g.scale + g.shift};\n"
    "  return (affine){both.a, both.b};\n"
    "}\n"
    "wide apply(affine f, affine g, const wide *x) { return (wide){f.scale * x->value + f.shift}; "
    "}\n";

static const affine digits[] = {{10, 3}, {10, 1}, {10, 2}};

static void check_functions(strake_policy *policy, const affine *maps) {
  wide host[3] = {{7}}, *start = upload(policy, host, sizeof *host),
       *out = allocate(policy, sizeof host);
  affine total = {0, 0};
  check(strake_scan(policy, &(strake_scan_args){.n = 3,
                                                .source = source,
                                                .op = "compose",
                                                .finish = "apply",
                                                .accumulator = STRAKE_TYPE(affine),
                                                .in = {STRAKE_ARRAY(maps), STRAKE_POINTER(start)},
                                                .init = STRAKE_VALUE((affine){1, 1}),
                                                .out = STRAKE_ARRAY(out),
                                                .total = STRAKE_RESULT(total)}));
  take_back(policy, host, out, sizeof host);
  check(strake_free(policy, start));
  require(host[0].value == 83 && host[2].value == 8312, "wrong prefixes");
  require(total.scale == 1000 && total.shift == 1312, "wrong total");
}

static void check_moving_without_source(strake_policy *policy, const affine *maps) {
  affine host[3], *out = allocate(policy, sizeof host);
  check(strake_transform(
      policy,
      &(strake_transform_args){.n = 3, .in = {STRAKE_ARRAY(maps)}, .out = {STRAKE_ARRAY(out)}}));
  take_back(policy, host, out, sizeof host);
  require(memcmp(host, digits, sizeof host) == 0, "wrong copy");
}

static void check_refusal(strake_policy *policy, const affine *maps, const char *text,
                          const char *cause) {
  const strake_status status = strake_transform(
      policy,
      &(strake_transform_args){.n = 3, .source = text, .fn = "f", .in = {STRAKE_ARRAY(maps)}});
  require(status == STRAKE_ERROR_COMPILE, "a wrong source compiled");
  require(strstr(strake_last_error(), cause), strake_last_error());
}

int main(void) {
  strake_policy *policy = open_policy();
  affine *maps = upload(policy, digits, sizeof digits);
  check_functions(policy, maps);
  check_moving_without_source(policy, maps);
  check_refusal(
      policy, maps,
      "typedef struct { int a, b; } one; typedef struct { float a, b; } two; void f(one x) {}",
      "several structs of size 8 and alignment 4");
  check_refusal(policy, maps, "typedef struct { int a, b, c; } three; void f(three x) {}", "three");
  check(strake_free(policy, maps));
  strake_policy_close(policy);
  return 0;
}
