#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/struct_size.h"
#include "policy/types.h"
#include "tuning/tuner/save.h"
#include "tuning/tuner/search.h"

enum {
  DEFAULT_BUDGET = 60,
  MAX_CELLS = STRAKE_ALGORITHM_COUNT * STRAKE_MAX_BANDS * STRAKE_MAX_BANDS
};

typedef struct cell_list {
  strake_cell cells[MAX_CELLS];
  size_t count;
} cell_list;

static strake_status check_args(const strake_tune_args *args) {
  if (!(args->budget_seconds >= 0)) return STRAKE_INVALID("budget_seconds is negative or NaN");
  strake_algorithm named = STRAKE_SCAN;
  char known[STRAKE_NAME_LIST_SIZE];
  if (args->algorithm && !strake_algorithm_named(args->algorithm, &named))
    return STRAKE_INVALID("algorithm: \"%.80s\" is not one of %s", args->algorithm,
                          strake_algorithm_list(known));
  if (!args->type)
    return args->source || args->op || args->sample
               ? STRAKE_INVALID("type must be set with source, op or sample")
               : STRAKE_OK;

  const size_t size = strake_type_size(args->type);
  if (!size) return STRAKE_INVALID("type: unknown type %u", args->type);
  if (size > STRAKE_MAX_ACCUMULATOR_SIZE)
    return STRAKE_UNSUPPORTED("type: %zu bytes is past a scan's limit of %d", size,
                              STRAKE_MAX_ACCUMULATOR_SIZE);
  if (named != STRAKE_SCAN)
    return STRAKE_INVALID("algorithm: only a scan can be tuned for one type");
  if (args->sample && (args->sample_count == 0 || args->sample_count > PTRDIFF_MAX / size))
    return STRAKE_INVALID("sample_count is 0, or overflows");
  if (strlen(strake_type_name(args->type)) >= STRAKE_ROW_TEXT_SIZE ||
      (args->op && strlen(args->op) >= STRAKE_ROW_TEXT_SIZE))
    return STRAKE_UNSUPPORTED("type or op: a row holds names of at most %d characters",
                              STRAKE_ROW_TEXT_SIZE - 1);
  return STRAKE_OK;
}

static strake_status add_cell(const strake_tuner *tuner, const strake_tune_args *args,
                              strake_algorithm algorithm, strake_band item, strake_band size,
                              cell_list *list) {
  strake_cell cell = {.workload = {.algorithm = algorithm,
                                   .item = item.measured,
                                   .size = size.measured,
                                   .type = args->type,
                                   .source = args->source,
                                   .op = args->op}};
  STRAKE_TRY(strake_workload_complete(tuner->arrays.bytes, &cell.workload));
  if (cell.workload.size <= size.range.least)
    return STRAKE_OK; /* the arrays are too small for it */

  strake_tuning_key call = {algorithm, item.measured, cell.workload.size, NULL, NULL};
  if (args->type) {
    /* Rows go by the accumulator, and a storage type's is float. */
    const strake_type accumulator = strake_type_widened(args->type);
    item.range.least = item.range.most = call.item = strake_type_size(accumulator);
    call.type = strake_type_name(accumulator);
    call.op = args->op ? args->op : "+";
  }
  cell.best = (strake_row){.target = tuner->hardware.target,
                           .algorithm = algorithm,
                           .item = item.range,
                           .size = size.range,
                           .file = "candidate"};
  memcpy(cell.best.settings, strake_tuning_find(tuner->hardware.tuning, &call)->settings,
         sizeof cell.best.settings);
  snprintf(cell.best.type, sizeof cell.best.type, "%s", call.type ? call.type : "");
  snprintf(cell.best.op, sizeof cell.best.op, "%s", call.op ? call.op : "");
  memcpy(cell.best.measured_on, tuner->hardware.name, sizeof cell.best.measured_on);
  list->cells[list->count++] = cell;
  return STRAKE_OK;
}

/* Scans come first, since they gain the most from a short budget. */
static strake_status list_cells(const strake_tuner *tuner, const strake_tune_args *args,
                                cell_list *list) {
  const strake_band own_items[] = {{.measured = strake_type_size(args->type)}, {.measured = 0}};
  const char *only = args->type ? "scan" : args->algorithm;
  for (size_t i = 0; i < STRAKE_ALGORITHM_COUNT; i++) {
    const strake_algorithm algorithm =
        (strake_algorithm)((STRAKE_SCAN + i) % STRAKE_ALGORITHM_COUNT);
    const strake_grid *grid = strake_sweep_of(algorithm, tuner->hardware.target)->grid;
    if (!grid || (only && strcasecmp(only, strake_algorithms[algorithm].name) != 0)) continue;
    for (const strake_band *item = args->type ? own_items : grid->items; item->measured; item++)
      for (const strake_band *size = grid->sizes; size->measured; size++)
        STRAKE_TRY(add_cell(tuner, args, algorithm, *item, *size, list));
  }
  return list->count
             ? STRAKE_OK
             : STRAKE_UNSUPPORTED("algorithm: %s has nothing to tune on this backend", only);
}

typedef enum input_kind { FLOATS, RANDOM_BITS, PREPARED } input_kind;

