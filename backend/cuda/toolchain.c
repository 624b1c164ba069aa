#include "backend/cuda/toolchain.h"

#include <locale.h>
#include <stdlib.h>

#include "backend/cuda/driver.h"
#include "backend/cuda/layout_attributes.h"
#include "backend/cuda/looping/looped_structs.h"
#include "backend/cuda/looping/respelling.h"
#include "backend/cuda/nested_tags.h"
#include "backend/cuda/nvrtc.h"
#include "backend/cuda/nvrtc_table.h"
#include "backend/cuda/promotions.h"
#include "backend/cuda/quoting.h"
#include "embedded.h"
#include "policy/arithmetic.h"
#include "policy/environment.h"
#include "policy/error.h"
#include "policy/thread.h"

static const struct {
  const char *text;
  uint32_t since, before; /* the releases that get it, if not all */
} known_options[] = {
    {.text = "-std=c++20"}, /* for designated initialisers */
    {.text = "-default-device"},
    {.text = "--fmad=false"}, /* the same bits as the CPU */
    {.text = "--disable-warnings"},
    {.text = "--modify-stack-limit=false"},
    {.text = "--minimal", .since = 1204},
    {.text = "--no-cache", .since = 1209},
    /* Or an anonymous struct would be left out of its parent, with no error. */
    {.text = "-Xcudafe=--nonstd_anonymous_unions", .before = 1208},
    /* A pass can give two live variables one place on the stack. From 13.1 it is off anyway. */
    {.text = "-Xnvvm=-Xopt", .since = 1201, .before = 1301},
    {.text = "-Xnvvm=-reuse-lmem-very-long-live-range=0", .since = 1201, .before = 1301}};

typedef struct option_list {
  const char *options[STRAKE_COUNT_OF(known_options) + 1];
  int count;
  char architecture[32];
} option_list;

static void list_options(const strake_kernel_key *key, option_list *list) {
  snprintf(list->architecture, sizeof list->architecture, "-arch=%s_%u",
           key->target & STRAKE_TARGET_PTX ? "compute" : "sm", key->target % STRAKE_TARGET_PTX);
  list->options[0] = list->architecture;
  list->count = 1;
  for (size_t i = 0; i < STRAKE_COUNT_OF(known_options); i++)
    if (strake_nvrtc.version >= known_options[i].since &&
        (!known_options[i].before || strake_nvrtc.version < known_options[i].before))
      list->options[list->count++] = known_options[i].text;
}

/* With all the options, so that it is the same where there is no NVRTC. */
static void describe(const strake_kernel_key *key, FILE *description) {
  option_list list;
  list_options(key, &list);
  fputs(list.architecture, description);
  for (size_t i = 0; i < STRAKE_COUNT_OF(known_options); i++)
    fprintf(description, " %s", known_options[i].text);
}

static strake_status identify(char stamp[STRAKE_STAMP_SIZE]) {
  strake_stamp_file(strake_nvrtc.path, stamp);
  return STRAKE_OK;
}

static strake_status status_of(nvrtcResult result) {
  if (result == NVRTC_SUCCESS) return STRAKE_OK;
  if (result == NVRTC_ERROR_OUT_OF_MEMORY) return STRAKE_OUT_OF_MEMORY();
  return STRAKE_UNAVAILABLE("cuda: NVRTC at %s gave %s", strake_nvrtc.path,
                            strake_nvrtc.nvrtcGetErrorString(result));
}

static strake_status take_output(nvrtcProgram program,
                                 nvrtcResult (*measure)(nvrtcProgram, size_t *),
                                 nvrtcResult (*read)(nvrtcProgram, char *), strake_blob *output) {
  STRAKE_TRY(status_of(measure(program, &output->size)));
  output->data = calloc(output->size + 1, 1);
  if (!output->data) return STRAKE_OUT_OF_MEMORY();
  const strake_status status = status_of(read(program, output->data));
  if (status != STRAKE_OK) {
    free(output->data);
    output->data = NULL;
  }
  return status;
}

/* Some releases leave the process in the C locale. One that was saved as that may only be another
 * thread's compile showing. */
