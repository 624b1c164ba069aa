/* strake-released-calls SPEC makes each form of each algorithm, and compares all the memory that it
 * could have written with what release 0.1.0 left there. */
#include "fixture.h"

enum { N = 70001, ROW = 1000, ROWS = 71, SEGMENTS = 40 };

typedef struct affine {
  float scale, shift;
} affine;

static const char source[] = STRAKE_SOURCE(
    typedef struct { float scale, shift; } affine;

    float saxpy(float a, float x, int key) { return a * x + (float)key; }

    bool has_odd_key(float a, float x, int key) { return key & 1; }

    void scatter(uint64_t i, float x, float *to) { to[i * 7 % 70001] = x; }

    bool is_positive(float x, uint64_t i) { return x > 0; }

    void split(float x, uint64_t i, float *third, int *place) {
      *third = x / 3;
      *place = (int)i;
    }

    affine step(float x) {
      return (affine){1 - x * x, x};
    }

    affine compose(affine f, affine g) {
      return (affine){f.scale * g.scale, f.shift * g.scale + g.shift};
    }

    float apply(affine f, float x, float start) { return f.scale * start + f.shift; });

/* It has no padding. */
typedef struct arrays {
  double wide[N];
  int64_t count;
  affine maps[N];
  float x[N], y[N], totals[ROWS];
  int32_t keys[N], places[N], offsets[SEGMENTS + 1];
} arrays;

static arrays inputs;
static arrays *on; /* in the policy's memory */
static struct {
  arrays copy;
  int64_t count;
  affine map;
  float totals[ROWS + 1];
} host;

static strake_policy *policy;
static strake_type affine_type;
static const float half = 0.5F;

static strake_view reals(const float *data) { return strake_array(STRAKE_F32, data); }
static strake_view integers(const int32_t *data) { return strake_array(STRAKE_I32, data); }
static strake_view a_half(void) { return strake_value(STRAKE_F32, &half); }

static void fills(void) {
  OK(strake_fill_n(policy, on->y, N - 1, &half, sizeof half));
  OK(strake_fill(policy, on->maps + 1, on->maps + N, &(affine){2, 3}, sizeof(affine)));
  OK(strake_fill_nd(policy, on->places + 500, 2, (size_t[]){60, 100}, (int64_t[]){4000, -4},
                    &(int32_t){-7}, 4));
}

static void conversions(void) {
  OK(strake_transform(policy,
                      TRANSFORM_ARGS(.n = N, .in = {strake_strided(STRAKE_F32, on->x + N - 1, -4)},
                                     .out = {strake_array(STRAKE_F16, on->y)})));
  OK(strake_transform(policy, TRANSFORM_ARGS(.n = N, .in = {strake_index()},
                                             .out = {strake_array(STRAKE_BF16, on->places)})));
}

static void transform_when(void) {
  OK(strake_transform(
      policy,
      TRANSFORM_ARGS(.n = N, .source = source, .fn = "saxpy", .when = "has_odd_key",
                     .in = {a_half(), reals(on->x), integers(on->keys)}, .out = {reals(on->x)})));
}

static void transform_to_two(void) {
  OK(strake_transform(policy, TRANSFORM_ARGS(.n = N, .source = source, .fn = "split",
                                             .in = {reals(on->x), strake_index()},
                                             .out = {reals(on->y), integers(on->places)})));
}

static void parallel_for(void) {
  OK(strake_transform(policy, TRANSFORM_ARGS(.n = N, .source = source, .fn = "scatter",
                                             .in = {strake_index(), reals(on->x),
                                                    strake_pointer(STRAKE_F32, on->y)})));
}

static void scan_inclusive(void) {
  OK(strake_scan(policy, SCAN_ARGS(.n = N, .in = {reals(on->x)}, .out = reals(on->y))));
}

static void scan_exclusive(void) {
  OK(strake_scan(policy, SCAN_ARGS(.n = N, .exclusive = true, .in = {reals(on->x)},
                                   .init = a_half(), .out = strake_array(STRAKE_F64, on->wide),
                                   .total = strake_result(STRAKE_F32, host.totals))));
}

