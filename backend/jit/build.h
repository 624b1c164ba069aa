/* The making of one kernel's image: its source's expansion, and then its code. Each comes from a
 * bundle, else from the disk cache, else from the compiler. */
#ifndef STRAKE_JIT_BUILD_H
#define STRAKE_JIT_BUILD_H

#include "backend/jit/bundle.h"
#include "backend/jit/jit.h"
#include "backend/jit/source/user_source.h"

typedef struct strake_build {
  /* What the caller sets. */
  strake_kernel_request request;
  bool may_compile;
  bool may_load;                /* on the thread that builds */
  strake_bundle_writer *writer; /* if set, it gets all that the build made or found */

  strake_source_files files;
  bool is_from_bundle;
  strake_user_source source;
  strake_blob image;
  const void *kernel; /* if the image has been loaded */
} strake_build;

/* Takes the source's headers as they are now. Close the build even after a failure. */
strake_status strake_build_open(strake_build *build);
void strake_build_close(strake_build *build);

/* A request for a source and no kernel, which only strake_build_source takes. */
strake_kernel_request strake_source_request(strake_kernel_key key, const char *source);

/* Sets `source`. */
strake_status strake_build_source(strake_build *build);

/* Sets `image`, and unless that is from a bundle, `source`. */
strake_status strake_build_image(strake_build *build);

/* The error for what compile=never leaves a request without. */
strake_status strake_report_missing(const strake_kernel_request *request);

#endif
