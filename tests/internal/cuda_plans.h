// The cuda backend on an imagined GPU: it plans each job, and runs nothing.
#ifndef STRAKE_TESTS_INTERNAL_CUDA_PLANS_H
#define STRAKE_TESTS_INTERNAL_CUDA_PLANS_H

#include <strake/backend.h>

#include <functional>

#include "support/fixture.h"

extern "C" {
#include "backend/cuda/policy.h"
}

namespace strake_test {

// Every SM whose rows or limits differ from the others'.
constexpr uint32_t kSms[] = {75, 80, 86, 89, 90, 100, 110, 120};

class Planner : public strake_cuda_policy {
 public:
  strake_policy *const policy = &base;
  // Sees each plan, while what its launches point to is alive.
  std::function<strake_status(const strake_cuda_plan &)> on_plan;
  // Of the last plan.
  strake_launch launch{};
  strake_tuning_key key{};
  std::string route;
  size_t tile_state_bytes = 0;
  size_t workspace_bytes = 0;

  explicit Planner(uint32_t sm, const char *tuning_file = "none") : strake_cuda_policy{} {
    base.backend = &vtable();
    inspect = keep;
    gpu.sm = gpu.target = sm;
    gpu.compiler = 1300;
    gpu.processors = 132;
    gpu.shared_bytes = strake_sm_shared_bytes(sm);
    gpu.max_pitch = INT32_MAX;
    require(strake_tuning_load(sm, tuning_file, &gpu.tuning));
  }
  Planner(const Planner &) = delete;
  Planner &operator=(const Planner &) = delete;
  ~Planner() { strake_tuning_release(gpu.tuning); }

  // An address that is never touched.
  static char *address(size_t array, size_t offset = 0) {
    return reinterpret_cast<char *>(((array + 1) << 42) + offset);
  }

  uint32_t constant(const std::string &name) const {
    const strake_kernel_key &kernel = launch.request.key;
    for (size_t i = 0; i < STRAKE_MAX_CONSTANTS; i++)
      if (kernel.text->constants[i] && name == kernel.text->constants[i])
        return kernel.constants[i];
    throw std::out_of_range(name);
  }

 private:
  size_t borrowed_ = 0;  // temporaries, which must lie apart

  static strake_status keep(strake_cuda_policy *given, const strake_cuda_plan *plan) {
    auto *self = static_cast<Planner *>(given);
    self->launch = plan->launches[plan->count - 1];
    self->key = plan->key;
    self->route = plan->route;
    self->tile_state_bytes = plan->tile_state_bytes;
    self->workspace_bytes = plan->workspace_bytes;
    return self->on_plan ? self->on_plan(*plan) : STRAKE_OK;
  }

  // The backend's own algorithms, with memory that is never touched.
  static const strake_backend &vtable() {
    static const strake_backend backend = [] {
      strake_backend made = strake_cuda_backend;
      made.check_host = nullptr;
      made.borrow = [](strake_policy *policy, size_t, void **memory) {
        *memory = address(20 + reinterpret_cast<Planner *>(policy)->borrowed_++);
        return STRAKE_OK;
      };
      made.give_back = [](strake_policy *policy, void *, size_t) {
        reinterpret_cast<Planner *>(policy)->borrowed_--;
      };
      made.copy = [](strake_policy *, void *, const void *, size_t) { return STRAKE_OK; };
      return made;
    }();
    return backend;
  }
};

inline strake_scan_args planned_scan(strake_type type, size_t n) {
  strake_scan_args args{};
  args.n = n;
  args.in[0] = strake_array(type, Planner::address(0));
  args.out = strake_array(type, Planner::address(1));
  return args;
}

}  // namespace strake_test

#endif