static void scan_structs(void) {
  OK(strake_scan(policy, SCAN_ARGS(.n = N, .source = source, .map = "step", .map_inputs = 1,
                                   .op = "compose", .finish = "apply", .accumulator = affine_type,
                                   .in = {reals(on->x), a_half()}, .out = reals(on->y),
                                   .total = strake_array(affine_type, on->maps))));
}

static void scan_rows(void) {
  OK(strake_scan(policy, SCAN_ARGS(.n = N, .row_length = ROW, .in = {reals(on->x)},
                                   .out = reals(on->x), .total = reals(on->totals))));
}

static void scan_by_key(void) {
  OK(strake_scan(policy, SCAN_ARGS(.n = N, .keys = integers(on->keys), .in = {reals(on->x)},
                                   .out = reals(on->y))));
}

static void scan_by_offsets(void) {
  OK(strake_scan(policy,
                 SCAN_ARGS(.n = N, .offsets = integers(on->offsets), .segments = SEGMENTS,
                           .exclusive = true, .init = reals(on->x + 5), .in = {reals(on->x)},
                           .out = reals(on->y), .total = reals(on->totals))));
}

static void reduce_reals(void) {
  const char *const ops[] = {"+", "min", "max"};
  for (size_t i = 0; i < 3; i++)
    OK(strake_reduce(policy, REDUCE_ARGS(.n = N, .op = ops[i], .in = {reals(on->x)},
                                         .out = strake_result(STRAKE_F32, host.totals + i))));
  OK(strake_reduce(policy, REDUCE_ARGS(.n = 0, .in = {reals(NULL)}, .init = a_half(),
                                       .accumulator = STRAKE_F64, .out = reals(on->totals))));
}

static void reduce_integers(void) {
  const char *const ops[] = {"*", "&", "|", "^"};
  for (size_t i = 0; i < 4; i++)
    OK(strake_reduce(policy, REDUCE_ARGS(.n = 3, .op = ops[i], .in = {integers(on->offsets + 20)},
                                         .out = integers(on->places + i))));
}

static void reduce_structs(void) {
  OK(strake_reduce(
      policy, REDUCE_ARGS(.n = N, .source = source, .map = "step", .op = "compose",
                          .in = {reals(on->x)}, .out = strake_result(affine_type, &host.map))));
}

static void reduce_rows(void) {
  OK(strake_reduce(policy, REDUCE_ARGS(.n = N, .row_length = ROW, .in = {reals(on->x)},
                                       .out = reals(on->totals))));
}

static void reduce_by_offsets(void) {
  OK(strake_reduce(
      policy, REDUCE_ARGS(.n = N, .offsets = integers(on->offsets), .segments = SEGMENTS,
                          .in = {reals(on->x)}, .out = strake_result(STRAKE_F32, host.totals))));
}

static void copy_if_in_place(void) {
  OK(strake_copy_if(policy,
                    COPY_IF_ARGS(.n = N, .source = source, .when = "is_positive",
                                 .in = {reals(on->x), strake_index()}, .out = {reals(on->x)},
                                 .count = strake_result(STRAKE_I64, &host.count))));
}

static void copy_positives(size_t capacity, bool has_capacity) {
  OK(strake_copy_if(policy, COPY_IF_ARGS(.n = N, .source = source, .when = "is_positive",
                                         .fn = "split", .in = {reals(on->x), strake_index()},
                                         .out = {reals(on->y), integers(on->places)},
                                         .capacity = capacity, .has_capacity = has_capacity,
                                         .count = strake_array(STRAKE_I64, &on->count))));
}

static void copy_if_with_little_room(void) { copy_positives(1000, false); }
static void copy_if_with_no_room(void) { copy_positives(0, true); }

static void sort_in_place(void) {
  OK(strake_sort(policy, SORT_ARGS(.n = N, .keys = reals(on->x))));
}

static void sort_pairs(void) {
  OK(strake_sort(policy, SORT_ARGS(.n = N, .descending = true, .keys = integers(on->keys),
                                   .values = strake_array(affine_type, on->maps),
                                   .sorted_keys = integers(on->places),
                                   .sorted_values = strake_array(affine_type, on->wide))));
}

