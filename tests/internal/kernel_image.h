// Builds a kernel without loading it.
#ifndef STRAKE_TESTS_INTERNAL_KERNEL_IMAGE_H
#define STRAKE_TESTS_INTERNAL_KERNEL_IMAGE_H

#include <strake/backend.h>

#include <utility>

extern "C" {
#include "backend/jit/build.h"
}

namespace strake_test {

// The caller frees image->data.
inline strake_status build_image(const strake_kernel_request *request, strake_blob *image) {
  strake_build build{};
  build.request = *request;
  build.may_compile = true;
  strake_status status = strake_build_open(&build);
  if (status == STRAKE_OK) status = strake_build_image(&build);
  if (status == STRAKE_OK) *image = std::exchange(build.image, {});
  strake_build_close(&build);
  return status;
}

}  // namespace strake_test

#endif
