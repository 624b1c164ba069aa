#include "from_thrust.h"

#include "support/fixture.h"

namespace strake_test {
namespace {

constexpr size_t kCount = 6;

// As the page writes it: empty if nothing changed, and without unwritten items at the end.
std::string describe_change(const std::string &name, const Items &before, const Items &after) {
  if (after.bytes() == before.bytes()) return "";
  const Number unwritten = poison(STRAKE_I32, 1).get(0);
  std::string text = ", `" + name + "` =";
  for (size_t i = 0; i < after.count(); i++)
    text += after.get(i) == unwritten ? " _" : " " + std::to_string(int(after.get(i)));
  return text.substr(0, text.find_last_not_of(" _") + 1);
}

class FromThrust : public PolicyTest {};
RUN_ON(FromThrust, all_specs());

TEST_P(FromThrust, EachRowHasItsStatedEffect) {
  const std::pair<std::string, Items> arrays[] = {
      {"x", numbers(STRAKE_I32, {3, 1, 4, 1, 5, 9})},
      {"y", numbers(STRAKE_I32, {2, 7, 1, 8, 2, 8})},
      {"keys", numbers(STRAKE_I32, {1, 1, 2, 2, 2, 3})},
      {"order", numbers(STRAKE_I32, {5, 3, 0, 1, 4, 2})},
      {"out", poison(STRAKE_I32, kCount)},
      {"out2", poison(STRAKE_I32, kCount)}};
  size_t number = 0;
  for (;; number++) {
    std::vector<std::unique_ptr<Buffer>> buffers;
    for (const auto &array : arrays)
      buffers.push_back(std::make_unique<Buffer>(target(), array.second));
    const auto view = [&](size_t i) { return buffers[i]->view(); };
    Items result = poison(STRAKE_I32, 1);
    const thrust_scope scope = {policy(), kCount,  view(0),
                                view(1),  view(2), view(3),
                                view(4),  view(5), strake_result(STRAKE_I32, result.at(0))};
    const thrust_row row = run_thrust_row(&scope, number);
    if (!row.name) break;
    SCOPED_TRACE(row.name);
    EXPECT_TRUE(succeeds(row.status));

    std::string effect;
    for (size_t i = 0; i < buffers.size(); i++) {
      Items after = poison(STRAKE_I32, kCount);
      require(strake_copy(policy(), after.at(0), buffers[i]->data(), after.bytes().size()));
      effect += describe_change(arrays[i].first, arrays[i].second, after);
    }
    effect += describe_change("result", poison(STRAKE_I32, 1), result);
    EXPECT_EQ(effect.erase(0, 2), row.effect);
  }
  EXPECT_GT(number, 0U);
}

}  // namespace
}  // namespace strake_test
