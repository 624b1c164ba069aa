#include "tuning/tuner/workloads.h"

#include <string.h>

#include "policy/arithmetic.h"
#include "policy/error.h"
#include "tuning/tuner/cpu_proposals.h"
#include "tuning/tuner/gpu_proposals.h"
#include "tuning/tuner/order_workloads.h"

#define KIB STRAKE_KIB
#define MIB STRAKE_MIB

enum { MAX_PATTERN = 1024 };

static const strake_grid gpu_fill = {
    .items = {{{1, 1}, 1}, {{2, 2}, 2}, {{4, 4}, 4}, {{3, 96}, 12}, {{97, UINT64_MAX}, 1000}},
    .sizes = {{{0, KIB(256)}, KIB(16)},
              {{KIB(256), MIB(64)}, MIB(4)},
              {{MIB(64), UINT64_MAX}, MIB(1024)}}};

static const strake_grid gpu_fill_rows = {
    .items = {{{1, 4}, 4}},
    .sizes = {{{0, 256}, 48}, {{256, KIB(2)}, 1000}, {{KIB(2), UINT64_MAX}, 4000}}};

static const strake_grid gpu_transform = {
    .items = {{{1, 1}, 1}, {{2, 2}, 2}, {{3, 4}, 4}, {{5, 8}, 8}},
    .sizes = {
        {{0, MIB(1)}, KIB(256)}, {{MIB(1), MIB(32)}, MIB(8)}, {{MIB(32), UINT64_MAX}, MIB(1024)}}};

static const strake_grid gpu_transform_segments = {
    .items = {{{3, 4}, 4}, {{5, 8}, 8}},
    .sizes = {
        {{0, MIB(1)}, KIB(256)}, {{MIB(1), MIB(32)}, MIB(8)}, {{MIB(32), UINT64_MAX}, MIB(1024)}}};

static const strake_grid gpu_scan = {
    .items = {{{3, 4}, 4}, {{5, 8}, 8}, {{1, 1}, 1}, {{2, 2}, 2}, {{9, 12}, 12}, {{13, 16}, 16}},
    .sizes = {{{0, KIB(4)}, KIB(4)},
              {{KIB(4), KIB(16)}, KIB(16)},
              {{KIB(16), KIB(512)}, KIB(256)},
              {{KIB(512), MIB(2)}, MIB(1)},
              {{MIB(2), MIB(8)}, MIB(4)},
              {{MIB(8), MIB(32)}, MIB(16)},
              {{MIB(32), MIB(128)}, MIB(64)},
              {{MIB(128), UINT64_MAX}, MIB(1024)}}};

static const strake_grid gpu_scan_rows = {
    .items = {{{3, 4}, 4}},
    .sizes = {
        {{0, 64}, 28}, {{64, 512}, 400}, {{512, KIB(8)}, 4000}, {{KIB(8), UINT64_MAX}, KIB(512)}}};

static const strake_grid gpu_scan_like = {
    .items = {{{3, 4}, 4}, {{5, 8}, 8}},
    .sizes = {{{0, MIB(8)}, MIB(1)}, {{MIB(8), UINT64_MAX}, MIB(1024)}}};

static const strake_grid gpu_sort = {.items = {{{1, 4}, 4}, {{5, 8}, 8}, {{9, 16}, 16}},
                                     .sizes = {{{0, KIB(64)}, KIB(32)},
                                               {{KIB(64), MIB(2)}, MIB(1)},
                                               {{MIB(2), MIB(8)}, MIB(4)},
                                               {{MIB(8), MIB(32)}, MIB(16)},
                                               {{MIB(32), MIB(128)}, MIB(64)},
                                               {{MIB(128), UINT64_MAX}, MIB(1024)}}};

static const strake_grid gpu_sort_segments = {
    .items = {{{1, 4}, 4}, {{5, 8}, 8}, {{9, UINT64_MAX}, 16}},
    .sizes = {{{0, KIB(1)}, 400}, {{KIB(1), KIB(64)}, KIB(12)}, {{KIB(64), UINT64_MAX}, MIB(4)}}};

