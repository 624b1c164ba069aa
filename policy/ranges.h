/* What backends need to know of a histogram's range to avoid its division. */
#ifndef STRAKE_POLICY_RANGES_H
#define STRAKE_POLICY_RANGES_H

#include <stdbool.h>

/* Whether high - low is so far from the ends of a double that no product or quotient overflows, and
 * none that underflows can change a bin. */
static inline bool strake_is_moderate_width(double width) {
  return width > 0x1p-500 && width < 0x1p500;
}

#endif
