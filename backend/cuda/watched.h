/* A cuda policy for an imagined GPU. It only plans, and shows each kernel to a watcher. */
#ifndef STRAKE_CUDA_WATCHED_H
#define STRAKE_CUDA_WATCHED_H

#include "backend/jit/watcher.h"

/* GPUs of one SM differ in their number of multiprocessors, and memory in whether it takes a
 * memset. */
enum { STRAKE_GPU_VARIANTS = 6 };

/* UNAVAILABLE unless NVRTC can compile all that such a GPU would be planned. */
strake_status strake_check_gpu_target(uint32_t sm);

/* `variant` is below STRAKE_GPU_VARIANTS. Its memory must not be touched. */
strake_status strake_open_watched_gpu(uint32_t sm, size_t variant, strake_kernel_watcher *watcher,
                                      strake_policy **policy);

#endif