static const strake_grid gpu_histogram = {.items = {{{1, 1}, 1}, {{2, 4}, 4}},
                                          .sizes = {{{0, KIB(64)}, KIB(16)},
                                                    {{KIB(64), MIB(2)}, MIB(1)},
                                                    {{MIB(2), MIB(32)}, MIB(8)},
                                                    {{MIB(32), UINT64_MAX}, MIB(1024)}}};

#define CPU_SIZES                                                                         \
  {                                                                                       \
    {{0, KIB(128)}, KIB(64)}, {{KIB(128), MIB(1)}, KIB(400)}, {{MIB(1), MIB(8)}, MIB(4)}, \
        {{MIB(8), MIB(64)}, MIB(24)}, {                                                   \
      {MIB(64), UINT64_MAX}, MIB(256)                                                     \
    }                                                                                     \
  }

static const strake_grid cpu_any_item = {.items = {{{1, UINT64_MAX}, 4}}, .sizes = CPU_SIZES};
static const strake_grid cpu_scan = {.items = {{{1, 4}, 4}, {{5, 8}, 8}, {{9, 16}, 16}},
                                     .sizes = CPU_SIZES};
static const strake_grid cpu_scan_rows = {
    .items = {{{1, UINT64_MAX}, 4}},
    .sizes = {{{0, KIB(1)}, 128}, {{KIB(1), KIB(64)}, KIB(4)}, {{KIB(64), UINT64_MAX}, KIB(512)}}};
/* A sort takes many times as long as the others on the same bytes. */
static const strake_grid cpu_sort = {
    .items = {{{1, 4}, 4}, {{5, 8}, 8}},
    .sizes = {
        {{0, KIB(128)}, KIB(64)}, {{KIB(128), MIB(8)}, MIB(1)}, {{MIB(8), UINT64_MAX}, MIB(32)}}};

static const strake_grid cpu_sort_segments = {
    .items = {{{1, UINT64_MAX}, 4}},
    .sizes = {{{0, KIB(64)}, KIB(1)}, {{KIB(64), UINT64_MAX}, MIB(1)}}};

static strake_status choose_number(strake_workload *workload) {
  static const strake_type types[] = {
      [1] = STRAKE_U8, [2] = STRAKE_U16, [4] = STRAKE_F32, [8] = STRAKE_F64};
  workload->type = types[workload->item];
  return STRAKE_OK;
}

static strake_status choose_unsigned(strake_workload *workload) {
  static const strake_type types[] = {
      [1] = STRAKE_U8, [2] = STRAKE_U16, [4] = STRAKE_U32, [8] = STRAKE_U64};
  workload->type = types[workload->item];
  return STRAKE_OK;
}

static strake_status choose_sort_item(strake_workload *workload) {
  if (workload->item <= 8) return choose_unsigned(workload);
  return strake_type_define("key_and_value", workload->item, 8, &workload->type);
}

static strake_status choose_number_and_function(strake_workload *workload) {
  static const char *const sources[] = {[1] = "uint8_t f(uint8_t a) { return a + 1; }",
                                        [2] = "uint16_t f(uint16_t a) { return a + 1; }",
                                        [4] = "float f(float a) { return a + 1; }",
                                        [8] = "double f(double a) { return a + 1; }"};
  workload->source = sources[workload->item];
  workload->op = "f";
  return choose_number(workload);
}

static const char triples[] =
    "typedef struct { float x, y, z; } triple;"
    "triple f(triple a, triple b) { return (triple){a.x + b.x, a.y + b.y, a.z + b.z}; }";
static const char couples[] =
    "typedef struct { double x, y; } couple;"
    "couple f(couple a, couple b) { return (couple){a.x + b.x, a.y + b.y}; }";

static strake_status choose_number_or_struct(strake_workload *workload) {
  if (workload->item <= 8) return choose_number(workload);
  const bool is_triple = workload->item == 12;
  workload->source = is_triple ? triples : couples;
  workload->op = "f";
  return strake_type_define(is_triple ? "triple" : "couple", workload->item, is_triple ? 4 : 8,
                            &workload->type);
}

static size_t item_size(const strake_workload *workload) { return workload->item; }

static size_t item_count(const strake_workload *workload) {
  return workload->footprint / workload->item;
}

static size_t row_pitch(const strake_workload *workload) {
  return 2 * strake_floor_power_of_two(workload->size);
}

