/* Places the user's source in a kernel's text, with its lines and columns unchanged. */
#ifndef STRAKE_JIT_USER_SOURCE_H
#define STRAKE_JIT_USER_SOURCE_H

#include <stdbool.h>
#include <stdio.h>
#include <strake/status.h>

/* The file name that compilers report for the source, and the prefix that its names get. */
#define STRAKE_SOURCE_FILE "<source>"
#define STRAKE_PRIVATE_PREFIX "strake_user_"

enum { STRAKE_PARAMETER_TYPE_SIZE = 320, STRAKE_STANDARD_HEADERS = 8 };

/* The headers that source may include, since every prelude has their contents. */
extern const char *const strake_standard_headers[STRAKE_STANDARD_HEADERS];

/* Writes the source with its file-scope names made private. For C++, compound literals become
 * braced constructions. */
void strake_user_source_open(const char *source, bool for_cxx, FILE *text);

/* Ends the reach of the source's names and macros. */
void strake_user_source_close(const char *source, FILE *text);

/* The type of a function's parameter, where that is plain words such as `unsigned int`. */
bool strake_parameter_type(const char *source, const char *function, size_t index,
                           char type[STRAKE_PARAMETER_TYPE_SIZE]);

/* COMPILE if the source includes a file, whose contents the kernel cache would not follow. */
strake_status strake_check_includes(const char *source);

#endif
