/* Function tables filled from a shared library that is opened at run time. */
#ifndef STRAKE_CUDA_LIBRARY_H
#define STRAKE_CUDA_LIBRARY_H

#include <dlfcn.h>

/* CUDA's headers rename many functions, as in cuMemAlloc_v2. These macros expand the name first,
 * so that the prototype and the symbol always belong together. */
#define STRAKE_QUOTE(name) #name
#define STRAKE_DECLARE_FUNCTION(name) __typeof__(&(name)) name;

/* Needs `library`, `table` and `missing` in scope. */
#define STRAKE_RESOLVE_FUNCTION(name) \
  if (!(table->name = (__typeof__(table->name))dlsym(library, STRAKE_QUOTE(name)))) missing = #name;

#endif
