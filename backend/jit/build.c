#include "backend/jit/build.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "backend/jit/diagnostics.h"
#include "backend/jit/disk_cache.h"
#include "backend/jit/kernel_text.h"
#include "backend/jit/loaded_bundles.h"
#include "backend/jit/source/expansion.h"
#include "policy/clock.h"
#include "policy/environment.h"
#include "policy/error.h"
#include "policy/float_mode.h"
#include "policy/thread.h"

/* Runs the compiler for what `key` stands for. */
typedef strake_status maker(strake_build *build, strake_blob key, strake_blob *made,
                            strake_blob *log);

static strake_status make_expansion(strake_build *build, strake_blob unused, strake_blob *expansion,
                                    strake_blob *log) {
  (void)unused;
  const strake_kernel_key *key = &build->request.key;
  strake_blob macros, output = {NULL, 0};
  FILE *out = strake_open_blob(&macros);
  if (out) strake_write_standard_macros(key->toolchain->prelude, &build->files, out);
  if (!out || !strake_close_blob(out, &macros)) return STRAKE_OUT_OF_MEMORY();
  const strake_status status = key->toolchain->preprocess(key, macros, &build->files, &output, log);
  free(macros.data);
  STRAKE_TRY(status);
  out = strake_open_blob(expansion);
  if (out) strake_write_expansion(output.data, out);
  free(output.data);
  return out && strake_close_blob(out, expansion) ? STRAKE_OK : STRAKE_OUT_OF_MEMORY();
}

static strake_status make_image(strake_build *build, strake_blob text, strake_blob *image,
                                strake_blob *log) {
  const strake_kernel_key *key = &build->request.key;
  STRAKE_TRY(key->toolchain->compile(key, text, image, log));
  if (!build->may_load || !key->toolchain->loads_before_storing) return STRAKE_OK;
  return key->toolchain->load(key, *image, &build->kernel);
}

static strake_status run_compiler(strake_build *build, strake_blob key, maker *make,
                                  strake_blob *made) {
  const double start = strake_seconds();
  strake_blob log = {NULL, 0};
  /* A compiler in this process folds constants in the thread's mode. */
  const strake_float_state callers = strake_reset_float_state();
  strake_status status = make(build, key, made, &log);
  strake_restore_float_state(callers);
  strake_log("%s %s: %s in %.0f ms", make == make_image ? "compile" : "preprocess",
             build->request.key.text->name, status == STRAKE_OK ? "done" : "failed",
             (strake_seconds() - start) * 1e3);
  if (status == STRAKE_ERROR_COMPILE)
    status = strake_report_compile_error(&build->request.binding, &build->source, log.data);
  free(log.data);
  return status;
}

/* The caller frees made->data, even after a failure. */
static strake_status from_cache_or_compiler(strake_build *build, strake_blob key, maker *make,
                                            strake_blob *made) {
  char stamp[STRAKE_STAMP_SIZE];
  strake_status status = build->may_compile ? build->request.key.toolchain->identify(stamp)
                                            : strake_report_missing(&build->request);
  if (status != STRAKE_OK && status != STRAKE_ERROR_UNAVAILABLE) return status;
  if (strake_cache_load(key, status == STRAKE_OK ? stamp : NULL, made)) return STRAKE_OK;
  STRAKE_TRY(status);
  const int claim = strake_cache_claim(key, stamp);
  if (!strake_cache_load(key, stamp, made)) {
    status = run_compiler(build, key, make, made);
    if (status == STRAKE_OK) strake_cache_store(key, stamp, *made);
  }
  strake_cache_release(key, stamp, claim);
  return status;
}

/* An expansion goes by the source's files. In a bundle an image does too, so that finding it takes
 * no reading of them. */
static strake_status make_files_key(const strake_build *build, bool for_image, strake_blob *key) {
  strake_blob rest = {NULL, 0};
  if (for_image)
    STRAKE_TRY(strake_make_kernel_text(&build->request, (strake_user_source){0}, &rest));
  const strake_status status =
      strake_make_source_key(&build->request.key, &build->files, rest.data ? rest.data : "", key);
  free(rest.data);
  return status;
}

/* Takes it from a bundle, or gives it to the writer. */
static strake_status use_bundle(strake_build *build, bool for_image, strake_blob *contents) {
  strake_blob key;
  STRAKE_TRY(make_files_key(build, for_image, &key));
  const strake_status status = build->writer ? strake_bundle_add(build->writer, key, *contents)
                                             : strake_find_in_bundles(key, contents);
  free(key.data);
  return status;
}

static void forget_results(strake_build *build) {
  if (build->files.count && build->source.expansion != build->files.texts[0].data)
    free((void *)build->source.expansion);
  strake_declarations_free(&build->source.declarations);
  free(build->image.data);
  build->source = (strake_user_source){0};
  build->image = (strake_blob){NULL, 0};
}

