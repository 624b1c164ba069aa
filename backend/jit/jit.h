/* Kernels compiled at run time. A kernel's text is the toolchain's prelude, the user's source, the
 * binding, the request's constants as #defines, and then the kernel's own files. */
#ifndef STRAKE_JIT_JIT_H
#define STRAKE_JIT_JIT_H

#include "backend/jit/binding.h"
#include "backend/jit/source/includes.h"

enum { STRAKE_MAX_CONSTANTS = 19, STRAKE_STAMP_SIZE = 512, STRAKE_MAX_STAND_INS = 4 };

typedef struct strake_kernel_key strake_kernel_key;

typedef struct strake_toolchain {
  const char *const *prelude; /* embedded files, ending with NULL */
  const char *epilogue;
  bool is_cxx;
  /* Writes the options and the target: all else that decides the image, but for the compiler. */
  void (*describe)(const strake_kernel_key *key, FILE *description);
  /* Names the compiler's exact build. UNAVAILABLE, saying what to install, if there is none. */
  strake_status (*identify)(char stamp[STRAKE_STAMP_SIZE]);
  /* Sets `image`, or returns COMPILE and sets `log`. */
  strake_status (*compile)(const strake_kernel_key *key, strake_blob text, strake_blob *image,
                           strake_blob *log);
  /* Kernels are never unloaded, since queued work and graphs may still use them. */
  strake_status (*load)(const strake_kernel_key *key, strake_blob image, const void **kernel);
  /* As `compile`, but gives the preprocessor's output for the files alone, which follow `macros`.
   */
  strake_status (*preprocess)(const strake_kernel_key *key, strake_blob macros,
                              const strake_source_files *files, strake_blob *output,
                              strake_blob *log);
  /* Optional: the targets whose kernels in a bundle may stand in for the key's, the best first. */
  size_t (*list_stand_ins)(const strake_kernel_key *key, uint32_t targets[STRAKE_MAX_STAND_INS]);
  /* The compiler is another process, so only a load shows that its output is sound. */
  bool loads_before_storing;
} strake_toolchain;

typedef struct strake_kernel_text {
  const char *name;                            /* for the log */
  const char *const *files;                    /* embedded files, ending with NULL */
  const char *constants[STRAKE_MAX_CONSTANTS]; /* macro names for the key's constants, or NULL */
} strake_kernel_text;

/* An element of `constants`, for an enumerator that has the macro's name. */
#define STRAKE_CONSTANT(name) [name] = #name

/* Compared as bytes, so it has no padding. */
struct strake_kernel_key {
  const strake_toolchain *toolchain;
  const strake_kernel_text *text;
  uint32_t target;    /* for the toolchain: what to compile for */
  uint32_t device;    /* for the toolchain: where to load */
  uint32_t signature; /* if not 0, the macro STRAKE_SIGNATURE */
  uint32_t constants[STRAKE_MAX_CONSTANTS];
};

typedef struct strake_kernel_request {
  strake_kernel_key key;
  strake_binding binding;
} strake_kernel_request;

/* The loaded kernel: from memory, else a bundle, else the disk cache, else compiled. */
strake_status strake_jit_kernel(const strake_kernel_request *request, bool may_compile,
                                const void **kernel);

/* The same for several, of which any may be NULL. */
strake_status strake_jit_kernels(const strake_kernel_request *const *requests, size_t count,
                                 bool may_compile, const void **kernels);

/* Whether, for the key's toolchain and target, the source defines a function or macro `name`. */
strake_status strake_jit_defines(strake_kernel_key key, bool may_compile, const char *source,
                                 const char *name, bool *defines);

bool strake_same_request(const strake_kernel_request *a, const strake_kernel_request *b);

/* A stamp for the compiler in the file at `path`: its real name, size and date. */
void strake_stamp_file(const char *path, char stamp[STRAKE_STAMP_SIZE]);

#endif
