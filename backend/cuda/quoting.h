/* NVRTC cannot stop after preprocessing. So a source file is rewritten as string literals, which
 * the preprocessor joins into its own output: directives choose among them, and each use of a name
 * that may be a macro is expanded and then quoted by the # operator. */
#ifndef STRAKE_CUDA_QUOTING_H
#define STRAKE_CUDA_QUOTING_H

#include "backend/jit/source/includes.h"

/* These stand around the #include of the quoted source. */
#define STRAKE_QUOTING_START                              \
  "#define STRAKE_QUOTED(...) #__VA_OPT__(__VA_ARGS__)\n" \
  "extern __attribute__((device)) const char strake_text[] =\n"
#define STRAKE_QUOTING_END "\n;\n"

/* Free the result with strake_source_files_free, even after a failure. */
strake_status strake_quote_files(const strake_source_files *files, strake_source_files *quoted);

/* The text of the one initialised array of bytes in that PTX. The caller frees text->data. */
strake_status strake_read_ptx_text(const char *ptx, strake_blob *text);

#endif
