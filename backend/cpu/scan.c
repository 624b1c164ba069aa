#include "backend/cpu/float_mode.h"
#include "backend/cpu/plan.h"
#include "backend/cpu/scan_threads.h"
#include "backend/cpu/scratch.h"
#include "backend/host/scalar.h"
#include "backend/host/toolchain.h"
#include "embedded.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/types.h"

enum { SHORTEST_TILE = 16 };

static const char *const files[] = {strake_text_host_items, strake_text_cpu_interface,
                                    strake_text_cpu_memory, strake_text_cpu_views,
                                    strake_text_cpu_pairs,  strake_text_cpu_octets,
                                    strake_text_cpu_scan,   NULL};
static const strake_kernel_text text = {
    .name = "cpu scan", .files = files, .constants = {"STRAKE_READS", "STRAKE_WRITES"}};

static bool holds_accumulators(const strake_scan_job *job, strake_view view) {
  return view.kind == STRAKE_VIEW_ARRAY && view.type == job->accumulator;
}

static strake_status find_operator(strake_scan_setup *setup) {
  const strake_scan_job *job = setup->job;
  if (job->source) {
    strake_kernel_request request = {
        .key = {.toolchain = &strake_host_toolchain,
                .text = &text,
                .constants = {setup->stages_input, setup->stages_output}}};
    strake_bind_scan(job, &request.binding);
    const void *kernel;
    STRAKE_TRY(strake_jit_kernel(&request, &kernel));
    setup->kernel = kernel;
    setup->op = setup->kernel->op;
  }
  if (!setup->op) setup->op = setup->loops->operators[job->accumulator][job->op];
  return STRAKE_OK;
}

static strake_call describe_call(const strake_scan_job *job) {
  static const char *const builtin[] = {NULL, "+", "*", "min", "max", "&", "|", "^"};
  return (strake_call){.algorithm = STRAKE_SCAN,
                       .item = strake_type_size(job->accumulator),
                       .type = strake_type_name(job->accumulator),
                       .op = job->user_op ? job->user_op : builtin[job->op]};
}

/* An integer scan aligns its own stores, but the others' are tied to the blocks of the order. */
static bool can_stream(const strake_scan_setup *setup) {
  const strake_scan_job *job = setup->job;
  if (job->out.kind != STRAKE_VIEW_ARRAY || job->out.data == job->in[0].data) return false;
  if (setup->stages_output) return !setup->kernel;
  return setup->op->wide.radix == 0 || (uintptr_t)job->out.data % STRAKE_STREAM_ALIGN == 0;
}

static void fit_plan(strake_cpu_plan *plan, strake_scan_setup *setup) {
  const strake_scan_job *job = setup->job;
  setup->tile_items =
      strake_max(strake_floor_power_of_two(plan->tile / setup->size), SHORTEST_TILE);
  /* Smaller tiles cost more in all, so they are only for threads that would have none. */
  while (setup->tile_items > SHORTEST_TILE && job->n / setup->tile_items <= plan->threads / 2 &&
         plan->threads > 1)
    setup->tile_items /= 2;
  setup->stream = plan->stream = plan->stream && can_stream(setup);
  setup->prefetch = plan->prefetch = plan->prefetch && job->in[0].kind == STRAKE_VIEW_ARRAY;
  plan->threads = strake_min(plan->threads, strake_max(job->n / setup->tile_items, 1));
}

/* A built-in operator starts from a value that changes no bit of any item, which spares the first
 * tile its special case. For a real sum that is -0, although the identity to store is +0. */
static void start_stack(strake_scan_setup *setup, strake_prefix_stack *stack) {
  static const double zero = 0, minus_zero = -0.0;
  const strake_scan_job *job = setup->job;
  void *start = strake_prefix_stack_top(stack);
  stack->has_initial_value = job->init.kind || !job->user_op;
  if (setup->kernel)
    setup->kernel->read_init(start, job->init.data);
  else if (job->init.kind)
    strake_scalar_convert(job->accumulator, start, job->init.type, job->init.data);
  else
    strake_scalar_identity(job->op, job->accumulator, start);
  if (job->init.kind || job->op != STRAKE_OP_ADD || job->n == 0) return;
  strake_scalar_convert(job->accumulator, start, STRAKE_F64, &minus_zero);
  if (job->exclusive) setup->first_output = &zero;
}

static void store_total(const strake_scan_setup *setup, const void *total) {
  const strake_scan_job *job = setup->job;
  if (setup->kernel)
    setup->kernel->write_total(total, job->total.data);
  else
    strake_scalar_convert(job->total.type, job->total.data, job->accumulator, total);
}

static void scan_alone(strake_scan_tile *tile) {
  const strake_scan_setup *setup = tile->setup;
  for (size_t first = 0; first < setup->job->n; first += setup->tile_items) {
    strake_scan_tile_load(tile, first);
    strake_scan_tile_finish(tile, first + setup->tile_items);
  }
  if (setup->stream) strake_end_streaming();
}

static void scan_in(char *memory, strake_scan_setup *setup, size_t threads) {
  strake_scan_tile tile;
  strake_scan_tile_start(&tile, setup, memory);
  start_stack(setup, &tile.stack);
  if (threads > 1)
    strake_scan_on_threads(setup, threads, &tile.stack, memory + strake_scan_tile_bytes(setup));
  else
    scan_alone(&tile);
  if (setup->job->total.kind) store_total(setup, strake_prefix_stack_top(&tile.stack));
}

strake_status strake_cpu_scan(strake_policy *policy, const strake_scan_job *job) {
  const strake_cpu_policy *cpu = (const strake_cpu_policy *)policy;
  strake_scan_setup setup = {
      .job = job,
      .loops = strake_type_is_integer(job->accumulator) ? cpu->integer_scan_loops : cpu->loops,
      .size = strake_type_size(job->accumulator),
      .stages_input = job->map || !holds_accumulators(job, job->in[0]),
      .stages_output = job->finish || (job->out.kind && !holds_accumulators(job, job->out))};
  STRAKE_TRY(find_operator(&setup));
  const size_t footprint =
      strake_cpu_footprint(job->in, job->inputs) + strake_cpu_footprint(&job->out, 1);
  strake_cpu_plan plan = strake_cpu_plan_call(cpu, describe_call(job), job->n, footprint);
  fit_plan(&plan, &setup);
  strake_cpu_log_plan(&plan, job->user_op ? "compiled" : setup.loops->name);

  const size_t shared_bytes =
      plan.threads > 1 ? strake_scan_threads_bytes(&setup, plan.threads) : 0;
  char *memory = strake_cpu_borrow(cpu->scratch, strake_scan_tile_bytes(&setup) + shared_bytes);
  if (!memory) return STRAKE_OUT_OF_MEMORY();
  const uint64_t callers_mode = strake_enter_default_float_mode();
  if (!strake_cpu_only_warms_up(cpu, plan.threads)) scan_in(memory, &setup, plan.threads);
  strake_leave_default_float_mode(callers_mode);
  strake_cpu_give_back(cpu->scratch, memory);
  return STRAKE_OK;
}
