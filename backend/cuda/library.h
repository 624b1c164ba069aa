/* Function tables filled from a shared library that is opened at run time. */
#ifndef STRAKE_CUDA_LIBRARY_H
#define STRAKE_CUDA_LIBRARY_H

#include <dlfcn.h>
#include <stdatomic.h>
#include <strake/status.h>

/* CUDA's headers rename many functions, as in cuMemAlloc_v2. These macros expand the name first,
 * so that the prototype and the symbol always belong together. */
#define STRAKE_QUOTE(name) #name
// NOLINTNEXTLINE(bugprone-macro-parentheses): the second is a member's name
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define STRAKE_DECLARE_FUNCTION(name) __typeof__(&(name)) name;

/* Needs `library`, `table` and `missing` in scope. */
#define STRAKE_RESOLVE_FUNCTION(name) \
  if (!(table->name = (__typeof__(table->name))dlsym(library, STRAKE_QUOTE(name)))) missing = #name;

/* Starts as zeros. */
typedef struct strake_loader {
  atomic_bool is_loaded;
  atomic_int busy_process;
} strake_loader;

/* Runs `load`, on one thread at a time, unless it has succeeded before. A failure is not
 * remembered, since its cause may pass. */
strake_status strake_load_once(strake_loader *loader, strake_status (*load)(void));

/* On failure the last error is just the reason, for the caller to quote. */
strake_status strake_open_library(const char *path, void **library);

#endif
