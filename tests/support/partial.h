// A backend from outside the library need not do everything.
#ifndef STRAKE_TESTS_SUPPORT_PARTIAL_H
#define STRAKE_TESTS_SUPPORT_PARTIAL_H

#include <strake/status.h>

#include <memory>
#include <string>

namespace strake_test {

// While the result lives, an unexpected UNSUPPORTED skips the test. Failures before it stand, and
// those after it, which follow from the work not being done, are dropped.
std::shared_ptr<void> allow_unsupported();

// Any thread reports here a status that it did not want.
void note_unexpected(strake_status status, const std::string &message);

}  // namespace strake_test

#endif
