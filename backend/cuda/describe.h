/* The cuda backend's part of strake_describe. */
#ifndef STRAKE_CUDA_DESCRIBE_H
#define STRAKE_CUDA_DESCRIBE_H

#include <stdio.h>

void strake_cuda_describe_devices(FILE *report);
void strake_cuda_describe_compiler(FILE *report);

#endif
