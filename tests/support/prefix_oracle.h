// The order in which a scan combines items, computed straight from its definition.
#ifndef STRAKE_TESTS_SUPPORT_PREFIX_ORACLE_H
#define STRAKE_TESTS_SUPPORT_PREFIX_ORACLE_H

#include <functional>

#include "support/items.h"

namespace strake_test {

using Combine = std::function<void(const void *earlier, const void *later, void *result)>;

// P(0) to P(n). P(i) folds from the left: `init` unless it is null, then the aligned power-of-two
// blocks that make up the first i items, largest first, each of them a balanced tree. Without
// `init`, P(0) is left poisoned.
Items prefixes(const Items &items, const Combine &combine, const void *init);

}  // namespace strake_test

#endif
