// A backend that plans each job for an imagined GPU, and runs nothing.
#ifndef STRAKE_TESTS_INTERNAL_CUDA_PLANS_H
#define STRAKE_TESTS_INTERNAL_CUDA_PLANS_H

#include <strake/backend.h>

#include "support/fixture.h"

extern "C" {
#include "backend/cuda/plan.h"
}

namespace strake_test {

// Every SM that has a table, and one that takes the default table.
constexpr uint32_t kSms[] = {75, 80, 86, 89, 90, 100, 110, 120};

class Planner : public strake_policy {
 public:
  strake_gpu gpu{};
  strake_launch launch{};  // of the last job
  strake_launch empty_totals{};
  size_t slot_bytes = 0;

  explicit Planner(uint32_t sm, const char *tuning_file = "none") : strake_policy{&vtable()} {
    gpu.sm = gpu.target = sm;
    gpu.compiler = 1300;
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
    const strake_kernel_key &key = launch.request.key;
    for (size_t i = 0; i < STRAKE_MAX_CONSTANTS && key.text->constants[i]; i++)
      if (name == key.text->constants[i]) return key.constants[i];
    throw std::out_of_range(name);
  }

 private:
  static strake_status fill(strake_policy *policy, const strake_fill_job *job) {
    auto *self = static_cast<Planner *>(policy);
    strake_fill_plan plan;
    if (const char *memset_route = strake_plan_fill(&self->gpu, job, &plan.launch))
      plan.launch.route = memset_route;
    else
      strake_plan_fill_piece(job, 0, &plan);
    self->launch = plan.launch;
    return STRAKE_OK;
  }

  static strake_status transform(strake_policy *policy, const strake_transform_job *job) {
    auto *self = static_cast<Planner *>(policy);
    strake_transform_plan plan;
    strake_plan_transform(&self->gpu, job, &plan);
    self->launch = plan.launch;
    return STRAKE_OK;
  }

  static strake_status copy_if(strake_policy *policy, const strake_copy_if_job *job) {
    auto *self = static_cast<Planner *>(policy);
    strake_copy_if_plan plan{};
    const strake_status status = strake_plan_copy_if(&self->gpu, &job->transform, &plan);
    self->launch = plan.launch;
    return status;
  }

  static strake_status scan(strake_policy *policy, const strake_scan_job *job) {
    strake_segmented_job whole{};
    whole.scan = *job;
    return segmented_scan(policy, &whole);
  }

  static strake_status segmented_scan(strake_policy *policy, const strake_segmented_job *job) {
    auto *self = static_cast<Planner *>(policy);
    strake_scan_plan plan{};
    const strake_status status = strake_plan_scan(&self->gpu, job, &plan);
    self->launch = plan.launch;
    self->slot_bytes = plan.slot_bytes;
    strake_plan_empty_totals(&plan, &self->empty_totals);
    return status;
  }

  static const strake_backend &vtable() {
    static const strake_backend backend = [] {
      strake_backend made{};
      made.size = sizeof made;
      made.name = "planner";
      made.fill = fill;
      made.transform = transform;
      made.scan = scan;
      made.segmented_scan = segmented_scan;
      made.copy_if = copy_if;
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
