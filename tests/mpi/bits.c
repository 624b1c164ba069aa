/* Each rank's outputs are those of one process that scans the whole array, bit for bit. */
#include <stdio.h>
#include <string.h>

#include "harness.h"

enum { MOST_ITEMS = 70000, ITEM_BYTES = 8, BYTES = MOST_ITEMS * ITEM_BYTES, SPLITS = 24 };

/* clang-format off */
static const char source[] = STRAKE_SOURCE(
  typedef struct { float a, b; } affine;
  affine compose(affine f, affine g) { return (affine){g.a * f.a, g.a * f.b + g.b}; }
  affine decay(float x, uint64_t i) { return (affine){i % 3 ? 0.999f : -1.001f, x}; }
  float apply(affine f, float x, uint64_t i, float start) { return f.a * start + f.b + x * i; }
  void add_to(affine f, float x, uint64_t i, float *out) { out[i] += f.b; });
/* clang-format on */

typedef enum shape {
  SUM,
  IN_PLACE,
  WIDENED_COLUMN,
  TO_F16,
  INTEGERS,
  GREATEST,
  AFFINE,
  BY_LAYOUT,
  REDUCE,
  SHAPES
} shape;

typedef struct problem {
  shape shape;
  bool exclusive;
  bool has_init;
  bool has_total;
  char *in; /* in the policy's memory */
  char *out;
} problem;

typedef struct outcome {
  char total[ITEM_BYTES];
  char out[BYTES];
} outcome;

static size_t out_size(shape shape) {
  return shape == WIDENED_COLUMN ? 8 : shape == TO_F16 ? 2 : 4;
}

static strake_scan_args make_args(const problem *self, size_t first, size_t n, void *total) {
  static const float init[] = {0.75f, 0.1f}, start = 3;
  char *out = self->out + first * out_size(self->shape);
  strake_scan_args args = {.n = n,
                           .exclusive = self->exclusive,
                           .in = {strake_array(STRAKE_F32, self->in + 4 * first)},
                           .out = strake_array(STRAKE_F32, out),
                           .init = strake_value(STRAKE_F32, init),
                           .total = strake_result(STRAKE_F32, total)};
  if (self->shape == IN_PLACE) args.in[0] = args.out;
  if (self->shape == WIDENED_COLUMN) {
    args.in[0] = strake_strided(STRAKE_F32, self->in + BYTES - 8 * (first + 1), -8);
    args.out.type = STRAKE_F64;
    args.accumulator = STRAKE_F32;
  }
  if (self->shape == TO_F16) args.out.type = STRAKE_F16;
  if (self->shape == INTEGERS) args.in[0].type = args.out.type = args.total.type = STRAKE_U32;
  if (self->shape == AFFINE || self->shape == BY_LAYOUT) {
    CHECK_OK(strake_type_define(self->shape == AFFINE ? "affine" : STRAKE_LAYOUT_TYPE_NAME, 8, 4,
                                &args.accumulator));
    args.source = source;
    args.map = "decay";
    args.map_inputs = 2;
    args.op = "compose";
    args.finish = "apply";
    args.in[1] = strake_index();
    args.in[2] = strake_value(STRAKE_F32, &start);
    args.init.type = args.total.type = args.accumulator;
  }
  if (self->shape == BY_LAYOUT) {
    args.finish = "add_to";
    args.in[2] = strake_pointer(STRAKE_F32, self->out);
    args.out = (strake_view){0};
  }
  if (self->shape == GREATEST) args.op = "max";
  if (!self->has_init) args.init = (strake_view){0};
  if (!self->has_total) args.total = (strake_view){0};
  return args;
}

/* With MPI_COMM_NULL, in this process alone. `out` starts as a copy of `in`. */
static void solve(strake_policy *policy, MPI_Comm comm, const problem *self, size_t first, size_t n,
                  size_t bytes, outcome *result) {
  memset(result->total, 0, sizeof result->total);
  CHECK_OK(strake_copy(policy, self->out, self->in, bytes));
  const strake_scan_args scan = make_args(self, first, n, result->total);
  const strake_reduce_args reduce = {
      .n = n, .in = {scan.in[0]}, .out = scan.total, .init = scan.init};
  if (comm == MPI_COMM_NULL)
    CHECK_OK(self->shape == REDUCE ? strake_reduce(policy, &reduce) : strake_scan(policy, &scan));
  else
    CHECK_OK(self->shape == REDUCE ? strake_mpi_reduce(policy, comm, &reduce)
                                   : strake_mpi_scan(policy, comm, &scan));
  CHECK_OK(strake_copy(policy, result->out, self->out, bytes));
}

