/* What user source and the binding find in scope on the host. */
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

int abs(int);
long labs(long);
long long llabs(long long);
void *memcpy(void *, const void *, size_t);

#define STRAKE_AUTO __auto_type
#define STRAKE_ZERO \
  { 0 }
#define STRAKE_EXPORT __attribute__((visibility("default")))

/* The layout of the public strake_view. */
typedef struct strake_view {
  void *data;
  int64_t stride;
  uint32_t type;
  uint32_t kind;
} strake_view;
