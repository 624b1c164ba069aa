#include "backend/host/toolchain.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>
#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include "backend/host/process.h"
#include "backend/jit/disk_cache.h"
#include "embedded.h"
#include "policy/arithmetic.h"
#include "policy/environment.h"
#include "policy/error.h"

enum { MAX_OUTPUT_BYTES = 256 << 20, FILE_NAME_ROOM = 16 };

static const char *const options[] = {
    "-std=c11", "-O3", "-march=native", "-shared", "-fPIC", "-fvisibility=hidden", "-pipe", "-s",
    /* The same bits as the GPU. The last two change no value, and let loops vectorise. */
    "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math",
    /* As in C++, an `inline` function needs no second definition, and these are errors. */
    "-fgnu89-inline", "-Werror=implicit-function-declaration", "-Werror=implicit-int",
    "-Werror=incompatible-pointer-types", "-Werror=int-conversion", "-Wl,-z,defs"};

/* What -march=native depends on, since machines may share a home folder. */
static void describe_processor(FILE *description) {
#if defined(__x86_64__)
  static const unsigned leaves[][2] = {{1, 0}, {7, 0}, {7, 1}, {0xD, 0}, {0x80000001, 0}};
  for (size_t i = 0; i < STRAKE_COUNT_OF(leaves); i++) {
    unsigned a = 0, b = 0, c = 0, d = 0;
    __get_cpuid_count(leaves[i][0], leaves[i][1], &a, &b, &c, &d);
    /* Leaf 1 has the core's own number in b. */
    fprintf(description, " %x.%x.%x.%x", a, leaves[i][0] == 1 ? 0 : b, c, d);
  }
#else
  fprintf(description, " %lx.%lx", getauxval(AT_HWCAP), getauxval(AT_HWCAP2));
#endif
}

/* Compilers leave AVX-512 half unused unless asked. Elsewhere their own choice is the faster. */
static const char *width_option(void) {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx512f")) return "-mprefer-vector-width=512";
#endif
  return NULL;
}

static void describe(const strake_kernel_key *key, FILE *description) {
  (void)key;
  for (size_t i = 0; i < STRAKE_COUNT_OF(options); i++) fprintf(description, "%s ", options[i]);
  describe_processor(description);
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
  STRAKE_TRY(strake_find_compiler(path));
  strake_stamp_file(path, stamp);
  return STRAKE_OK;
}

/* A private folder and the files that a compile or a load puts in it. */
typedef struct workspace {
  char folder[PATH_MAX - FILE_NAME_ROOM];
  char text[PATH_MAX];
  char image[PATH_MAX];
  char log[PATH_MAX];
} workspace;

typedef enum workspace_place { IN_TEMPORARY_FOLDER, IN_CACHE_FOLDER } workspace_place;

static bool open_workspace(workspace_place place, workspace *space) {
  char cache[PATH_MAX];
  const char *parent = strake_environment("TMPDIR");
  if (!parent) parent = "/tmp";
  if (place == IN_CACHE_FOLDER) parent = strake_cache_folder(cache) ? cache : NULL;
  if (!parent ||
      (size_t)snprintf(space->folder, sizeof space->folder, "%s/strake-XXXXXX", parent) >=
          sizeof space->folder ||
      !mkdtemp(space->folder))
    return false;
  snprintf(space->text, PATH_MAX, "%s/kernel.c", space->folder);
  snprintf(space->image, PATH_MAX, "%s/kernel.so", space->folder);
  snprintf(space->log, PATH_MAX, "%s/log", space->folder);
  return true;
}

static void close_workspace(const workspace *space) {
  unlink(space->text);
  unlink(space->image);
  unlink(space->log);
  rmdir(space->folder);
}

static strake_status file_failure(const char *action) {
  if (errno == ENOMEM) return STRAKE_OUT_OF_MEMORY();
  return STRAKE_UNAVAILABLE("cannot %s: %s; set TMPDIR to a writable folder", action,
                            strerror(errno));
}

static strake_status compile_in(const workspace *space, strake_blob text, strake_blob *image,
                                strake_blob *log) {
  char compiler[PATH_MAX];
  STRAKE_TRY(strake_find_compiler(compiler));
  if (!strake_write_file(space->text, text.data, text.size))
    return file_failure("write a kernel's text");
  const char *const files[] = {space->text, "-o", space->image, "-lm", width_option(), NULL};
  const char *arguments[1 + STRAKE_COUNT_OF(options) + STRAKE_COUNT_OF(files)] = {compiler};
  memcpy(arguments + 1, options, sizeof options);
  memcpy(arguments + 1 + STRAKE_COUNT_OF(options), files, sizeof files);

  bool succeeded;
  const int error = strake_run_program(arguments, space->log, &succeeded);
  if (error == ENOMEM) return STRAKE_OUT_OF_MEMORY();
  if (error)
    return STRAKE_UNAVAILABLE("cannot run the C compiler %s: %s", compiler, strerror(error));
  if (succeeded && strake_read_file(space->image, MAX_OUTPUT_BYTES, image)) return STRAKE_OK;
  if (succeeded && errno == ENOMEM) return STRAKE_OUT_OF_MEMORY();
  if (!strake_read_file(space->log, MAX_OUTPUT_BYTES, log))
    return file_failure("read the compiler's log");
  return STRAKE_ERROR_COMPILE;
}

static strake_status compile(const strake_kernel_key *key, strake_blob text, strake_blob *image,
                             strake_blob *log) {
  (void)key;
  workspace space;
  if (!open_workspace(IN_TEMPORARY_FOLDER, &space) && !open_workspace(IN_CACHE_FOLDER, &space))
    return file_failure("create a folder to compile in");
  const strake_status status = compile_in(&space, text, image, log);
  close_workspace(&space);
  return status;
}

/* From a private copy, so that later damage to the cache cannot reach mapped code. */
static strake_status load_from(workspace_place place, strake_blob image, const void **kernel) {
  workspace space;
  if (!open_workspace(place, &space)) return file_failure("create a folder to load a kernel from");
  strake_status status = STRAKE_OK;
  if (strake_write_file(space.image, image.data, image.size)) {
    void *library = dlopen(space.image, RTLD_NOW | RTLD_LOCAL);
    *kernel = library ? dlsym(library, "strake_kernel") : NULL;
    if (!*kernel)
      status =
          STRAKE_UNAVAILABLE("cannot load a kernel: %s; TMPDIR must allow execution", dlerror());
  } else {
    status = file_failure("write a kernel");
  }
  close_workspace(&space);
  return status;
}

static strake_status load(const strake_kernel_key *key, strake_blob image, const void **kernel) {
  (void)key;
  /* Many sites mount /tmp without permission to execute. */
  if (load_from(IN_TEMPORARY_FOLDER, image, kernel) == STRAKE_OK) return STRAKE_OK;
  return load_from(IN_CACHE_FOLDER, image, kernel);
}

static const char *const prelude[] = {strake_text_host_prelude, strake_text_jit_dialect,
                                      strake_text_jit_numeric, NULL};

const strake_toolchain strake_host_toolchain = {.prelude = prelude,
                                                .epilogue = "",
                                                .describe = describe,
                                                .identify = identify,
                                                .compile = compile,
                                                .load = load};