static void compare(strake_policy *policy, const problem *self, const char *input, size_t n) {
  static outcome expected, found;
  size_t first = 0, end = 0;
  draw_part(n, &first, &end);
  snprintf(current_case, sizeof current_case,
           "shape %d, exclusive %d, init %d, total %d, items %zu to %zu of %zu", self->shape,
           self->exclusive, self->has_init, self->has_total, first, end, n);
  const size_t size = out_size(self->shape), bytes = n * size;
  solve(policy, MPI_COMM_NULL, self, 0, n, bytes, &expected);
  solve(policy, MPI_COMM_WORLD, self, first, end - first, bytes, &found);
  CHECK(memcmp(found.total, expected.total, sizeof found.total) == 0);
  CHECK(memcmp(found.out + first * size, expected.out + first * size, (end - first) * size) == 0);
  CHECK(memcmp(found.out, input, first * size) == 0);
  CHECK(memcmp(found.out + end * size, input + end * size, (n - end) * size) == 0);
}

/* Rank 0's init, in the policy's memory, is replaced by the total. */
static void test_running_total(strake_policy *policy, void *memory) {
  snprintf(current_case, sizeof current_case, "a running total");
  int64_t total = rank == 0 ? 100 : -1;
  CHECK_OK(strake_copy(policy, memory, &total, sizeof total));
  const strake_view cell = strake_array(STRAKE_I64, memory);
  CHECK_OK(strake_mpi_reduce(
      policy, MPI_COMM_WORLD,
      &(strake_reduce_args){.n = 3, .in = {strake_index()}, .init = cell, .out = cell}));
  CHECK_OK(strake_copy(policy, &total, memory, sizeof total));
  CHECK(total == 100 + 3 * ranks * (3 * ranks - 1) / 2);
}

/* The operator's parameters are narrower than the accumulator, and it is not associative, so any
 * step that skips the library's conversion or its order gives another result. */
static void test_conversions(strake_policy *policy, void *in, size_t n) {
  snprintf(current_case, sizeof current_case, "an operator of other types");
  float totals[2];
  size_t first, end;
  draw_part(n, &first, &end);
  strake_reduce_args args = {
      .n = n,
      .source = "double mix(int8_t a, int8_t b) { return 1.5 * a - 2.25 * b + 130; }",
      .op = "mix",
      .in = {strake_array(STRAKE_F32, in)},
      .out = strake_result(STRAKE_F32, &totals[0])};
  CHECK_OK(strake_reduce(policy, &args));
  args.n = end - first;
  args.in[0].data = (float *)in + first;
  args.out.data = &totals[1];
  CHECK_OK(strake_mpi_reduce(policy, MPI_COMM_WORLD, &args));
  CHECK(totals[0] == totals[1]);
}

void test_bits(strake_policy *policy) {
  static float input[BYTES / sizeof(float)];
  static const size_t sizes[] = {0, 1, 2, 3, 8, 13, 64, 100, 1024, 4099, 5000, MOST_ITEMS};
  for (size_t i = 0; i < sizeof input / sizeof *input; i++) input[i] = random_float();
  void *in, *out;
  CHECK_OK(strake_alloc(policy, BYTES, &in));
  CHECK_OK(strake_alloc(policy, BYTES, &out));
  CHECK_OK(strake_copy(policy, in, input, BYTES));
  for (int shape = 0; shape < SHAPES; shape++) {
    for (size_t split = 0; split < SPLITS; split++) {
      problem drawn = {.shape = shape, .in = in, .out = out};
      drawn.exclusive = next_random() % 3 == 0;
      drawn.has_init = next_random() % 2 || shape == AFFINE || shape == BY_LAYOUT;
      /* On every rank, on none, or on some. */
      const uint32_t askers = next_random() % 3;
      drawn.has_total = shape == REDUCE || (askers == 2 ? rank % 2 != 0 : askers != 0);
      compare(policy, &drawn, (const char *)input, sizes[split % (sizeof sizes / sizeof *sizes)]);
    }
  }
  for (size_t n = 1; n < 5000; n = 3 * n + 1) test_conversions(policy, in, n);
  test_running_total(policy, out);
  CHECK_OK(strake_free(policy, in));
  CHECK_OK(strake_free(policy, out));
}
