/* A pass whose totals are a scan by key's, with a count of heads. Each head stores its own run's
 * keys and start, and the total of the run before. The last tile also stores the last total. */
#include <string.h>

#include "backend/cpu/scan/run_totals.h"
#include "backend/cpu/tiles/schedule.h"
#include "backend/cpu/vector/convert.h"
#include "backend/host/heads.h"
#include "policy/error.h"
#include "policy/operators.h"
#include "policy/runs.h"

enum { BATCH = 256, WORD_ITEMS = 64 };

typedef struct reduction {
  const strake_reduce_by_key_job *job;
  strake_scan_setup scan;
  strake_head_finder finder;
  /* Later tiles then overwrite a tile's inputs as soon as it has published its total. */
  bool is_in_place;
  size_t count_at; /* in a total */
  uint64_t *count;
  strake_tile_pass pass;
} reduction;

typedef struct run_tile {
  const reduction *call;
  strake_tile_runs runs;
  uint32_t *places;
  char *totals;                        /* a batch */
  strake_view stages[STRAKE_MAX_KEYS]; /* in place, the heads' keys */
} run_tile;

static size_t list_bytes(const reduction *call) {
  return strake_aligned((call->pass.tile_items + 1) * sizeof(uint32_t));
}

static size_t stage_bytes(const reduction *call, size_t k) {
  const strake_reduce_by_key_job *job = call->job;
  if (!call->is_in_place || !job->out_keys[k].kind || !job->keys[k].data) return 0;
  return strake_aligned(call->pass.tile_items * strake_type_size(job->keys[k].type));
}

static size_t tile_bytes(const reduction *call) {
  size_t bytes = strake_aligned(sizeof(run_tile)) + list_bytes(call) + BATCH * call->scan.size +
                 strake_headed_tree_bytes(&call->scan, &call->pass);
  for (size_t k = 0; k < call->job->key_count; k++) bytes += stage_bytes(call, k);
  return bytes;
}

static void start(void *workspace, const strake_tile_pass *pass) {
  const reduction *call = pass->setup;
  run_tile *tile = workspace;
  tile->call = call;
  tile->runs.places = tile->places = (uint32_t *)((char *)workspace + strake_aligned(sizeof *tile));
  tile->totals = (char *)tile->places + list_bytes(call);
  char *rest = tile->totals + BATCH * call->scan.size;
  for (size_t k = 0; k < call->job->key_count; rest += stage_bytes(call, k++))
    tile->stages[k] = strake_array(call->job->keys[k].type, stage_bytes(call, k) ? rest : NULL);
  strake_headed_tree_start(&tile->runs.tree, &call->scan, pass, rest);
}

/* Bit i is heads[i]. The product gathers the low bits of eight bytes in its top one. */
static uint64_t word_of(const uint8_t *heads) {
  uint64_t eights[WORD_ITEMS / 8], any = 0, word = 0;
  memcpy(eights, heads, sizeof eights);
#pragma GCC unroll 8
  for (size_t i = 0; i < WORD_ITEMS / 8; i++) any |= eights[i];
  if (!any) return 0;
#pragma GCC unroll 8
  for (size_t i = 0; i < WORD_ITEMS / 8; i++) word |= eights[i] * 0x0102040810204080 >> 56 << 8 * i;
  return word;
}

static size_t list_heads(const uint8_t *heads, uint32_t count, uint32_t *places) {
  size_t length = 0;
  uint32_t at = 0;
  for (; at + WORD_ITEMS <= count; at += WORD_ITEMS)
    for (uint64_t word = word_of(heads + at); word; word &= word - 1)
      places[length++] = at + (uint32_t)__builtin_ctzll(word);
  for (; at < count; at++)
    if (heads[at]) places[length++] = at;
  places[length] = count;
  return length;
}

static const void *load(void *workspace, size_t first, size_t count, bool wants_total) {
  (void)wants_total; /* the next tile needs it even on the same thread */
  run_tile *tile = workspace;
  const reduction *call = tile->call;
  strake_tile_runs *runs = &tile->runs;
  runs->first = first;
  runs->count = count;
  strake_find_heads(&call->finder, first, count, runs->tree.heads);
  runs->heads = list_heads(runs->tree.heads, (uint32_t)count, tile->places);
  for (size_t k = 0; k < call->job->key_count; k++)
    if (tile->stages[k].data)
      strake_cpu_pick(tile->stages[k], 0, call->job->keys[k], first, tile->places, runs->heads);
  strake_runs_load(runs, call->is_in_place);
  memcpy(runs->tree.total + call->count_at, &(uint64_t){runs->heads}, sizeof(uint64_t));
  return runs->tree.total;
}

