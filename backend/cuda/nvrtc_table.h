/* NVRTC's functions. */
#ifndef STRAKE_CUDA_NVRTC_TABLE_H
#define STRAKE_CUDA_NVRTC_TABLE_H

#include <limits.h>
#include <nvrtc.h>
#include <stdint.h>

#include "backend/cuda/library.h"

#define STRAKE_NVRTC_FUNCTIONS(X) \
  X(nvrtcVersion)                 \
  X(nvrtcGetErrorString)          \
  X(nvrtcGetNumSupportedArchs)    \
  X(nvrtcGetSupportedArchs)       \
  X(nvrtcCreateProgram)           \
  X(nvrtcCompileProgram)          \
  X(nvrtcDestroyProgram)          \
  X(nvrtcGetProgramLogSize)       \
  X(nvrtcGetProgramLog)           \
  X(nvrtcGetCUBINSize)            \
  X(nvrtcGetCUBIN)                \
  X(nvrtcGetPTXSize)              \
  X(nvrtcGetPTX)

typedef struct strake_nvrtc_table {
  STRAKE_NVRTC_FUNCTIONS(STRAKE_DECLARE_FUNCTION)
  uint32_t version; /* 1203 for 12.3 */
  char path[PATH_MAX];
} strake_nvrtc_table;

/* Valid once strake_nvrtc_load has succeeded. */
extern strake_nvrtc_table strake_nvrtc;

#endif
