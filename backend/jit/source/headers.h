/* The headers that strake_header_define has named. */
#ifndef STRAKE_JIT_SOURCE_HEADERS_H
#define STRAKE_JIT_SOURCE_HEADERS_H

#include <stddef.h>
#include <stdint.h>

enum { STRAKE_MAX_HEADER_NAME = 255 };

/* It lasts as long as the process, since another thread may be compiling it. */
typedef struct strake_header {
  const struct strake_header *next;
  const char *text;
  char name[];
} strake_header;

/* The newest of that name, or NULL. */
const strake_header *strake_header_named(const char *name, size_t length);

/* Never 0, and new after each change to any header. */
uint64_t strake_headers_generation(void);

#endif
