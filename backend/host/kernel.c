#include "backend/host/kernel.h"

#include "backend/host/toolchain.h"
#include "backend/jit/watcher.h"

strake_status strake_host_kernel(const strake_policy *policy, strake_kernel_request *request,
                                 const void **kernel) {
  static const void *const zeros[64];
  const strake_host_compiling *how = &((const strake_host_policy *)policy)->compiling;
  request->key.toolchain = &strake_host_toolchain;
  request->key.target = how->target;
  if (!how->watcher) return strake_jit_kernel(request, !how->never, kernel);
  *kernel = (const void *)zeros;
  return how->watcher->see(how->watcher, request, 0);
}

strake_status strake_host_defines(strake_policy *policy, const char *source, const char *name,
                                  bool *defines) {
  const strake_host_compiling *how = &((const strake_host_policy *)policy)->compiling;
  const strake_kernel_key key = {.toolchain = &strake_host_toolchain, .target = how->target};
  return strake_jit_defines(key, !how->never, source, name, defines);
}
