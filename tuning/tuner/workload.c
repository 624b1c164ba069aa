#include "tuning/tuner/workload.h"

#include <stdlib.h>
#include <string.h>

#include "policy/arithmetic.h"
#include "policy/error.h"

enum { SMALLEST_ARRAY = 64 << 10, SEED_ITEMS = 16381, MAX_PATTERN = 1024 };

static strake_status allocate_arrays(strake_policy *policy, strake_arrays *arrays) {
  STRAKE_TRY(strake_alloc(policy, arrays->bytes, (void **)&arrays->in));
  STRAKE_TRY(strake_alloc(policy, arrays->bytes, (void **)&arrays->out));
  return strake_alloc(policy, arrays->bytes + STRAKE_NOTES_BYTES, (void **)&arrays->expected);
}

void strake_arrays_close(strake_policy *policy, strake_arrays *arrays) {
  strake_free(policy, arrays->in);
  strake_free(policy, arrays->out);
  strake_free(policy, arrays->expected);
  arrays->in = arrays->out = arrays->expected = NULL;
}

static strake_status repeat(strake_policy *policy, const void *sample, size_t bytes,
                            const strake_arrays *arrays) {
  size_t done = strake_min(bytes, arrays->bytes);
  STRAKE_TRY(strake_copy(policy, arrays->in, sample, done));
  for (; done < arrays->bytes; done *= 2)
    STRAKE_TRY(
        strake_copy(policy, arrays->in + done, arrays->in, strake_min(done, arrays->bytes - done)));
  return STRAKE_OK;
}

/* As doubles and as integers, these bits are harmless too. */
static strake_status repeat_floats(strake_policy *policy, const strake_arrays *arrays) {
  float *floats = malloc(SEED_ITEMS * sizeof *floats);
  if (!floats) return STRAKE_OUT_OF_MEMORY();
  uint32_t random = 1;
  for (size_t i = 0; i < SEED_ITEMS; i++) {
    random = random * 1664525 + 1013904223;
    floats[i] = 0.99F + (float)(random >> 8) * 0x1p-24F * 0.02F;
  }
  const strake_status status = repeat(policy, floats, SEED_ITEMS * sizeof *floats, arrays);
  free(floats);
  return status;
}

strake_status strake_arrays_open(strake_policy *policy, size_t bytes, const void *sample,
                                 size_t sample_bytes, strake_arrays *arrays) {
  *arrays = (strake_arrays){.bytes = strake_max(bytes, SMALLEST_ARRAY)};
  strake_status status;
  while ((status = allocate_arrays(policy, arrays)) == STRAKE_ERROR_MEMORY &&
         arrays->bytes / 2 >= SMALLEST_ARRAY) {
    strake_arrays_close(policy, arrays);
    arrays->bytes /= 2;
  }
  if (status == STRAKE_OK)
    status = sample ? repeat(policy, sample, sample_bytes, arrays) : repeat_floats(policy, arrays);
  if (status != STRAKE_OK) strake_arrays_close(policy, arrays);
  return status;
}

static const char triples[] =
    "typedef struct { float x, y, z; } triple;"
    "triple f(triple a, triple b) { return (triple){a.x + b.x, a.y + b.y, a.z + b.z}; }";
static const char couples[] =
    "typedef struct { double x, y; } couple;"
    "couple f(couple a, couple b) { return (couple){a.x + b.x, a.y + b.y}; }";

static strake_status choose_type(strake_workload *workload) {
  static const strake_type builtin[] = {
      [1] = STRAKE_U8, [2] = STRAKE_U16, [4] = STRAKE_F32, [8] = STRAKE_F64};
  static const char *const sources[] = {[1] = "uint8_t f(uint8_t a) { return a + 1; }",
                                        [2] = "uint16_t f(uint16_t a) { return a + 1; }",
                                        [4] = "float f(float a) { return a + 1; }",
                                        [8] = "double f(double a) { return a + 1; }",
                                        [12] = triples,
                                        [16] = couples};
  const size_t item = workload->item;
  if (workload->algorithm == STRAKE_TRANSFORM || item > 8) {
    workload->source = sources[item];
    workload->op = "f";
  }
  if (item > 8)
    return strake_type_define(item == 12 ? "triple" : "couple", item, item == 12 ? 4 : 8,
                              &workload->type);
  const bool takes_bits =
      workload->algorithm == STRAKE_COPY_IF || workload->algorithm == STRAKE_SORT;
  workload->type = !takes_bits || item < 4 ? builtin[item] : item == 4 ? STRAKE_U32 : STRAKE_U64;
  return STRAKE_OK;
}

