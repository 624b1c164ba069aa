#include "batch.h"

#include <stdio.h>
#include <stdlib.h>

typedef enum kind {
  FILL,
  FILL_TRIPLES,
  TRANSFORM,
  SCAN,
  SCAN_TO_HOST,
  SCAN_ROWS,
  SCAN_BY_KEY,
  REDUCE,
  COPY_IF,
  SORT,
  KINDS
} kind;

/* Its output is a total or count, then n items, and for a sort n more. */
typedef struct call {
  kind kind;
  size_t n;
  size_t from; /* in the inputs */
  size_t to;   /* in the outputs */
  uint32_t value;
  uint32_t host_total;
} call;

static const char source[] = STRAKE_SOURCE(
    uint32_t scale(uint32_t x, uint32_t a) { return a * x + 1; } bool is_below(
        uint32_t x, uint32_t limit) { return x < limit; });

uint32_t next_random(uint64_t *state) {
  *state = *state * 6364136223846793005u + 1442695040888963407u;
  return (uint32_t)(*state >> 32);
}

void require(strake_status status) {
  if (status == STRAKE_OK) return;
  fprintf(stderr, "%s: %s\n", strake_status_name(status), strake_last_error());
  _Exit(1);
}

static size_t row_length(const call *drawn) { return 1 + drawn->value % 3000; }

static strake_status queue(strake_policy *policy, const arrays *data, call *drawn) {
  const size_t n = drawn->n;
  uint32_t *items = data->out + drawn->to + 1;
  const strake_view in = strake_array(STRAKE_U32, data->in + drawn->from);
  const strake_view keys = strake_array(STRAKE_U32, data->keys + drawn->from);
  const strake_view value = strake_value(STRAKE_U32, &drawn->value);
  const strake_view out = strake_array(STRAKE_U32, items),
                    total = strake_array(STRAKE_U32, items - 1);
  const uint32_t triple[] = {drawn->value, drawn->value + 1, drawn->value + 2};
  strake_scan_args scan = {.n = n, .in = {in}, .out = out, .init = value};
  switch (drawn->kind) {
    case FILL: return strake_fill_n(policy, items, n, triple, 4);
    case FILL_TRIPLES: return strake_fill_n(policy, items, n / 3, triple, 12);
    case TRANSFORM:
      return strake_transform(
          policy, &(strake_transform_args){
                      .n = n, .source = source, .fn = "scale", .in = {in, value}, .out = {out}});
    case REDUCE:
      return strake_reduce(policy,
                           &(strake_reduce_args){.n = n, .in = {in}, .out = total, .init = value});
    case COPY_IF:
      return strake_copy_if(policy, &(strake_copy_if_args){.n = n,
                                                           .source = source,
                                                           .when = "is_below",
                                                           .in = {in, value},
                                                           .out = {out},
                                                           .count = total});
    case SORT:
      return strake_sort(policy,
                         &(strake_sort_args){.n = n,
                                             .keys = keys,
                                             .values = in,
                                             .sorted_keys = out,
                                             .sorted_values = strake_array(STRAKE_U32, items + n),
                                             .descending = true});
    case SCAN_TO_HOST: scan.total = strake_result(STRAKE_U32, &drawn->host_total); break;
    case SCAN_ROWS: scan.row_length = row_length(drawn); break;
    case SCAN_BY_KEY: scan.keys = keys; break;
    default: break;
  }
  return strake_scan(policy, &scan);
}

/* The keys ascend, so a stable descending sort reverses the order of their runs. */
static bool is_sorted(const uint32_t *keys, const uint32_t *values, size_t n, const uint32_t *out) {
  bool is_right = true;
  for (size_t end = n, first = n, to = 0; end > 0; end = first) {
    while (first > 0 && keys[first - 1] == keys[end - 1]) first--;
    for (size_t i = first; i < end; i++, to++)
      is_right &= out[to] == keys[i] && out[n + to] == values[i];
  }
  return is_right;
}

static bool has_right_result(const arrays *data, const call *drawn) {
  const uint32_t *in = data->host_in + drawn->from, *keys = data->host_keys + drawn->from;
  const uint32_t *out = data->host_out + drawn->to + 1, value = drawn->value;
  const kind kind = drawn->kind;
  if (kind == SORT) return is_sorted(keys, in, drawn->n, out);
  bool is_right = true;
  uint32_t sum = value, kept = 0;
  for (size_t i = 0; i < drawn->n; i++) {
    if ((kind == SCAN_ROWS && i % row_length(drawn) == 0) ||
        (kind == SCAN_BY_KEY && i && keys[i] != keys[i - 1]))
      sum = value;
    sum += in[i];
    switch (kind) {
      case FILL: is_right &= out[i] == value; break;
      case FILL_TRIPLES:
        is_right &= i >= drawn->n / 3 * 3 || out[i] == value + (uint32_t)(i % 3);
        break;
      case TRANSFORM: is_right &= out[i] == value * in[i] + 1; break;
      case COPY_IF: is_right &= in[i] >= value || out[kept++] == in[i]; break;
      case REDUCE: break;
      default: is_right &= out[i] == sum;
    }
  }
  if (kind == SCAN_TO_HOST) is_right &= drawn->host_total == sum;
  if (kind == REDUCE || kind == COPY_IF) is_right &= out[-1] == (kind == REDUCE ? sum : kept);
  return is_right;
}

void run_batch(strake_policy *policy, const arrays *data, uint64_t *random, bool is_checked) {
  call calls[BATCH_CALLS];
  size_t used = 0;
  for (call *drawn = calls; drawn < calls + BATCH_CALLS; drawn++) {
    *drawn = (call){.kind = (kind)(next_random(random) % KINDS), .to = used};
    const size_t most = next_random(random) % 4 ? 4000 : MAX_ITEMS;
    drawn->n = 1 + next_random(random) % most;
    drawn->from = next_random(random) % MAX_ITEMS;
    drawn->value = next_random(random);
    used += 1 + (drawn->kind == SORT ? 2 : 1) * drawn->n;
    require(queue(policy, data, drawn));
  }
  if (!is_checked) return;
  require(strake_copy(policy, data->host_out, data->out, used * sizeof *data->out));
  for (const call *drawn = calls; drawn < calls + BATCH_CALLS; drawn++) {
    if (has_right_result(data, drawn)) continue;
    fprintf(stderr, "wrong result: kind %d, n %zu, from %zu, to %zu, value %u\n", drawn->kind,
            drawn->n, drawn->from, drawn->to, drawn->value);
    _Exit(1);
  }
}
