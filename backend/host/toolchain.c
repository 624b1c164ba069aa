#include "backend/host/toolchain.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "backend/host/loader.h"
#include "backend/host/process.h"
#include "backend/host/targets.h"
#include "backend/host/workspace.h"
#include "embedded.h"
#include "policy/arithmetic.h"
#include "policy/environment.h"
#include "policy/error.h"

enum { MAX_OUTPUT_BYTES = 256 << 20 };

/* In a preprocessor's output, these two stand around the source. */
#define SOURCE_START "strake_source_starts"
#define SOURCE_END "strake_source_ends"

static const char *const options[] = {
    "-std=c11", "-O3", "-fPIC", "-fvisibility=hidden", "-pipe",
    /* The same bits as the GPU. The last two let loops vectorise. */
    "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math",
    /* As in C++, an `inline` function needs no second definition, and these are errors. */
    "-fgnu89-inline", "-Werror=implicit-function-declaration", "-Werror=implicit-int",
    "-Werror=incompatible-pointer-types", "-Werror=int-conversion"};

/* Under -fno-trapping-math, gcc makes (float)(int)x a truncation, which gives -0 for -0.5. Without
 * it, a loop with a condition runs up to 60 times slower. So gcc is asked what it did, and a kernel
 * with a truncation is compiled again. */
#define DUMP_OPTION "-fdump-tree-"
static const char *const dumped_passes[] = {"forwprop", "fre", "optimized"};
typedef enum mode { TO_PREPROCESS, TO_PARSE, WITH_DUMP, WITHOUT_DUMP, WITH_TRAPS } mode;

#define TO_LINK "-shared", "-s", "-Wl,-z,defs,-z,norelro", "-lm"
static const char *const mode_options[][6] = {[TO_PREPROCESS] = {"-E", "-dD"},
                                              [TO_PARSE] = {"-fsyntax-only", "-frounding-math"},
                                              [WITH_DUMP] = {TO_LINK},
                                              [WITHOUT_DUMP] = {TO_LINK},
                                              [WITH_TRAPS] = {TO_LINK, "-ftrapping-math"}};

static void describe(const strake_kernel_key *key, FILE *description) {
  for (size_t i = 0; i < STRAKE_COUNT_OF(options); i++) fprintf(description, "%s ", options[i]);
  strake_describe_host_target(key->target, description);
}

strake_status strake_find_compiler(char path[PATH_MAX]) {
  const char *chosen = strake_environment("STRAKE_CC");
  if (strake_find_program(chosen ? chosen : "cc", path)) return STRAKE_OK;
  return STRAKE_UNAVAILABLE(
      "source needs a C compiler, and \"%s\" was not found: install gcc or clang, or set STRAKE_CC "
      "to the path of one",
      chosen ? chosen : "cc");
}

static strake_status identify(char stamp[STRAKE_STAMP_SIZE]) {
  char path[PATH_MAX];
  STRAKE_TRY(strake_check_own_target());
  STRAKE_TRY(strake_find_compiler(path));
  strake_stamp_file(path, stamp);
  return STRAKE_OK;
}

/* One run of the compiler. */
typedef struct run {
  mode mode;
  uint32_t target;
  strake_blob text;
  const strake_source_files *files;
  strake_blob *output;
  strake_blob *log;
  bool keeps_zero_terms;
} run;

static bool write_named(const strake_workspace *space, const char *name, strake_blob text) {
  char path[PATH_MAX];
  return strake_write_file(strake_workspace_path(space, name, path), text.data, text.size);
}

static bool write_inputs(const strake_workspace *space, const run *self) {
  for (size_t i = 0; self->files && i < self->files->count; i++) {
    char name[STRAKE_HEADER_FILE_SIZE];
    snprintf(name, sizeof name, STRAKE_HEADER_FILE_FORMAT, i);
    if (!write_named(space, name, self->files->texts[i])) return false;
  }
  return write_named(space, "kernel.c", self->text);
}

