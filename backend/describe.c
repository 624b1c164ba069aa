#include <string.h>
#include <unistd.h>

#include "backend/cpu/policy.h"
#include "backend/cpu/vector/loops.h"
#include "backend/cuda/describe.h"
#include "backend/host/toolchain.h"
#include "backend/jit/disk_cache.h"
#include "backend/jit/loaded_bundles.h"
#include "policy/arithmetic.h"
#include "policy/environment.h"
#include "policy/error.h"
#include "policy/plugin.h"
#include "policy/registry.h"
#include "policy/report.h"
#include "policy/spec.h"
#include "tuning/format.h"

const char *strake_version(void) { return STRAKE_VERSION_TEXT; }

static void describe_backend(FILE *report, const char *name) {
  strake_policy *policy;
  if (strake_policy_open(name, &policy) == STRAKE_OK)
    strake_report_line(report, name, "available");
  else
    strake_report_failure(report, name);
  strake_policy_close(policy);
}

static void describe_backends(FILE *report) {
  fputs("\nBackends\n", report);
  for (size_t i = 0; strake_backend_at(i); i++)
    if (strcmp(strake_backend_at(i)->name, "cub") != 0)
      describe_backend(report, strake_backend_at(i)->name);
  /* The plugin that ships with the library is listed whether or not it is loaded. */
  void *module;
  if (strake_plugin_open("cub", &module) == STRAKE_OK && !module)
    strake_report_line(report, "cub",
                       "unavailable: no libstrake_cub.so is beside the "
                       "library or in STRAKE_PLUGIN_PATH; build with nvcc and -DSTRAKE_CUB=ON");
  else
    describe_backend(report, "cub");
}

static void describe_devices(FILE *report) {
  fputs("\nDevices\n", report);
  const strake_cpu_loops *loops;
  if (strake_cpu_choose_loops(NULL, &loops) == STRAKE_OK)
    strake_report_line(report, "cpu", "%zu usable cores, %s vectors", (size_t)strake_cpu_cores(),
                       loops->name);
#if STRAKE_HAVE_CUDA
  strake_cuda_describe_devices(report);
#endif
}

static void describe_compilers(FILE *report) {
  fputs("\nCompilers\n", report);
  char path[PATH_MAX];
  if (strake_find_compiler(path) == STRAKE_OK)
    strake_report_line(report, "C", "%s", path);
  else
    strake_report_failure(report, "C");
#if STRAKE_HAVE_CUDA
  strake_cuda_describe_compiler(report);
#endif
}

static void describe_cache(FILE *report) {
  fputs("\nCache\n", report);
  char path[PATH_MAX] = "";
  if (strake_cache_folder(path) && access(path, W_OK) == 0)
    strake_report_line(report, "folder", "%s", path);
  else
    strake_report_line(report, "folder",
                       "unavailable: %s%s, so each process compiles anew; set STRAKE_CACHE_DIR to "
                       "a folder that you, and only you, can write",
                       path, *path ? " is not private and writable" : "HOME is not set");
  if (strake_load_named_bundles() != STRAKE_OK) {
    strake_report_failure(report, "bundles");
    return;
  }
  strake_describe_bundles(path, sizeof path);
  strake_report_line(report, "bundles", "%s", path);
}

/* The user's rows come before the shipped ones, so each file's rows are together. */
static void describe_rows(FILE *report, const strake_row *rows, size_t count, int width,
                          unsigned flags) {
  for (size_t first = 0, end = 0; first < count; first = end) {
    size_t measured = 0;
    for (; end < count && strcmp(rows[end].file, rows[first].file) == 0; end++)
      measured += *rows[end].measured_on != '\0';
    fprintf(report, "  %-*s %zu from %s, %zu measured\n", width,
            strake_algorithms[rows->algorithm].name, end - first, rows[first].file, measured);
    for (size_t i = first; i < end && flags & STRAKE_DESCRIBE_ROWS; i++) {
      fputs("    ", report);
      strake_row_write(&rows[i], report);
      fputc('\n', report);
    }
  }
}

