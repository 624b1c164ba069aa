/* The library's algorithms and the fields of their arguments, by name. */
#ifndef STRAKE_PYTHON_ALGORITHMS_H
#define STRAKE_PYTHON_ALGORITHMS_H

#include <strake/strake.h>

typedef enum field_kind { WORD, HALF_WORD, FLAG, REAL, TEXT, VIEW } field_kind;

typedef struct field {
  const char *name;
  field_kind kind;
  size_t offset, size;
  size_t count; /* of an array's items, else 0 */
} field;

typedef struct algorithm {
  const char *name;
  strake_status (*run)(strake_policy *policy, const void *args);
  size_t size;
  const field *fields; /* up to one with no name */
} algorithm;

enum { MAX_ARGS_BYTES = 1024 };

/* NULL if there is none. */
const algorithm *algorithm_named(const char *name);

#endif