/* `kind` is what the input array holds. */
static strake_status fill_input(const strake_tuner *tuner, const strake_workload *workload,
                                input_kind *kind) {
  const strake_workload_entry *entry = &strake_workloads[workload->algorithm];
  const strake_arrays *arrays = &tuner->arrays;
  const input_kind before = *kind;
  *kind = entry->prepare ? PREPARED : entry->needs_random_bits ? RANDOM_BITS : FLOATS;
  if (entry->prepare)
    return entry->prepare(tuner->policy, workload, strake_array(workload->type, arrays->in),
                          arrays->bytes / workload->item);
  if (*kind == before) return STRAKE_OK;
  return *kind == RANDOM_BITS ? strake_arrays_randomise(tuner->policy, arrays)
                              : strake_arrays_repeat_floats(tuner->policy, arrays);
}

/* Every cell gets a step before any gets its next, so a short budget still spreads. */
static strake_status search_cells(const strake_tuner *tuner, const strake_tune_args *args,
                                  double budget, cell_list *list) {
  const size_t steps = STRAKE_SEARCH_STEPS * list->count;
  input_kind input = FLOATS;
  for (size_t done = 0; done < steps; done++) {
    const double spent = 1 - (tuner->deadline - strake_seconds()) / budget,
                 share = (double)done / (double)steps;
    if (spent >= 1 && done > 0) break;
    if (args->progress)
      args->progress(args->context, spent >= 1 ? 1 : spent > share ? spent : share);
    strake_cell *cell = &list->cells[done % list->count];
    strake_status status = fill_input(tuner, &cell->workload, &input);
    if (status == STRAKE_OK)
      status = strake_search_step(tuner, (unsigned)(done / list->count), cell);
    /* With no C compiler, the cells that need none are still worth having. */
    if (status != STRAKE_ERROR_UNAVAILABLE || args->type) STRAKE_TRY(status);
  }
  if (args->progress) args->progress(args->context, 1);
  return STRAKE_OK;
}

static void report_cell(const strake_tune_args *args, const strake_cell *cell) {
  char line[1024] = "";
  FILE *text = fmemopen(line, sizeof line - 1, "w");
  if (!text) return;
  strake_row_write(&cell->best, text);
  fclose(text);
  args->report(args->context, &(strake_tuned_row){line, cell->seconds_before, cell->seconds,
                                                  cell->candidates, cell->rejected});
}

static strake_status save_cells(const char *path, const strake_tune_args *args,
                                const cell_list *list) {
  strake_row_list rows = {NULL, 0};
  strake_status status = STRAKE_OK;
  for (size_t i = 0; i < list->count && status == STRAKE_OK; i++)
    if (list->cells[i].candidates > 0) status = strake_rows_append(&rows, &list->cells[i].best);
  if (status == STRAKE_OK) status = strake_save_rows(path, &rows);
  free(rows.rows);
  for (size_t i = 0; i < list->count && status == STRAKE_OK && args->report; i++)
    if (list->cells[i].candidates > 0) report_cell(args, &list->cells[i]);
  return status;
}

static strake_status tune(strake_tuner *tuner, const strake_tune_args *args, const char *path,
                          cell_list *list) {
  const double budget = args->budget_seconds > 0 ? args->budget_seconds : DEFAULT_BUDGET;
  tuner->deadline = strake_seconds() + budget;
  STRAKE_TRY(strake_arrays_open(
      tuner->policy, args->max_bytes ? args->max_bytes : tuner->space->array_bytes, args->sample,
      args->sample_count * strake_type_size(args->type), &tuner->arrays));
  strake_status status = list_cells(tuner, args, list);
  if (status == STRAKE_OK) status = search_cells(tuner, args, budget, list);
  if (status == STRAKE_OK) status = save_cells(path, args, list);
  strake_arrays_close(tuner->policy, &tuner->arrays);
  return status;
}

static strake_status choose_file(const char *file, char path[PATH_MAX]) {
  if (file) {
    const bool fits = *file && (size_t)snprintf(path, PATH_MAX, "%s", file) < PATH_MAX;
    return fits ? STRAKE_OK : STRAKE_INVALID("file: the path is empty or too long");
  }
  if (strake_tuning_user_file(path) && strcmp(path, "none") != 0) return STRAKE_OK;
  return STRAKE_INVALID("file must be set, since the environment names no tuning file");
}

strake_status strake_tune_sized(strake_policy *policy, const strake_tune_args *args, size_t size) {
  if (!policy) return STRAKE_INVALID("policy is NULL");
  strake_tune_args given;
  STRAKE_TRY(STRAKE_READ_ARGS(args, size, &given, sizeof given));
  STRAKE_TRY(check_args(&given));
  strake_tuner tuner = {.policy = policy, .tunable = strake_tunable_of(policy)};
  if (!tuner.tunable)
    return STRAKE_UNSUPPORTED("policy: the %s backend has nothing to tune", policy->backend->name);
  STRAKE_TRY(tuner.tunable->describe(policy, &tuner.hardware));
  for (char *quote; (quote = strpbrk(tuner.hardware.name, "\"\r\n"));) *quote = ' ';
  tuner.space = tuner.hardware.target == STRAKE_TARGET_CPU ? &strake_cpu_space : &strake_gpu_space;

  char path[PATH_MAX];
  STRAKE_TRY(choose_file(given.file, path));
  STRAKE_TRY(strake_save_rows(path, &(strake_row_list){NULL, 0}));
  /* The rows to beat are those that would be replaced. */
  strake_tuning *saved = NULL;
  if (access(path, F_OK) == 0) STRAKE_TRY(strake_tuning_load(tuner.hardware.target, path, &saved));
  if (saved) tuner.hardware.tuning = saved;
  cell_list *list = calloc(1, sizeof *list);
  const strake_status status = list ? tune(&tuner, &given, path, list) : STRAKE_OUT_OF_MEMORY();
  free(list);
  strake_tuning_release(saved);
  return status;
}
