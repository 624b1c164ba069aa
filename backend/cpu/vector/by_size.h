/* Loops over items whose size is known only at run time. */
#ifndef STRAKE_CPU_BY_SIZE_H
#define STRAKE_CPU_BY_SIZE_H

/* Calls an inlined function with `size` as its last argument, and a constant where it is common. */
#define STRAKE_BY_SIZE(size, function, ...)      \
  switch (size) {                                \
    case 1: function(__VA_ARGS__, 1); break;     \
    case 2: function(__VA_ARGS__, 2); break;     \
    case 4: function(__VA_ARGS__, 4); break;     \
    case 8: function(__VA_ARGS__, 8); break;     \
    default: function(__VA_ARGS__, size); break; \
  }

#endif