static strake_status start_compiler(const strake_workspace *space, const run *self,
                                    const char *compiler, strake_ending *ending) {
  char text[PATH_MAX], output[PATH_MAX], log[PATH_MAX];
  char dumps[STRAKE_COUNT_OF(dumped_passes)][PATH_MAX + 32];
  const char *arguments[5 + STRAKE_COUNT_OF(options) + STRAKE_MAX_TARGET_OPTIONS +
                        STRAKE_COUNT_OF(dumps) + STRAKE_COUNT_OF(*mode_options)] = {
      compiler, strake_workspace_path(space, "kernel.c", text), "-o",
      strake_workspace_path(space, "output", output)};
  const char **next = mempcpy((void *)(arguments + 4), options, sizeof options);
  for (const char *const *each = strake_host_target_options(self->target); *each;)
    *next++ = *each++;
  for (const char *const *each = mode_options[self->mode]; *each;) *next++ = *each++;
  for (size_t i = 0; self->mode == WITH_DUMP && i < STRAKE_COUNT_OF(dumps); i++) {
    snprintf(dumps[i], sizeof dumps[i], DUMP_OPTION "%s=%s/%s", dumped_passes[i], space->folder,
             dumped_passes[i]);
    *next++ = dumps[i];
  }
  if (self->mode == TO_PARSE) {
    snprintf(dumps[0], sizeof dumps[0], DUMP_OPTION "original=%s", output);
    *next++ = dumps[0];
  }
  if (self->keeps_zero_terms) *next++ = "-frounding-math";
  const int error = strake_run_program(arguments, strake_workspace_path(space, "log", log), ending);
  if (error == ENOMEM) return STRAKE_OUT_OF_MEMORY();
  if (error)
    return STRAKE_UNAVAILABLE("cannot run the C compiler %s: %s", compiler, strerror(error));
  return STRAKE_OK;
}

static const char *digits_before(const char *text, const char *end) {
  while (end > text && end[-1] >= '0' && end[-1] <= '9') end--;
  return end;
}

/* The machine's faults are fatal or internal errors, or have no line. */
static bool blames_text(const char *log) {
  for (const char *at = log; (at = strcasestr(at, ": error: ")); at++) {
    const char *number = digits_before(log, at);
    if (number < at && number > log && number[-1] == ':') return true;
  }
  return strstr(log, "undefined reference") || strstr(log, "undefined symbol");
}

static bool output_is_whole(const run *self) {
  if (self->mode == TO_PARSE) return true;
  return self->files
             ? strstr(self->output->data, SOURCE_START) && strstr(self->output->data, SOURCE_END)
             : strake_is_whole_shared_object(*self->output);
}

static strake_status run_in(const strake_workspace *space, void *context) {
  const run *self = context;
  char compiler[PATH_MAX], path[PATH_MAX];
  STRAKE_TRY(strake_find_compiler(compiler));
  if (!write_inputs(space, self)) return strake_workspace_failure(space, "write a kernel's text");
  strake_ending ending;
  STRAKE_TRY(start_compiler(space, self, compiler, &ending));
  free(self->log->data);
  if (!strake_read_file(strake_workspace_path(space, "log", path), MAX_OUTPUT_BYTES, self->log))
    return strake_workspace_failure(space, "read the compiler's log");
  if (ending.signal)
    return STRAKE_UNAVAILABLE("the C compiler %s was ended by signal %d", compiler, ending.signal);
  if (!ending.succeeded && blames_text(self->log->data)) return STRAKE_ERROR_COMPILE;
  if (!ending.failed) {
    strake_workspace_path(space, "output", path);
    if (strake_read_file(path, MAX_OUTPUT_BYTES, self->output)) {
      if (output_is_whole(self)) return STRAKE_OK;
      free(self->output->data);
      self->output->data = NULL;
    } else if (errno == ENOMEM) {
      return STRAKE_OUT_OF_MEMORY();
    }
  }
  return STRAKE_UNAVAILABLE(
      "the C compiler %s %s, through no fault that it found in the source; STRAKE_CC names "
      "another:\n%s",
      compiler, ending.failed ? "failed" : "left its output unfinished", self->log->data);
}

static bool dumps_show_truncation(const strake_workspace *space) {
  bool shows = false;
  for (size_t i = 0; i < STRAKE_COUNT_OF(dumped_passes) && !shows; i++) {
    char path[PATH_MAX];
    strake_blob dump;
    if (!strake_read_file(strake_workspace_path(space, dumped_passes[i], path), MAX_OUTPUT_BYTES,
                          &dump))
      return errno != ENOENT;
    shows = strstr(dump.data, ".TRUNC (") != NULL;
    free(dump.data);
  }
  return shows;
}