static nvrtcResult compile_keeping_locale(nvrtcProgram program, const option_list *list) {
  char saved[1024];
  snprintf(saved, sizeof saved, "%s", setlocale(LC_ALL, NULL));
  const nvrtcResult result = strake_nvrtc.nvrtcCompileProgram(program, list->count, list->options);
  if (strcmp(saved, "C") != 0 && strcmp(saved, setlocale(LC_ALL, NULL)) != 0)
    setlocale(LC_ALL, saved);
  return result;
}

static strake_status compile_program(const strake_kernel_key *key, nvrtcProgram program,
                                     strake_blob *image, strake_blob *log) {
  const strake_nvrtc_table *nvrtc = &strake_nvrtc;
  option_list list;
  list_options(key, &list);
  const nvrtcResult result = compile_keeping_locale(program, &list);
  if (result == NVRTC_ERROR_COMPILATION) {
    STRAKE_TRY(take_output(program, nvrtc->nvrtcGetProgramLogSize, nvrtc->nvrtcGetProgramLog, log));
    return STRAKE_ERROR_COMPILE;
  }
  STRAKE_TRY(status_of(result));
  if (key->target & STRAKE_TARGET_PTX)
    return take_output(program, nvrtc->nvrtcGetPTXSize, nvrtc->nvrtcGetPTX, image);
  return take_output(program, nvrtc->nvrtcGetCUBINSize, nvrtc->nvrtcGetCUBIN, image);
}

static strake_status compile_with(const strake_kernel_key *key, const char *text,
                                  const strake_source_files *headers, strake_blob *image,
                                  strake_blob *log) {
  char names[STRAKE_MAX_HEADERS + 1][STRAKE_HEADER_FILE_SIZE];
  const char *name_list[STRAKE_MAX_HEADERS + 1], *contents[STRAKE_MAX_HEADERS + 1];
  for (size_t i = 0; i < headers->count; i++) {
    snprintf(names[i], sizeof names[i], STRAKE_HEADER_FILE_FORMAT, i);
    name_list[i] = names[i];
    contents[i] = headers->texts[i].data;
  }
  nvrtcProgram program;
  STRAKE_TRY(status_of(strake_nvrtc.nvrtcCreateProgram(&program, text, "strake_kernel.cu",
                                                       (int)headers->count, contents, name_list)));
  const strake_status status = compile_program(key, program, image, log);
  strake_nvrtc.nvrtcDestroyProgram(&program);
  return status;
}

/* Each try may show more large places. Gives no image if the text has no place to probe. */
static strake_status compile_looped(const strake_kernel_key *key, const char *text,
                                    strake_blob *image) {
  const strake_source_files none = {0};
  strake_large_places large = {0};
  for (;;) {
    strake_blob looped, log = {NULL, 0};
    STRAKE_TRY(strake_loop_structs(text, &large, &looped));
    if (!looped.data) return STRAKE_OK;
    const strake_status status = compile_with(key, looped.data, &none, image, &log);
    const bool has_more =
        status == STRAKE_ERROR_COMPILE && strake_add_large_places(log.data, &large);
    free(log.data);
    free(looped.data);
    if (!has_more) return status;
  }
}

/* Errors are reported from the source as it was written, which also serves if only its looped form
 * fails. */
static strake_status compile_either(const strake_kernel_key *key, strake_blob text,
                                    strake_blob *image, strake_blob *log) {
  strake_blob respelled;
  STRAKE_TRY(strake_respell(text.data, &respelled));
  *image = (strake_blob){NULL, 0};
  const strake_status status = compile_looped(key, respelled.data, image);
  free(respelled.data);
  if (status == STRAKE_ERROR_COMPILE)
    strake_log("compile %s: again, with no struct copied by a loop", key->text->name);
  else if (status != STRAKE_OK || image->data)
    return status;
  return compile_with(key, text.data, &(strake_source_files){0}, image, log);
}

static strake_status compile_mended(const strake_kernel_key *key, strake_blob text,
                                    strake_blob *image, strake_blob *log) {
  strake_blob mended;
  STRAKE_TRY(strake_mend_layouts(text.data, &mended));
  const strake_status status = compile_either(key, mended, image, log);
  free(mended.data);
  return status;
}

/* If only the text as written compiles, it relies on C++. If neither does, the one with
 * less to report is nearer to what was meant. */