static strake_status get_expansion(strake_build *build, strake_blob *expansion) {
  if (build->is_from_bundle) return use_bundle(build, false, expansion);
  strake_blob key;
  STRAKE_TRY(make_files_key(build, false, &key));
  const strake_status status = from_cache_or_compiler(build, key, make_expansion, expansion);
  free(key.data);
  return status;
}

static strake_status expand(strake_build *build) {
  if (!build->files.count) return STRAKE_OK;
  const bool is_plain = !strake_needs_preprocessor(build->files.texts[0].data);
  strake_blob expansion = is_plain ? build->files.texts[0] : (strake_blob){NULL, 0};
  const strake_status status = is_plain ? STRAKE_OK : get_expansion(build, &expansion);
  build->source.expansion = expansion.data;
  STRAKE_TRY(status);
  if (build->writer && !is_plain) STRAKE_TRY(use_bundle(build, false, &expansion));
  return strake_declarations_read(expansion.data, &build->source.declarations);
}

static strake_status expand_and_compile(strake_build *build) {
  if (build->is_from_bundle) return use_bundle(build, true, &build->image);
  STRAKE_TRY(expand(build));
  STRAKE_TRY(strake_check_mentions(&build->request.binding, &build->source));
  strake_blob text;
  STRAKE_TRY(strake_make_kernel_text(&build->request, build->source, &text));
  const strake_status status = from_cache_or_compiler(build, text, make_image, &build->image);
  free(text.data);
  return status == STRAKE_OK && build->writer ? use_bundle(build, true, &build->image) : status;
}

typedef struct attempt {
  strake_build *build;
  strake_status (*steps)(strake_build *build);
} attempt;

static strake_status try_bundles(attempt *each) {
  strake_build *build = each->build;
  strake_kernel_key *key = &build->request.key;
  const uint32_t own = key->target;
  uint32_t targets[STRAKE_MAX_STAND_INS] = {own};
  const size_t count =
      key->toolchain->list_stand_ins ? key->toolchain->list_stand_ins(key, targets) : 1;
  strake_status status = STRAKE_ERROR_UNAVAILABLE;
  build->is_from_bundle = true;
  for (size_t i = 0; i < count && status == STRAKE_ERROR_UNAVAILABLE; i++) {
    key->target = targets[i];
    status = each->steps(build);
    if (status != STRAKE_OK) forget_results(build);
  }
  key->target = own;
  build->is_from_bundle = status == STRAKE_OK;
  return status;
}

static strake_status try_everywhere(void *context) {
  attempt *each = context;
  const bool looks_in_bundles = strake_loaded_bundles() && !each->build->writer;
  const strake_status status = looks_in_bundles ? try_bundles(each) : STRAKE_ERROR_UNAVAILABLE;
  return status == STRAKE_ERROR_UNAVAILABLE ? each->steps(each->build) : status;
}

strake_kernel_request strake_source_request(strake_kernel_key key, const char *source) {
  static const strake_kernel_text text = {.name = "source"};
  key.text = &text;
  return (strake_kernel_request){key, {.strings = {[STRAKE_ROLE_SOURCE] = source}}};
}

strake_status strake_build_source(strake_build *build) {
  return strake_run_with_stack(STRAKE_COMPILER_STACK, try_everywhere, &(attempt){build, expand});
}

strake_status strake_build_image(strake_build *build) {
  return strake_run_with_stack(STRAKE_COMPILER_STACK, try_everywhere,
                               &(attempt){build, expand_and_compile});
}

strake_status strake_build_open(strake_build *build) {
  const char *source = build->request.binding.strings[STRAKE_ROLE_SOURCE];
  return source ? strake_source_files_of(source, &build->files) : STRAKE_OK;
}

void strake_build_close(strake_build *build) {
  forget_results(build);
  strake_source_files_free(&build->files);
}

strake_status strake_report_missing(const strake_kernel_request *request) {
  char call[512], bundles[512];
  int length = snprintf(call, sizeof call, "%s", request->key.text->name);
  for (int role = STRAKE_ROLE_FN; role < STRAKE_ROLE_COUNT; role++)
    if (request->binding.strings[role])
      length += snprintf(call + length, sizeof call - (size_t)length, ", %s %.40s",
                         strake_role_name((strake_role)role), request->binding.strings[role]);
  strake_describe_bundles(bundles, sizeof bundles);
  return STRAKE_UNAVAILABLE(
      "compile=never, and no bundle or cache has a kernel for this call (%s): %s", call, bundles);
}

void strake_stamp_file(const char *path, char stamp[STRAKE_STAMP_SIZE]) {
  char real[PATH_MAX];
  struct stat facts = {0};
  stat(path, &facts);
  snprintf(stamp, STRAKE_STAMP_SIZE, "%lld %lld %.440s", (long long)facts.st_size,
           (long long)facts.st_mtime, realpath(path, real) ? real : path);
}