/* Its last byte differs from the rest, so its period is its size. */
static const void *make_pattern(size_t size, unsigned char pattern[MAX_PATTERN]) {
  memset(pattern, 1, size);
  pattern[size - 1] = 2;
  return pattern;
}

static strake_status run_fill(strake_policy *policy, const strake_workload *workload,
                              strake_view in, strake_view out) {
  (void)in;
  unsigned char value[MAX_PATTERN];
  return strake_fill_n(policy, out.data, item_count(workload), make_pattern(workload->item, value),
                       workload->item);
}

static strake_status run_fill_rows(strake_policy *policy, const strake_workload *workload,
                                   strake_view in, strake_view out) {
  (void)in;
  unsigned char value[MAX_PATTERN];
  const size_t extents[] = {workload->footprint / row_pitch(workload),
                            workload->size / workload->item};
  const int64_t strides[] = {(int64_t)row_pitch(workload), (int64_t)workload->item};
  return strake_fill_nd(policy, out.data, 2, extents, strides, make_pattern(workload->item, value),
                        workload->item);
}

static strake_status run_transform(strake_policy *policy, const strake_workload *workload,
                                   strake_view in, strake_view out) {
  return strake_transform(policy, &(strake_transform_args){.n = item_count(workload),
                                                           .source = workload->source,
                                                           .fn = workload->op,
                                                           .in = {in},
                                                           .out = {out}});
}

/* Segments of about 16 items over half of the input. The offsets go in the second half of `out`. */
static strake_status make_offsets(strake_policy *policy, const strake_workload *workload,
                                  strake_view out, strake_view *offsets) {
  static const char source[] =
      "uint32_t start(uint64_t s) { return s ? 16 * s - (uint32_t)(s * 2654435761u) % 15 : 0; }";
  const size_t n = item_count(workload) / 2;
  *offsets = strake_array(STRAKE_U32, (char *)out.data + strake_round_up(n * workload->item, 4));
  return strake_transform(policy, &(strake_transform_args){.n = n / 16 + 1,
                                                           .source = source,
                                                           .fn = "start",
                                                           .in = {strake_index()},
                                                           .out = {*offsets}});
}

static strake_status run_transform_segments(strake_policy *policy, const strake_workload *workload,
                                            strake_view in, strake_view out) {
  static const char source[] = "uint64_t f(uint64_t x, uint64_t segment) { return x + segment; }";
  const size_t n = item_count(workload) / 2, segments = n / 16;
  if (segments == 0) return STRAKE_OK;
  strake_view offsets;
  STRAKE_TRY(make_offsets(policy, workload, out, &offsets));
  return strake_transform(policy, &(strake_transform_args){.n = n,
                                                           .source = source,
                                                           .fn = "f",
                                                           .in = {in, strake_segment()},
                                                           .out = {out},
                                                           .offsets = offsets,
                                                           .segments = segments});
}

static strake_scan_args scan_args(const strake_workload *workload, strake_view in,
                                  strake_view out) {
  return (strake_scan_args){.n = item_count(workload),
                            .source = workload->source,
                            .op = workload->op,
                            .in = {in},
                            .out = out};
}

static strake_status run_scan(strake_policy *policy, const strake_workload *workload,
                              strake_view in, strake_view out) {
  const strake_scan_args args = scan_args(workload, in, out);
  return strake_scan(policy, &args);
}

static strake_status run_scan_rows(strake_policy *policy, const strake_workload *workload,
                                   strake_view in, strake_view out) {
  strake_scan_args args = scan_args(workload, in, out);
  args.row_length = workload->size / workload->item;
  return strake_scan(policy, &args);
}

static strake_status run_scan_segments(strake_policy *policy, const strake_workload *workload,
                                       strake_view in, strake_view out) {
  strake_scan_args args = scan_args(workload, in, out);
  args.n /= 2;
  args.keys = strake_array(in.type, (const char *)in.data + args.n * workload->item);
  return strake_scan(policy, &args);
}

static strake_status run_reduce(strake_policy *policy, const strake_workload *workload,
                                strake_view in, strake_view out) {
  return strake_reduce(policy,
                       &(strake_reduce_args){.n = item_count(workload), .in = {in}, .out = out});
}

