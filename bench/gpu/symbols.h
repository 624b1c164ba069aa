// The driver's libraries are opened at run time, so that the CPU cells run without them.
#pragma once

#include <dlfcn.h>

#include <string>

#include "harness/cell.h"

namespace bench::gpu {

template <class Function>
Function *find_symbol(const std::string &library, const char *name) {
  void *handle = dlopen(library.c_str(), RTLD_NOW);
  void *symbol = handle ? dlsym(handle, name) : nullptr;
  if (!symbol) throw Skipped(dlerror());
  return reinterpret_cast<Function *>(symbol);
}

}  // namespace bench::gpu

#define FIND_SYMBOL(library, name) bench::gpu::find_symbol<decltype(name)>(library, #name)
