/* What the libFuzzer targets share. .ci/steps/fuzz.sh builds and runs them. */
#ifndef STRAKE_TESTS_FUZZ_H
#define STRAKE_TESTS_FUZZ_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define CHECK(condition)                                                \
  do {                                                                  \
    if (condition) break;                                               \
    fprintf(stderr, "%s:%d: not %s\n", __FILE__, __LINE__, #condition); \
    abort();                                                            \
  } while (0)

/* From malloc, so that a read past its NUL is seen. */
static inline char *as_string(const uint8_t *data, size_t size) {
  char *text = strndup((const char *)data, size);
  CHECK(text);
  return text;
}

#endif