static strake_status run_reduce_segments(strake_policy *policy, const strake_workload *workload,
                                         strake_view in, strake_view out) {
  strake_reduce_args args = {.n = item_count(workload) / 2, .in = {in}, .out = out};
  args.segments = args.n / 16;
  if (args.segments == 0) return STRAKE_OK;
  STRAKE_TRY(make_offsets(policy, workload, out, &args.offsets));
  return strake_reduce(policy, &args);
}

/* Items of 4 bytes are the keys of an encoding, and those of 8 are a key and a value. */
static strake_status run_reduce_by_key(strake_policy *policy, const strake_workload *workload,
                                       strake_view in, strake_view out) {
  static const uint32_t one = 1;
  const size_t n = item_count(workload), half = workload->footprint / 2;
  const bool has_values = workload->item > 4;
  return strake_reduce_by_key(
      policy, &(strake_reduce_by_key_args){
                  .n = n,
                  .keys = {strake_array(STRAKE_U32, in.data)},
                  .in = {has_values ? strake_array(STRAKE_U32, (const char *)in.data + half)
                                    : strake_value(STRAKE_U32, &one)},
                  .out_keys = {strake_array(STRAKE_U32, out.data)},
                  .out = strake_array(STRAKE_U32, (char *)out.data + half),
                  .capacity = half / sizeof one});
}

/* Nothing matches, so every item is read. */
static strake_status run_find(strake_policy *policy, const strake_workload *workload,
                              strake_view in, strake_view out) {
  return strake_find(
      policy, &(strake_find_args){.n = item_count(workload),
                                  .source = "bool is(uint64_t x, uint64_t y) { return x == y; }",
                                  .when = "is",
                                  .in = {in, strake_value(STRAKE_U64, &(uint64_t){UINT64_MAX})},
                                  .at = strake_array(STRAKE_U64, out.data)});
}

static strake_status run_top_k(strake_policy *policy, const strake_workload *workload,
                               strake_view in, strake_view out) {
  return strake_top_k(
      policy,
      &(strake_top_k_args){.n = item_count(workload), .k = 100, .keys = in, .top_keys = out});
}

static strake_status run_copy_if(strake_policy *policy, const strake_workload *workload,
                                 strake_view in, strake_view out) {
  return strake_copy_if(policy,
                        &(strake_copy_if_args){.n = item_count(workload),
                                               .source = "bool keep(uint64_t x) { return x & 4; }",
                                               .when = "keep",
                                               .in = {in},
                                               .out = {out}});
}

static strake_status run_unique(strake_policy *policy, const strake_workload *workload,
                                strake_view in, strake_view out) {
  return strake_unique(
      policy,
      &(strake_unique_args){.n = item_count(workload),
                            .source = "bool same(uint64_t a, uint64_t b) { return (a ^ b) & 6; }",
                            .equal = "same",
                            .in = {in},
                            .out = {out}});
}

static strake_status run_partition(strake_policy *policy, const strake_workload *workload,
                                   strake_view in, strake_view out) {
  return strake_partition(
      policy, &(strake_partition_args){.n = item_count(workload),
                                       .source = "bool keep(uint64_t x) { return x & 4; }",
                                       .when = "keep",
                                       .in = {in},
                                       .out = {out}});
}

static strake_sort_args sort_args(const strake_workload *workload, strake_view in,
                                  strake_view out) {
  strake_sort_args args = {.n = item_count(workload), .keys = in, .sorted_keys = out};
  if (workload->item > 8) {
    args.keys = strake_array(STRAKE_U64, in.data);
    args.sorted_keys = strake_array(STRAKE_U64, out.data);
    args.values = strake_array(STRAKE_U64, (const char *)in.data + workload->footprint / 2);
    args.sorted_values = strake_array(STRAKE_U64, (char *)out.data + workload->footprint / 2);
  }
  return args;
}

static strake_status run_sort(strake_policy *policy, const strake_workload *workload,
                              strake_view in, strake_view out) {
  const strake_sort_args args = sort_args(workload, in, out);
  return strake_sort(policy, &args);
}

/* At least two rows, since one would be a plain sort. */
static strake_status run_sort_segments(strake_policy *policy, const strake_workload *workload,
                                       strake_view in, strake_view out) {
  strake_sort_args args = sort_args(workload, in, out);
  args.row_length = strake_min(workload->size / workload->item, (args.n + 1) / 2);
  return strake_sort(policy, &args);
}