/* gcc's parser makes 0.0 - (double)i a negation, which gives -0 for 0. -frounding-math stops that,
 * but also some vectorising. So it is only for a kernel whose parse has a sum with a zero, or a
 * choice of constants with one, which is what becomes of 0.0 - (x > y). */
static bool shows_zero_term(const char *tree) {
  static const char *const terms[] = {"0.0 - ", "+ 0.0", "? 0.0 : ", "? -0.0 : "};
  for (size_t i = 0; i < STRAKE_COUNT_OF(terms); i++)
    if (strstr(tree, terms[i])) return true;
  /* The other choice is a constant, and so ends in an exponent. */
  for (const char *at = tree; (at = strstr(at, " : ")); at++) {
    const char *digits = digits_before(tree, at), *second = at + 3 + (at[3] == '-');
    if (digits - tree >= 2 && digits[-2] == 'e' && strchr("+-", digits[-1]) &&
        strncmp(second, "0.0", 3) == 0)
      return true;
  }
  return false;
}

static strake_status look_for_zero_terms(const strake_workspace *space, run *self) {
  strake_blob tree = {NULL, 0};
  run parse = *self;
  parse.mode = TO_PARSE;
  parse.output = &tree;
  STRAKE_TRY(run_in(space, &parse));
  self->keeps_zero_terms = tree.size && shows_zero_term(tree.data);
  free(tree.data);
  char path[PATH_MAX];
  unlink(strake_workspace_path(space, "output", path));
  return STRAKE_OK;
}

static strake_status compile_in(const strake_workspace *space, void *context) {
  run self = *(const run *)context;
  const strake_status parsed = look_for_zero_terms(space, &self);
  const bool is_not_gcc =
      parsed == STRAKE_ERROR_UNAVAILABLE && self.log->data && strstr(self.log->data, DUMP_OPTION);
  if (is_not_gcc) {
    self.mode = WITHOUT_DUMP;
    return run_in(space, &self);
  }
  STRAKE_TRY(parsed);
  STRAKE_TRY(run_in(space, &self));
  if (!dumps_show_truncation(space)) return STRAKE_OK;
  free(self.output->data);
  self.output->data = NULL;
  self.mode = WITH_TRAPS;
  return run_in(space, &self);
}

static strake_status compile(const strake_kernel_key *key, strake_blob text, strake_blob *image,
                             strake_blob *log) {
  return strake_in_workspace(compile_in,
                             &(run){WITH_DUMP, key->target, text, NULL, image, log, false});
}

static strake_status preprocess(const strake_kernel_key *key, strake_blob macros,
                                const strake_source_files *files, strake_blob *output,
                                strake_blob *log) {
  strake_blob text;
  const int length =
      asprintf(&text.data,
               "%s\n" SOURCE_START "\n#include \"" STRAKE_HEADER_FILE_FORMAT "\"\n" SOURCE_END "\n",
               macros.data, (size_t)0);
  if (length < 0) return STRAKE_OUT_OF_MEMORY();
  text.size = (size_t)length;
  const strake_status status = strake_in_workspace(
      run_in, &(run){TO_PREPROCESS, key->target, text, files, output, log, false});
  free(text.data);
  STRAKE_TRY(status);
  const char *start = strstr(output->data, SOURCE_START) + strlen(SOURCE_START);
  char *end = strstr(start, SOURCE_END);
  output->size = (size_t)((end ? end : start) - start);
  memmove(output->data, start, output->size);
  output->data[output->size] = '\0';
  return STRAKE_OK;
}

static const char *const prelude[] = {strake_text_host_prelude, strake_text_jit_dialect,
                                      strake_text_jit_numeric, NULL};

const strake_toolchain strake_host_toolchain = {.prelude = prelude,
                                                .epilogue = "",
                                                .describe = describe,
                                                .identify = identify,
                                                .compile = compile,
                                                .load = strake_load_host_kernel,
                                                .preprocess = preprocess,
                                                .list_stand_ins = strake_list_host_stand_ins,
                                                .loads_before_storing = true};
