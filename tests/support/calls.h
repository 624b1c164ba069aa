// One call of each kind, for tests of what must hold of every algorithm.
#ifndef STRAKE_TESTS_SUPPORT_CALLS_H
#define STRAKE_TESTS_SUPPORT_CALLS_H

#include "support/fixture.h"

namespace strake_test {

// What the calls read and write. All items are u32.
class CallData {
 public:
  static constexpr size_t kSegments = 100;

  CallData(strake_policy *policy, size_t n);

  // New inputs, and poisoned outputs.
  void reset(uint64_t seed);
  // All that a call may write, on the host too.
  Items outputs() const;
  bool is_unwritten() const;

  strake_view in() const { return inputs_.view(); }
  strake_view keys() const { return inputs_.view(n); }
  strake_view offsets() const { return inputs_.view(2 * n); }
  strake_view out() const { return outputs_.view(); }
  strake_view second_out() const { return outputs_.view(n); }
  strake_view totals() const { return outputs_.view(2 * n); }
  strake_view host_totals() { return strake_result(STRAKE_U32, host_totals_.at(0)); }

  const size_t n;

 private:
  strake_policy *policy_;
  Buffer inputs_;
  Buffer outputs_;
  Items host_totals_;
};

struct Call {
  const char *name;
  bool returns_to_host;
  // Allocates nothing itself.
  strake_status (*run)(strake_policy *policy, CallData &data);
};
const std::vector<Call> &every_call();
const Call &call_named(const std::string &name);

// The outputs that seq gives after reset(seed).
Items expected_outputs(const Call &call, size_t n, uint64_t seed);

OwnedPolicy warm_up_policy(strake_policy *policy);

}  // namespace strake_test

#endif