static strake_status run_adjacent_difference(strake_policy *policy, const strake_workload *workload,
                                             strake_view in, strake_view out) {
  return strake_adjacent_difference(
      policy, &(strake_adjacent_difference_args){.n = item_count(workload), .in = in, .out = out});
}

/* Random bytes are their own bins, and random words are spread evenly over the range. */
static strake_status run_histogram(strake_policy *policy, const strake_workload *workload,
                                   strake_view in, strake_view out) {
  return strake_histogram(policy,
                          &(strake_histogram_args){.n = item_count(workload),
                                                   .bins = strake_min(256, workload->footprint / 8),
                                                   .in = {in},
                                                   .high = workload->item == 1 ? 0 : 0x1p32,
                                                   .out = strake_array(STRAKE_U64, out.data)});
}

const strake_workload_entry strake_workloads[STRAKE_ALGORITHM_COUNT] = {
    [STRAKE_FILL] = {.gpu = {&gpu_fill, strake_gpu_propose_fill},
                     .cpu = {&cpu_any_item, strake_cpu_propose},
                     .run = run_fill},
    [STRAKE_FILL_ROWS] = {.gpu = {&gpu_fill_rows, strake_gpu_propose_fill},
                          .run = run_fill_rows,
                          .row_unit = row_pitch},
    [STRAKE_TRANSFORM] = {.gpu = {&gpu_transform, strake_gpu_propose_transform},
                          .cpu = {&cpu_any_item, strake_cpu_propose},
                          .choose_type = choose_number_and_function,
                          .run = run_transform},
    [STRAKE_TRANSFORM_SEGMENTS] = {.gpu = {&gpu_transform_segments,
                                           strake_gpu_propose_transform_segments},
                                   .cpu = {&cpu_any_item, strake_cpu_propose},
                                   .choose_type = choose_unsigned,
                                   .run = run_transform_segments},
    [STRAKE_SCAN] = {.gpu = {&gpu_scan, strake_gpu_propose_scan},
                     .cpu = {&cpu_scan, strake_cpu_propose},
                     .choose_type = choose_number_or_struct,
                     .run = run_scan},
    [STRAKE_SCAN_ROWS] = {.gpu = {&gpu_scan_rows, strake_gpu_propose_scan_rows},
                          .cpu = {&cpu_scan_rows, strake_cpu_propose},
                          .choose_type = choose_number,
                          .run = run_scan_rows,
                          .row_unit = item_size},
    [STRAKE_SCAN_SEGMENTS] = {.gpu = {&gpu_scan_like, strake_gpu_propose_scan},
                              .cpu = {&cpu_any_item, strake_cpu_propose},
                              .choose_type = choose_number,
                              .run = run_scan_segments},
    [STRAKE_REDUCE] = {.gpu = {&gpu_scan_like, strake_gpu_propose_reduce},
                       .cpu = {&cpu_any_item, strake_cpu_propose},
                       .choose_type = choose_number,
                       .run = run_reduce},
    [STRAKE_REDUCE_SEGMENTS] = {.gpu = {&gpu_scan_like, strake_gpu_propose_scan},
                                .choose_type = choose_number,
                                .run = run_reduce_segments},
    [STRAKE_COPY_IF] = {.gpu = {&gpu_scan_like, strake_gpu_propose_scan},
                        .cpu = {&cpu_any_item, strake_cpu_propose},
                        .choose_type = choose_unsigned,
                        .run = run_copy_if},
    [STRAKE_SORT] = {.gpu = {&gpu_sort, strake_gpu_propose_sort},
                     .cpu = {&cpu_sort, strake_cpu_propose_sort},
                     .choose_type = choose_sort_item,
                     .run = run_sort,
                     .needs_random_bits = true},
    [STRAKE_SORT_SEGMENTS] = {.gpu = {&gpu_sort_segments, strake_gpu_propose_sort_segments},
                              .cpu = {&cpu_sort_segments, strake_cpu_propose_sort},
                              .choose_type = choose_sort_item,
                              .run = run_sort_segments,
                              .needs_random_bits = true,
                              .row_unit = item_size},
    [STRAKE_ADJACENT_DIFFERENCE] = {.gpu = {&gpu_transform, strake_gpu_propose_transform},
                                    .cpu = {&cpu_any_item, strake_cpu_propose},
                                    .choose_type = choose_number,
                                    .run = run_adjacent_difference},
    [STRAKE_UNIQUE] = {.gpu = {&gpu_scan_like, strake_gpu_propose_scan},
                       .cpu = {&cpu_any_item, strake_cpu_propose},
                       .choose_type = choose_unsigned,
                       .run = run_unique,
                       .needs_random_bits = true},
    [STRAKE_PARTITION] = {.gpu = {&gpu_scan_like, strake_gpu_propose_scan},
                          .cpu = {&cpu_any_item, strake_cpu_propose},
                          .choose_type = choose_unsigned,
                          .run = run_partition,
                          .needs_random_bits = true},
    [STRAKE_REDUCE_BY_KEY] = {.gpu = {&gpu_scan_like, strake_gpu_propose_scan},
                              .cpu = {&cpu_any_item, strake_cpu_propose},
                              .choose_type = choose_unsigned,
                              .run = run_reduce_by_key},
    [STRAKE_TOP_K] = {.gpu = {&gpu_scan_like, strake_gpu_propose_top_k},
                      .cpu = {&cpu_any_item, strake_cpu_propose},
                      .choose_type = choose_unsigned,
                      .run = run_top_k,
                      .needs_random_bits = true},
    [STRAKE_MERGE] = {.gpu = {&strake_gpu_order_grid, strake_gpu_propose_merge},
                      .cpu = {&strake_cpu_order_grid, strake_cpu_propose},
                      .choose_type = choose_unsigned,
                      .run = strake_run_merge,
                      .prepare = strake_prepare_sorted_halves},
    [STRAKE_SET_OPERATION] = {.gpu = {&strake_gpu_order_grid, strake_gpu_propose_merge},
                              .cpu = {&strake_cpu_order_grid, strake_cpu_propose},
                              .choose_type = choose_unsigned,
                              .run = strake_run_merge,
                              .prepare = strake_prepare_sorted_halves},
    [STRAKE_SEARCH] = {.gpu = {&strake_gpu_order_grid, strake_gpu_propose_search},
                       .cpu = {&strake_cpu_order_grid, strake_cpu_propose},
                       .choose_type = choose_unsigned,
                       .run = strake_run_search,
                       .prepare = strake_prepare_sorted_halves},
    [STRAKE_FIND] = {.gpu = {&gpu_scan_like, strake_gpu_propose_find},
                     .cpu = {&cpu_any_item, strake_cpu_propose},
                     .choose_type = choose_unsigned,
                     .run = run_find},
    [STRAKE_HISTOGRAM] = {.gpu = {&gpu_histogram, strake_gpu_propose_histogram},
                          .cpu = {&cpu_any_item, strake_cpu_propose},
                          .choose_type = choose_unsigned,
                          .run = run_histogram,
                          .needs_random_bits = true},
};