static void describe_algorithm(FILE *report, const strake_hardware *hardware,
                               strake_algorithm algorithm, int width, unsigned flags) {
  size_t count, own = 0;
  const strake_row *rows = strake_tuning_rows(hardware->tuning, algorithm, &count);
  while (own < count && rows[own].algorithm == algorithm) own++;
  describe_rows(report, rows, own, width, flags);
  strake_algorithm lender;
  if (strake_algorithm_lender(algorithm, hardware->target, &lender))
    fprintf(report, "  %-*s borrows the rows of %s\n", width, strake_algorithms[algorithm].name,
            strake_algorithms[lender].name);
}

static void describe_tuning(FILE *report, strake_policy *policy, unsigned flags) {
  const strake_tunable *tunable = strake_tunable_of(policy);
  strake_hardware hardware;
  if (!tunable || tunable->describe(policy, &hardware) != STRAKE_OK) return;
  strake_report_line(report, "hardware", "%s", hardware.name);
  fputs("\nTuning rows, in the order they are tried (strake-tune measures new ones)\n", report);
  size_t width = 0;
  for (size_t i = 0; i < STRAKE_ALGORITHM_COUNT; i++)
    width = strake_max(width, strlen(strake_algorithms[i].name));
  for (size_t i = 0; i < STRAKE_ALGORITHM_COUNT; i++)
    describe_algorithm(report, &hardware, (strake_algorithm)i, (int)width, flags);
  for (const char *line = strake_tuning_skipped(hardware.tuning), *end; (end = strchr(line, '\n'));
       line = end + 1)
    fprintf(report, "  %-*s %.*s\n", (int)width, "skipped", (int)(end - line), line);
}

/* `auto` opens the same spec as cuda, so that gives its reason again. */
static void describe_choice(FILE *report, const char *spec, const strake_policy *chosen) {
  strake_spec parsed;
  if (strake_spec_parse(spec ? spec : "auto", &parsed) != STRAKE_OK ||
      strcmp(parsed.name, "auto") != 0 || chosen->backend != &strake_cpu_backend)
    return;
  const strake_backend *cuda;
  strake_policy *policy = NULL;
  if (strake_backend_find("cuda", &cuda) == STRAKE_OK &&
      cuda->open(parsed.options, parsed.count, &policy) != STRAKE_OK)
    strake_report_line(report, "because", "%s", strake_last_error());
  strake_policy_close(policy);
}

static strake_status describe_policy(FILE *report, const char *spec, unsigned flags) {
  fputs("\nPolicy\n", report);
  const char *preferred = strake_environment("STRAKE_POLICY");
  if (spec)
    strake_report_line(report, "spec", "%s", spec);
  else if (preferred)
    strake_report_line(report, "spec", "%s, from STRAKE_POLICY", preferred);
  else
    strake_report_line(report, "spec", "auto, as STRAKE_POLICY is not set");
  strake_policy *policy;
  const strake_status status = strake_policy_open(spec, &policy);
  if (status != STRAKE_OK) {
    strake_report_failure(report, "backend");
    return status;
  }
  strake_report_line(report, "backend", "%s", strake_policy_backend(policy));
  describe_choice(report, spec ? spec : preferred, policy);
  describe_tuning(report, policy, flags);
  strake_policy_close(policy);
  return STRAKE_OK;
}

strake_status strake_describe(const char *spec, unsigned flags, char **report) {
  if (!report) return STRAKE_INVALID("report is NULL");
  *report = NULL;
  if (flags & ~(unsigned)STRAKE_DESCRIBE_ROWS) return STRAKE_INVALID("flags: unknown %#x", flags);
  strake_blob text = {NULL, 0};
  FILE *stream = strake_open_blob(&text);
  if (!stream) return STRAKE_OUT_OF_MEMORY();
  fprintf(stream, "Strake %s\n", strake_version());
  describe_backends(stream);
  describe_devices(stream);
  describe_compilers(stream);
  describe_cache(stream);
  const strake_status status = describe_policy(stream, spec, flags);
  if (!strake_close_blob(stream, &text)) return STRAKE_OUT_OF_MEMORY();
  *report = text.data;
  return status;
}
