/* A source and the headers that it may reach, as files for a compiler's preprocessor. */
#ifndef STRAKE_JIT_SOURCE_INCLUDES_H
#define STRAKE_JIT_SOURCE_INCLUDES_H

#include <strake/status.h>

#include "backend/jit/hash.h"
#include "policy/files.h"

/* The name that compilers report for the source. A header's is in <> too. */
#define STRAKE_SOURCE_FILE "<source>"

/* File i is included by this name, so that no user's name becomes a path. */
#define STRAKE_HEADER_FILE "strake_header_"
#define STRAKE_HEADER_FILE_FORMAT STRAKE_HEADER_FILE "%zu.h"
enum { STRAKE_HEADER_FILE_SIZE = 40 };

/* An #include of <assert.h> becomes a #define of this. */
#define STRAKE_ASSERT_MARK "STRAKE_HAS_ASSERT"

/* The source is the first. Each starts with a #line. An #include of a standard header is gone, and
 * one of an unknown header is an #error, so that it counts only where the compiler reaches it. */
typedef struct strake_source_files {
  size_t count;
  strake_blob *texts;
} strake_source_files;

strake_status strake_source_files_of(const char *source, strake_source_files *files);
void strake_source_files_free(strake_source_files *files);

/* Includes the headers of libc that are in no prelude, if a file or an expansion asks for them. */
void strake_write_libc_includes(const char *text, FILE *out);

/* False only if the source includes nothing. */
bool strake_may_include(const char *source);

strake_digest strake_source_files_digest(const strake_source_files *files);

/* False if no preprocessor could make the name from them. */
bool strake_source_files_may_define(const strake_source_files *files, const char *name);

#endif
