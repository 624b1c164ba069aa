#include "backend/cpu/scan/setup.h"

#include "backend/cpu/vector/convert.h"
#include "backend/host/kernel.h"
#include "backend/host/scalar.h"
#include "embedded.h"
#include "policy/error.h"
#include "policy/operators.h"
#include "policy/types.h"

static const char *const files[] = {strake_text_host_items, strake_text_cpu_interface,
                                    strake_text_cpu_memory, strake_text_cpu_views,
                                    strake_text_cpu_pairs,  strake_text_cpu_lanes,
                                    strake_text_cpu_octets, strake_text_cpu_segments,
                                    strake_text_cpu_scan,   NULL};
static const strake_kernel_text text = {
    .name = "cpu scan",
    .files = files,
    .constants = {"STRAKE_READS", "STRAKE_WRITES", "STRAKE_HAS_ROWS", "STRAKE_HAS_HEADS"}};

static bool holds_accumulators(const strake_scan_job *job, strake_view view) {
  return view.kind == STRAKE_VIEW_ARRAY && view.type == job->accumulator;
}

static strake_status compile(const strake_policy *policy, strake_scan_setup *setup,
                             strake_algorithm algorithm) {
  strake_kernel_request request = {
      .key = {.text = &text,
              .constants = {setup->stages_input, setup->stages_output,
                            setup->job->user_op && algorithm == STRAKE_SCAN_ROWS,
                            setup->job->user_op && algorithm == STRAKE_SCAN_SEGMENTS}}};
  strake_bind_scan(setup->job, &request.binding);
  const void *kernel;
  STRAKE_TRY(strake_host_kernel(policy, &request, &kernel));
  setup->kernel = kernel;
  /* A watched policy's kernel has neither, and plans look at both. */
  static const strake_cpu_operator no_operator;
  static const strake_cpu_segment_loops no_loops = {.row_lanes = 1};
  setup->op = setup->kernel->op ? setup->kernel->op : &no_operator;
  setup->segment_loops = setup->kernel->segment_loops ? setup->kernel->segment_loops : &no_loops;
  return STRAKE_OK;
}

strake_status strake_scan_prepare(strake_scan_setup *setup, const strake_cpu_policy *cpu,
                                  const strake_scan_job *job, strake_algorithm algorithm) {
  setup->job = job;
  setup->loops = strake_type_is_integer(job->accumulator) ? cpu->integer_scan_loops : cpu->loops;
  setup->kernel = NULL;
  setup->items = job->n;
  setup->size = strake_type_size(job->accumulator);
  setup->stages_input = job->map || !holds_accumulators(job, job->in[0]);
  setup->stages_output = job->finish || (job->out.kind && !holds_accumulators(job, job->out));
  if (job->source) STRAKE_TRY(compile(&cpu->host.base, setup, algorithm));
  if (job->user_op) return STRAKE_OK;
  setup->op = setup->loops->operators[job->accumulator][job->op];
  setup->segment_loops = setup->size < 4
                             ? strake_cpu_narrow_segment_loops[job->accumulator][job->op]
                             : cpu->loops->segment_loops[job->accumulator][job->op];
  return STRAKE_OK;
}

void strake_scan_read_init(strake_scan_setup *setup) {
  static const double minus_zero = -0.0;
  const strake_scan_job *job = setup->job;
  if (setup->kernel)
    setup->kernel->read_init(setup->empty, job->init.data);
  else if (job->init.kind)
    strake_scalar_convert(job->accumulator, setup->empty, job->init.type, job->init.data);
  else
    strake_scalar_identity(job->op, job->accumulator, setup->empty);
  setup->start = job->init.kind || !job->user_op ? setup->empty : NULL;
  if (job->init.kind || job->op != STRAKE_OP_ADD) return;
  strake_scalar_convert(job->accumulator, &setup->neutral, STRAKE_F64, &minus_zero);
  setup->start = &setup->neutral;
}

strake_cpu_plan strake_scan_plan(const strake_scan_setup *setup, const strake_cpu_policy *cpu,
                                 strake_algorithm algorithm, size_t size, size_t extra) {
  const strake_scan_job *job = setup->job;
  const strake_tuning_key call = {.algorithm = algorithm,
                                  .item = setup->size,
                                  .size = size,
                                  .type = strake_type_name(job->accumulator),
                                  .op = strake_operator_name(job)};
  const size_t footprint =
      strake_cpu_footprint(job->in, job->inputs) + strake_cpu_footprint(&job->out, 1) + extra;
  strake_cpu_plan plan = strake_cpu_plan_call(cpu, call, setup->items, footprint);
  plan.stream = plan.stream && job->out.kind == STRAKE_VIEW_ARRAY &&
                job->out.data != job->in[0].data && !(setup->stages_output && setup->kernel);
  plan.prefetch = plan.prefetch && job->in[0].kind == STRAKE_VIEW_ARRAY;
  return plan;
}

void strake_scan_log_plan(const strake_scan_setup *setup, const strake_cpu_plan *plan) {
  strake_cpu_log_plan(plan, setup->job->user_op ? "compiled" : setup->loops->name);
}

const char *strake_scan_read(const strake_scan_setup *setup, size_t first, size_t count,
                             char *stage) {
  const strake_scan_job *job = setup->job;
  if (!setup->stages_input) return strake_view_item(job->in[0], first);
  if (setup->kernel)
    setup->kernel->read(job->in, first, count, stage);
  else
    strake_cpu_convert(setup->loops, strake_array(job->accumulator, stage), 0, job->in[0], first,
                       count, false);
  return stage;
}

void strake_scan_write(const strake_scan_setup *setup, size_t first, size_t count,
                       const void *prefixes, bool stream) {
  const strake_scan_job *job = setup->job;
  if (setup->kernel && setup->stages_output)
    setup->kernel->write(job->in, &job->out, first, count, prefixes);
  else if (job->out.kind)
    strake_cpu_convert(setup->loops, job->out, first, strake_array(job->accumulator, prefixes), 0,
                       count, stream);
}

void strake_scan_write_totals(const strake_scan_setup *setup, size_t first, size_t count,
                              const void *prefixes, size_t step) {
  const strake_scan_job *job = setup->job;
  if (!job->total.kind) return;
  char *totals = strake_view_item(job->total, first);
  const strake_view from = {(void *)prefixes, (int64_t)(step * setup->size), job->accumulator,
                            step == 1 ? STRAKE_VIEW_ARRAY : STRAKE_VIEW_STRIDED};
  if (setup->kernel)
    setup->kernel->write_totals(prefixes, step, count, totals, job->total.stride);
  else if (count == 1) /* a host result need not be aligned */
    strake_scalar_convert(job->total.type, totals, job->accumulator, prefixes);
  else
    strake_cpu_convert(setup->loops, job->total, first, from, 0, count, false);
}