static size_t row_pitch(const strake_workload *workload) {
  return 2 * strake_floor_power_of_two(workload->size);
}

static bool has_rows(const strake_workload *workload) {
  return workload->algorithm == STRAKE_FILL_ROWS || workload->algorithm == STRAKE_SCAN_ROWS;
}

strake_workload strake_workload_shrunk(strake_workload workload, size_t bytes) {
  const size_t unit = workload.algorithm == STRAKE_FILL_ROWS ? row_pitch(&workload) : workload.item;
  workload.footprint = strake_min(workload.footprint, bytes) / unit * unit;
  if (!has_rows(&workload)) workload.size = workload.footprint;
  return workload;
}

strake_status strake_workload_complete(size_t array_bytes, strake_workload *workload) {
  workload->footprint = has_rows(workload) ? array_bytes / 4 : workload->size;
  *workload = strake_workload_shrunk(*workload, array_bytes);
  return workload->type || workload->algorithm <= STRAKE_FILL_ROWS ? STRAKE_OK
                                                                   : choose_type(workload);
}

static strake_status run_fill(strake_policy *policy, const strake_workload *workload, char *out) {
  /* Its last byte differs from the rest, so its period is its size. */
  unsigned char value[MAX_PATTERN];
  memset(value, 1, workload->item);
  value[workload->item - 1] = 2;
  const size_t items = workload->size / workload->item;
  if (workload->algorithm == STRAKE_FILL)
    return strake_fill_n(policy, out, items, value, workload->item);
  const size_t extents[] = {workload->footprint / row_pitch(workload), items};
  const int64_t strides[] = {(int64_t)row_pitch(workload), (int64_t)workload->item};
  return strake_fill_nd(policy, out, 2, extents, strides, value, workload->item);
}

static strake_status run_scan(strake_policy *policy, const strake_workload *workload,
                              strake_view in, strake_view out) {
  strake_scan_args args = {.n = workload->footprint / workload->item,
                           .source = workload->source,
                           .op = workload->op,
                           .in = {in},
                           .out = out};
  if (workload->algorithm == STRAKE_SCAN_ROWS) args.row_length = workload->size / workload->item;
  if (workload->algorithm == STRAKE_SCAN_SEGMENTS) {
    args.n /= 2;
    args.keys = strake_array(in.type, (const char *)in.data + args.n * workload->item);
  }
  return strake_scan(policy, &args);
}

strake_status strake_workload_run(strake_policy *policy, const strake_workload *workload,
                                  const char *input, char *output) {
  const size_t n = workload->footprint / workload->item;
  const strake_view in = strake_array(workload->type, input),
                    out = strake_array(workload->type, output);
  switch (workload->algorithm) {
    case STRAKE_FILL:
    case STRAKE_FILL_ROWS: return run_fill(policy, workload, output);
    case STRAKE_TRANSFORM:
      return strake_transform(
          policy,
          &(strake_transform_args){
              .n = n, .source = workload->source, .fn = workload->op, .in = {in}, .out = {out}});
    case STRAKE_REDUCE:
      return strake_reduce(policy, &(strake_reduce_args){.n = n, .in = {in}, .out = out});
    case STRAKE_COPY_IF:
      return strake_copy_if(
          policy, &(strake_copy_if_args){.n = n,
                                         .source = "bool keep(uint64_t x) { return x & 4; }",
                                         .when = "keep",
                                         .in = {in},
                                         .out = {out}});
    case STRAKE_SORT:
      return strake_sort(policy, &(strake_sort_args){.n = n, .keys = in, .sorted_keys = out});
    default: return run_scan(policy, workload, in, out);
  }
}