static void store_heads(const run_tile *tile, size_t run, size_t count) {
  const strake_reduce_by_key_job *job = tile->call->job;
  const size_t first = tile->runs.first;
  if (job->starts.kind)
    strake_cpu_pick(job->starts, run, strake_index(), first, tile->places, count);
  /* The keys are then in their places already, and the next tile may be reading the last. */
  const bool are_all_heads = run + count == first + tile->runs.count;
  for (size_t k = 0; k < job->key_count; k++) {
    const strake_view out = job->out_keys[k], stage = tile->stages[k];
    if (!out.kind || (are_all_heads && out.data == job->keys[k].data)) continue;
    if (stage.data)
      strake_cpu_move(strake_view_item(out, run), out.stride, stage.data, stage.stride, count,
                      (size_t)stage.stride);
    else
      strake_cpu_pick(out, run, job->keys[k], first, tile->places, count);
  }
}

static void finish(void *workspace, strake_prefix_stack *stack, size_t next) {
  (void)next;
  run_tile *tile = workspace;
  const reduction *call = tile->call;
  strake_tile_runs *runs = &tile->runs;
  uint64_t before = 0;
  if (runs->first) memcpy(&before, strake_prefix_stack_top(stack) + call->count_at, sizeof before);
  strake_headed_tree_set_ends(&runs->tree, stack, runs->first == 0, runs->count);
  const bool is_last = runs->first + runs->count == call->pass.end;
  if (is_last) *call->count = before + runs->heads;
  if (before > call->job->capacity) return;

  const size_t room = call->job->capacity - before;
  if (room) store_heads(tile, before, strake_min(runs->heads, room));
  strake_runs_get_ready(runs);
  const size_t end = strake_min(runs->heads + is_last, room + 1);
  for (size_t j = runs->first == 0; j < end; j += BATCH) {
    const size_t count = strake_min(end - j, BATCH);
    strake_runs_totals(runs, j, count, tile->totals);
    strake_scan_write_totals(&call->scan, before + j - 1, count, tile->totals, 1);
  }
}

static void reduce_runs(void *context, char *memory) {
  reduction *call = context;
  const strake_view count = call->job->count;
  strake_scan_read_init(&call->scan);
  strake_prefix_stack stack = {
      .op = call->scan.op, .head_at = call->scan.size, .count_at = call->count_at};
  strake_tile_pass_run(&call->pass, &stack, NULL, memory);
  if (count.kind) strake_scalar_convert(count.type, count.data, STRAKE_U64, call->count);
}

static bool is_an_input(const strake_reduce_by_key_job *job, strake_view out) {
  bool is_input = false;
  for (size_t k = 0; k < job->key_count; k++) is_input |= job->keys[k].data == out.data;
  for (size_t k = 0; k < job->scan.inputs; k++) is_input |= job->scan.in[k].data == out.data;
  return out.data && is_input;
}

static bool is_in_place(const strake_reduce_by_key_job *job) {
  for (size_t k = 0; k < job->key_count; k++)
    if (is_an_input(job, job->out_keys[k])) return true;
  return is_an_input(job, job->scan.total) || is_an_input(job, job->starts);
}

strake_status strake_cpu_reduce_by_key(strake_policy *policy, const strake_reduce_by_key_job *job) {
  static const strake_tile_steps steps = {start, load, finish};
  const strake_cpu_policy *cpu = (const strake_cpu_policy *)policy;
  const strake_scan_job *scan = &job->scan;
  uint64_t count = 0;
  reduction call = {.job = job, .is_in_place = is_in_place(job), .count = &count};
  STRAKE_TRY(strake_heads_of_runs(policy, job->keys, job->key_count, scan,
                                  cpu->loops->mark_integer_heads, &call.finder));
  STRAKE_TRY(strake_scan_prepare(&call.scan, cpu, scan, STRAKE_SCAN_SEGMENTS));
  call.count_at = call.scan.size + 1;
  call.pass =
      (strake_tile_pass){.steps = &steps,
                         .setup = &call,
                         .end = strake_host_limited(policy, scan->n, scan->limit),
                         .total_size = strake_round_up(call.count_at + sizeof count,
                                                       strake_type_align(scan->accumulator))};

  const strake_tuning_key key = {.algorithm = STRAKE_REDUCE_BY_KEY,
                                 .item = strake_run_item_bytes(job),
                                 .type = strake_type_name(scan->accumulator),
                                 .op = strake_operator_name(scan)};
  const size_t footprint = strake_cpu_footprint(job->keys, job->key_count) +
                           strake_cpu_footprint(scan->in, scan->inputs);
  strake_cpu_plan plan = strake_cpu_plan_call(cpu, key, call.pass.end, footprint);
  strake_tile_pass_fit(&call.pass, &plan, strake_max(key.item, sizeof(uint32_t)));
  call.pass.tile_bytes = tile_bytes(&call);
  strake_scan_log_plan(&call.scan, &plan);
  return strake_cpu_run(cpu, plan.threads, strake_tile_pass_bytes(&call.pass), reduce_runs, &call);
}
