// One call of each kind, for tests of what must hold of every algorithm.
#ifndef STRAKE_TESTS_SUPPORT_CALLS_H
#define STRAKE_TESTS_SUPPORT_CALLS_H

#include <functional>

#include "support/fixture.h"

namespace strake_test {

// What the calls read and write. All items are u32.
class CallData {
 public:
  static constexpr size_t kSegments = 100;

  CallData(strake_policy *policy, size_t count) : CallData(Target{policy}, count, 0) {}
  // `offset` is as for a Buffer.
  CallData(Target target, size_t count, size_t offset);

  // New inputs, and poisoned outputs.
  void reset(uint64_t seed);
  void poison_outputs();
  // All that a call may write, on the host too.
  Items outputs() const;
  bool is_unwritten() const;

  strake_view in() const { return in_.view(); }
  strake_view keys() const { return keys_.view(); }
  strake_view offsets(size_t first = 0) const { return offsets_.view(first); }
  strake_view limit() const { return limit_.view(); }
  strake_view out() const { return outputs_.view(); }
  strake_view second_out() const { return outputs_.view(n); }
  strake_view totals() const { return outputs_.view(2 * n); }
  strake_view host_totals() { return strake_result(STRAKE_U32, host_totals_.at(0)); }

  const size_t n;

 private:
  strake_policy *policy_;
  Buffer in_, keys_, offsets_, limit_;
  Buffer outputs_;
  Items host_totals_;
};

struct Call {
  std::string name;
  const char *algorithm;  // whose tuning rows its last step takes
  bool returns_to_host;
  bool is_composed;  // of steps, of which only the last writes the outputs
  bool has_limit;
  // Allocates nothing itself.
  std::function<strake_status(strake_policy *policy, CallData &data)> run;
};
// A call that takes a limit is here twice: as "scan", say, and as "scan_limited".
const std::vector<Call> &every_call();
const Call &call_named(const std::string &name);

// The outputs that seq gives after reset(seed).
Items expected_outputs(const Call &call, size_t n, uint64_t seed);

OwnedPolicy warm_up_policy(strake_policy *policy);
OwnedPolicy compiler_policy(const char *targets);
std::string saved_bundle(strake_policy *compiler);

// Scans 1, -5 and 3 by the `max`, by magnitude, that a header defines.
int last_of_scan_by_header(Target target);

}  // namespace strake_test

#endif
