/* NVRTC, whose images only name their target, and the loading and launching of those. */
#include <nvrtc.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "calls.h"

enum { IMAGE_SIZE = 64 };

struct _nvrtcProgram {  // NOLINT(bugprone-reserved-identifier)
  char target[32];
};

static const int sms[] = {75, 80, 86, 89, 90, 100, 120};
static atomic_long programs, libraries;
static _Thread_local char last_image[IMAGE_SIZE];

long stand_in_programs(void) { return programs; }
long stand_in_libraries(void) { return libraries; }
const char *stand_in_last_image(void) { return last_image; }

static nvrtcResult nvrtc_result(const char *name) {
  static const nvrtcResult results[] = {NVRTC_SUCCESS, NVRTC_ERROR_OUT_OF_MEMORY,
                                        NVRTC_ERROR_INTERNAL_ERROR};
  return results[note_call(STAND_IN_NVRTC, name)];
}

#define NVRTC_MAY_FAIL()                               \
  do {                                                 \
    const nvrtcResult result = nvrtc_result(__func__); \
    if (result != NVRTC_SUCCESS) return result;        \
  } while (0)

const char *nvrtcGetErrorString(nvrtcResult result) { return "a stand-in's error"; }

nvrtcResult nvrtcVersion(int *major, int *minor) {
  NVRTC_MAY_FAIL();
  *major = stand_in.nvrtc_version / 1000;
  *minor = stand_in.nvrtc_version % 1000 / 10;
  return NVRTC_SUCCESS;
}

static int known_sms(void) {
  size_t count = 0;
  while (count < sizeof sms / sizeof *sms && sms[count] <= stand_in.nvrtc_newest_sm) count++;
  return (int)count;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *count) {
  NVRTC_MAY_FAIL();
  *count = known_sms();
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int *known) {
  NVRTC_MAY_FAIL();
  memcpy(known, sms, (size_t)known_sms() * sizeof *sms);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *text, const char *name, int count,
                               const char *const *headers, const char *const *names) {
  NVRTC_MAY_FAIL();
  /* Not from the heap, whose reuse the thread sanitizer cannot see. A thread has one at a time. */
  static _Thread_local struct _nvrtcProgram own;
  *program = &own;
  programs++;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) {
  programs--;
  return nvrtc_result(__func__);
}

static int sm_in(const char *text) { return (int)strtol(strchr(text, '_') + 1, NULL, 10); }

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char *const *options) {
  NVRTC_MAY_FAIL();
  if (stand_in.while_compiling) stand_in.while_compiling();
  for (int i = 0; i < count; i++) {
    sscanf(options[i], "-arch=%31s", program->target);
    if ((strcmp(options[i], "--minimal") == 0 && stand_in.nvrtc_version < 12040) ||
        (strcmp(options[i], "--no-cache") == 0 && stand_in.nvrtc_version < 12090))
      return NVRTC_ERROR_INVALID_OPTION;
  }
  return sm_in(program->target) <= stand_in.nvrtc_newest_sm ? NVRTC_SUCCESS
                                                            : NVRTC_ERROR_INVALID_OPTION;
}

#define OUTPUT(name, kind)                                               \
  nvrtcResult nvrtcGet##name##Size(nvrtcProgram program, size_t *size) { \
    NVRTC_MAY_FAIL();                                                    \
    *size = IMAGE_SIZE;                                                  \
    return NVRTC_SUCCESS;                                                \
  }                                                                      \
  nvrtcResult nvrtcGet##name(nvrtcProgram program, char *output) {       \
    NVRTC_MAY_FAIL();                                                    \
    snprintf(output, IMAGE_SIZE, kind " %s", program->target);           \
    return NVRTC_SUCCESS;                                                \
  }
OUTPUT(CUBIN, "cubin")
OUTPUT(PTX, "ptx")
OUTPUT(ProgramLog, "log")

CUresult cuLibraryLoadData(CUlibrary *library, const void *image, CUjit_option *jit_options,
                           void **jit_values, unsigned jit_count, CUlibraryOption *options,
                           void **values, unsigned count) {
  MAY_FAIL();
  check_allocates(__func__);
  snprintf(last_image, sizeof last_image, "%s", (const char *)image);
  const bool is_ptx = strncmp(image, "ptx", 3) == 0;
  if (sm_in(image) > stand_in.sm || (!is_ptx && sm_in(image) / 10 != stand_in.sm / 10))
    return CUDA_ERROR_NO_BINARY_FOR_GPU;
  if (is_ptx && stand_in.nvrtc_version > stand_in.driver_version)
    return CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
  if (stand_in.load_result != CUDA_SUCCESS) return stand_in.load_result;
  *library = (CUlibrary)&libraries;
  libraries++;
  return CUDA_SUCCESS;
}

CUresult cuLibraryUnload(CUlibrary library) {
  check_allocates(__func__);
  libraries--;
  return driver_result(__func__);
}

CUresult cuLibraryGetKernel(CUkernel *kernel, CUlibrary library, const char *name) {
  MAY_FAIL();
  *kernel = (CUkernel)library;
  return CUDA_SUCCESS;
}

CUresult cuKernelGetFunction(CUfunction *function, CUkernel kernel) {
  MAY_FAIL();
  check_allocates(__func__);
  *function = (CUfunction)kernel;
  return CUDA_SUCCESS;
}

CUresult cuKernelGetAttribute(int *value, CUfunction_attribute attribute, CUkernel kernel,
                              CUdevice device) {
  MAY_FAIL();
  *value = 0;
  return CUDA_SUCCESS;
}

CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel,
                              CUdevice device) {
  MAY_FAIL();
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned blocks, unsigned grid_y, unsigned grid_z,
                        unsigned threads, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **parameters, void **extra) {
  MAY_FAIL();
  check_queues(__func__, stream);
  if (stand_in.while_launching) stand_in.while_launching();
  DEMAND(function == (CUfunction)&libraries && blocks && threads && threads <= 1024,
         "a wrong launch");
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **parameters,
                          void **extra) {
  DEMAND(stand_in.sm >= 90, "an early start needs sm_90");
  return cuLaunchKernel(function, config->gridDimX, 1, 1, config->blockDimX, 1, 1,
                        config->sharedMemBytes, config->hStream, parameters, extra);
}
