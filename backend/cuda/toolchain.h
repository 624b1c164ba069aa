/* Compiles kernels with NVRTC. A key's target is from strake_nvrtc_target, and its device is a
 * CUdevice. A loaded kernel is a CUkernel. */
#ifndef STRAKE_CUDA_TOOLCHAIN_H
#define STRAKE_CUDA_TOOLCHAIN_H

#include "backend/jit/jit.h"

extern const strake_toolchain strake_cuda_toolchain;

#endif
