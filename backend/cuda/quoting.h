/* NVRTC cannot stop after preprocessing. So a source file is rewritten as string literals, which
 * the preprocessor joins into its own output: directives choose among them, and each use of a name
 * that may be a macro is expanded and then quoted by the # operator. */
#ifndef STRAKE_CUDA_QUOTING_H
#define STRAKE_CUDA_QUOTING_H

#include "backend/jit/source/includes.h"

/* These stand around the #include of the quoted source. An older NVRTC does not expand what
 * __VA_OPT__ quotes, and so cannot take a macro whose parentheses do not balance. */
#define STRAKE_QUOTING_START                                        \
  "#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208\n" \
  "#define STRAKE_QUOTED(...) #__VA_OPT__(__VA_ARGS__)\n"           \
  "#else\n"                                                         \
  "#define STRAKE_AS_STRING(...) #__VA_ARGS__\n"                    \
  "#define STRAKE_QUOTED(...) STRAKE_AS_STRING(__VA_ARGS__)\n"      \
  "#endif\n"                                                        \
  "extern __attribute__((device)) const char strake_text[] =\n"
#define STRAKE_QUOTING_END "\n;\n"

/* Free the result with strake_source_files_free, even after a failure. */
strake_status strake_quote_files(const strake_source_files *files, strake_source_files *quoted);

/* The text of the one initialised array of bytes in that PTX. The caller frees text->data. */
strake_status strake_read_ptx_text(const char *ptx, strake_blob *text);

#endif