static void scan_on_a_stream(void) {
  strake_policy *child;
  OK(strake_policy_on(policy, NULL, &child));
  OK(strake_scan(child, SCAN_ARGS(.n = N, .in = {reals(on->x)}, .out = reals(on->y))));
  OK(strake_sync(child));
  strake_policy_close(child);
}

static void write_nothing(void) {
  strake_policy *warm_up;
  OK(strake_policy_warm_up(policy, &warm_up));
  OK(strake_scan(warm_up, SCAN_ARGS(.n = N, .in = {reals(on->x)}, .out = reals(on->y))));
  strake_policy_close(warm_up);
  REQUIRE(strake_scan(policy, SCAN_ARGS(.n = N - 1, .in = {reals(on->x)},
                                        .out = reals(on->x + 1))) == STRAKE_ERROR_INVALID);
}

static const struct {
  const char *name;
  void (*run)(void);
  uint64_t released;
} cases[] = {
#define CASE(name, released) \
  { #name, name, released }
    CASE(fills, 0x62a8fb345aab03dd),
    CASE(conversions, 0x1f440f4eeb5e3679),
    CASE(transform_when, 0x54185649d3f37ab7),
    CASE(transform_to_two, 0x520644df8865d006),
    CASE(parallel_for, 0xa2c7273124244801),
    CASE(scan_inclusive, 0xa0d2b589ecc496e1),
    CASE(scan_exclusive, 0x9ab15bd583faa4ca),
    CASE(scan_structs, 0x1525083be1a6ef7f),
    CASE(scan_rows, 0xd2de010839624ab4),
    CASE(scan_by_key, 0x50bf0b10cd5d05e6),
    CASE(scan_by_offsets, 0xeeccfd3a97d004f6),
    CASE(reduce_reals, 0xcccace503613cdda),
    CASE(reduce_integers, 0xebae2610760efdce),
    CASE(reduce_structs, 0x46b342d597aa7e20),
    CASE(reduce_rows, 0xf5ddb22c70100cb0),
    CASE(reduce_by_offsets, 0x0e25f2d3df80e8c3),
    CASE(copy_if_in_place, 0x50bf15fcda6f9454),
    CASE(copy_if_with_little_room, 0x5400619e16eab485),
    CASE(copy_if_with_no_room, 0x27e018e306f47e2c),
    CASE(sort_in_place, 0xddf34298b60691d1),
    CASE(sort_pairs, 0x2b4dc6761c0cbf00),
    CASE(scan_on_a_stream, 0xa0d2b589ecc496e1),
    CASE(write_nothing, 0x1d94a1e8ad5bf491),
};

static void make_inputs(void) {
  for (size_t i = 0; i < N; i++) {
    inputs.x[i] = real_item(i);
    inputs.maps[i] = (affine){(float)i, inputs.x[i]};
    inputs.keys[i] = (int32_t)(scrambled(i / 37) % 5) - 2;
  }
  /* The first segments are empty, and the last ones cross tiles. */
  for (size_t s = 0; s <= SEGMENTS; s++)
    inputs.offsets[s] = (int32_t)(N * s * s * s * s / SEGMENTS / SEGMENTS / SEGMENTS / SEGMENTS);
}

int main(int count, char **arguments) {
  REQUIRE(count == 2);
  policy = open_or_skip(arguments[1]);
  OK(strake_type_define("affine", sizeof(affine), _Alignof(affine), &affine_type));
  void *memory;
  OK(strake_alloc(policy, sizeof *on, &memory));
  on = memory;
  make_inputs();

  bool passed = true;
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    memset(&host, 0, sizeof host);
    OK(strake_copy(policy, on, &inputs, sizeof inputs));
    cases[i].run();
    OK(strake_copy(policy, &host.copy, on, sizeof *on));
    passed &= is_as_released(cases[i].name, checksum(&host, sizeof host), cases[i].released);
  }
  OK(strake_free(policy, on));
  strake_policy_close(policy);
  return !passed;
}
