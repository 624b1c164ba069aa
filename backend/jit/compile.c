#include <stdlib.h>
#include <sys/stat.h>

#include "backend/jit/diagnostics.h"
#include "backend/jit/disk_cache.h"
#include "backend/jit/jit.h"
#include "backend/jit/user_source.h"
#include "policy/clock.h"
#include "policy/environment.h"
#include "policy/error.h"

static void write_files(const char *const *files, FILE *text) {
  for (; *files; files++) fputs(*files, text);
}

static void write_kernel_text(const strake_kernel_request *request, FILE *text) {
  const strake_kernel_key *key = &request->key;
  const char *source = request->binding.strings[STRAKE_ROLE_SOURCE];
  /* In the text, so that the text alone is the disk cache's key. */
  fputs("// ", text);
  key->toolchain->describe(key, text);
  fputc('\n', text);
  write_files(key->toolchain->prelude, text);
  if (source) strake_user_source_open(source, key->toolchain->is_cxx, text);
  if (request->binding.shape.is_bound) strake_binding_write(&request->binding, text);
  if (source) strake_user_source_close(source, text);
  for (size_t i = 0; i < STRAKE_MAX_CONSTANTS; i++)
    if (key->text->constants[i])
      fprintf(text, "#define %s %u\n", key->text->constants[i], key->constants[i]);
  if (key->signature) fprintf(text, "#define STRAKE_SIGNATURE %uu\n", key->signature);
  write_files(key->text->files, text);
  fputs(key->toolchain->epilogue, text);
}

static strake_status compile(const strake_kernel_request *request, strake_blob text,
                             strake_blob *image) {
  const double start = strake_seconds();
  strake_blob log = {NULL, 0};
  strake_status status = request->key.toolchain->compile(&request->key, text, image, &log);
  strake_log("compile %s: %s in %.0f ms", request->key.text->name,
             status == STRAKE_OK ? "done" : "failed", (strake_seconds() - start) * 1e3);
  if (status == STRAKE_ERROR_COMPILE)
    status = strake_report_compile_error(&request->binding, log.data);
  free(log.data);
  return status;
}

strake_status strake_jit_image(const strake_kernel_request *request, strake_blob *image) {
  const char *source = request->binding.strings[STRAKE_ROLE_SOURCE];
  if (source) STRAKE_TRY(strake_check_includes(source));
  strake_blob text = {NULL, 0};
  FILE *stream = strake_open_blob(&text);
  if (!stream) return STRAKE_OUT_OF_MEMORY();
  write_kernel_text(request, stream);
  if (!strake_close_blob(stream, &text)) return STRAKE_OUT_OF_MEMORY();

  char stamp[STRAKE_STAMP_SIZE];
  strake_status status = request->key.toolchain->identify(stamp);
  if (strake_cache_load(text, status == STRAKE_OK ? stamp : NULL, image)) {
    status = STRAKE_OK;
  } else if (status == STRAKE_OK) {
    status = compile(request, text, image);
    if (status == STRAKE_OK) strake_cache_store(text, stamp, *image);
  }
  free(text.data);
  return status;
}

void strake_stamp_file(const char *path, char stamp[STRAKE_STAMP_SIZE]) {
  char real[PATH_MAX];
  struct stat facts = {0};
  stat(path, &facts);
  snprintf(stamp, STRAKE_STAMP_SIZE, "%lld %lld %.440s", (long long)facts.st_size,
           (long long)facts.st_mtime, realpath(path, real) ? real : path);
}
