// Source in the style of real headers, and a C compiler's word on what it means.
#ifndef STRAKE_TESTS_SUPPORT_C_TEXTS_H
#define STRAKE_TESTS_SUPPORT_C_TEXTS_H

#include <string>
#include <vector>

namespace strake_test {

// Each has a function or macro `f` of one number.
struct CText {
  const char *name;
  const char *text;
};
const std::vector<CText> &c_texts();

constexpr double kTextInputs[] = {2.75, 0.1, -3.5};

// What f gives for each of those, in a program that `cc` builds from the standard headers and the
// text. Throws if it does not build.
std::vector<double> values_by_cc(const std::string &text);

}  // namespace strake_test

#endif