static strake_status compile(const strake_kernel_key *key, strake_blob text, strake_blob *image,
                             strake_blob *log) {
  strake_blob hoisted, as_c;
  STRAKE_TRY(strake_hoist_tags(text.data, &hoisted));
  strake_status status = strake_promote_as_in_c(hoisted.data, &as_c);
  free(hoisted.data);
  STRAKE_TRY(status);
  status = compile_mended(key, as_c, image, log);
  const bool differs = strcmp(as_c.data, text.data) != 0;
  free(as_c.data);
  if (status != STRAKE_ERROR_COMPILE || !differs) return status;
  strake_log("compile %s: again, as C++", key->text->name);
  strake_blob second_log = {NULL, 0};
  status = compile_mended(key, text, image, &second_log);
  const bool is_nearer = status == STRAKE_ERROR_COMPILE && second_log.size < log->size;
  free(is_nearer ? log->data : second_log.data);
  if (is_nearer) *log = second_log;
  return status;
}

static strake_status preprocess(const strake_kernel_key *key, strake_blob macros,
                                const strake_source_files *files, strake_blob *output,
                                strake_blob *log) {
  char *text;
  if (asprintf(&text,
               "%s" STRAKE_QUOTING_START "#include \"" STRAKE_HEADER_FILE_FORMAT
               "\"" STRAKE_QUOTING_END,
               macros.data, (size_t)0) < 0)
    return STRAKE_OUT_OF_MEMORY();
  const strake_kernel_key as_ptx = {.target = key->target | STRAKE_TARGET_PTX};
  strake_source_files quoted;
  strake_blob ptx = {NULL, 0};
  strake_status status = strake_quote_files(files, &quoted);
  if (status == STRAKE_OK) status = compile_with(&as_ptx, text, &quoted, &ptx, log);
  if (status == STRAKE_OK) status = strake_read_ptx_text(ptx.data, output);
  strake_source_files_free(&quoted);
  free(ptx.data);
  free(text);
  return status;
}

/* Set once and to the most, since the limit is shared by all threads. */
static strake_status allow_all_shared_memory(CUkernel kernel, CUdevice device) {
  int limit, fixed;
  STRAKE_TRY(STRAKE_CU(cuDeviceGetAttribute, &limit,
                       CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, device));
  STRAKE_TRY(
      STRAKE_CU(cuKernelGetAttribute, &fixed, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, kernel, device));
  return STRAKE_CU(cuKernelSetAttribute, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                   limit - fixed, kernel, device);
}

static strake_status load_library(strake_blob image, CUdevice device, CUkernel *kernel) {
  CUlibrary library;
  STRAKE_TRY(STRAKE_CU(cuLibraryLoadData, &library, image.data, NULL, NULL, 0, NULL, NULL, 0));
  strake_status status = STRAKE_CU(cuLibraryGetKernel, kernel, library, "strake_kernel");
  if (status == STRAKE_OK) status = allow_all_shared_memory(*kernel, device);
  if (status != STRAKE_OK) strake_driver.cuLibraryUnload(library);
  return status;
}

typedef struct loading {
  strake_blob image;
  CUdevice device;
  CUkernel kernel;
} loading;

static strake_status load_despite_capture(void *context) {
  loading *self = context;
  const CUstreamCaptureMode mode = strake_relax_capture();
  const strake_status status = load_library(self->image, self->device, &self->kernel);
  strake_restore_capture(mode);
  return status;
}

/* The driver compiles PTX on the thread that loads it. */
static strake_status load(const strake_kernel_key *key, strake_blob image, const void **kernel) {
  loading self = {image, (CUdevice)key->device, NULL};
  const size_t stack = key->target & STRAKE_TARGET_PTX ? STRAKE_COMPILER_STACK : 0;
  const strake_status status = strake_run_with_stack(stack, load_despite_capture, &self);
  *kernel = self.kernel;
  return status;
}

static const char *const prelude[] = {
    strake_text_jit_integer_limits,  strake_text_cuda_prelude,      strake_text_jit_dialect,
    strake_text_jit_numeric,         strake_text_cuda_interface,    strake_text_cuda_size_probes,
    strake_text_cuda_looped_structs, strake_text_cuda_twin_structs, NULL};

const strake_toolchain strake_cuda_toolchain = {.prelude = prelude,
                                                .epilogue = strake_text_cuda_signature,
                                                .is_cxx = true,
                                                .describe = describe,
                                                .identify = identify,
                                                .compile = compile,
                                                .load = load,
                                                .preprocess = preprocess};