const strake_sweep *strake_sweep_of(strake_algorithm algorithm, uint32_t target) {
  const strake_workload_entry *entry = &strake_workloads[algorithm];
  return target == STRAKE_TARGET_CPU ? &entry->cpu : &entry->gpu;
}

strake_workload strake_workload_shrunk(strake_workload workload, size_t bytes) {
  const strake_workload_entry *entry = &strake_workloads[workload.algorithm];
  const size_t unit = entry->row_unit ? entry->row_unit(&workload) : workload.item;
  workload.footprint = strake_min(workload.footprint, bytes) / unit * unit;
  if (!entry->row_unit) workload.size = workload.footprint;
  return workload;
}

strake_status strake_workload_complete(size_t array_bytes, strake_workload *workload) {
  const strake_workload_entry *entry = &strake_workloads[workload->algorithm];
  workload->footprint = entry->row_unit ? array_bytes / 4 : workload->size;
  *workload = strake_workload_shrunk(*workload, array_bytes);
  return workload->type || !entry->choose_type ? STRAKE_OK : entry->choose_type(workload);
}

strake_status strake_workload_run(strake_policy *policy, const strake_workload *workload,
                                  const char *input, char *output) {
  return strake_workloads[workload->algorithm].run(
      policy, workload, strake_array(workload->type, input), strake_array(workload->type, output));
}
