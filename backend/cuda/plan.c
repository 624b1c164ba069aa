#include "backend/cuda/plan.h"

void strake_launch_start(const strake_gpu *gpu, const strake_kernel_text *text,
                         strake_launch *launch) {
  launch->row = strake_tuning_find(gpu->tuning, &launch->call);
  launch->route = "kernel";
  launch->request.key = (strake_kernel_key){.toolchain = &strake_cuda_toolchain,
                                            .text = text,
                                            .target = gpu->target,
                                            .device = gpu->device};
}
