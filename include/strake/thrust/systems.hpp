/* Hands a call to one of Thrust's own systems, once it is known to suit the policy. */
#ifndef STRAKE_THRUST_SYSTEMS_HPP
#define STRAKE_THRUST_SYSTEMS_HPP

#include <thrust/execution_policy.h>

#include <strake/thrust/call.hpp>

/* One program may have files of both kinds. */
#if defined(__CUDACC__) && THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_CUDA
#define STRAKE_THRUST_HAS_CUDA 1
#define STRAKE_THRUST_SYSTEMS with_cuda
#include <thrust/system/cuda/error.h>
#else
#define STRAKE_THRUST_HAS_CUDA 0
#define STRAKE_THRUST_SYSTEMS without_cuda
#endif

namespace strake::adapter {
inline namespace STRAKE_THRUST_SYSTEMS {

/* In this type, lookup by argument finds only Thrust's public algorithm. */
template <class System>
const thrust::execution_policy<System> &as_base(const thrust::execution_policy<System> &system) {
  return system;
}

template <class T, class... Arguments>
constexpr bool is_an_item = (std::is_same_v<T, input_t<Arguments>> || ...);

/* Any argument may be the end of a range, so the byte before it will do. A pointer is a value, and
 * no range, if a range holds such pointers. */
template <bool skips_host, class Reaches, class... Arguments>
void check_reach(Reaches reaches, const Arguments &...arguments) {
  const auto check_one = [&]([[maybe_unused]] const auto &argument) {
    using Argument = std::decay_t<decltype(argument)>;
    if constexpr (is_contiguous<Argument> && !is_an_item<Argument, Arguments...> &&
                  !(skips_host && is_on_host<Argument>)) {
      const char *byte = static_cast<const char *>(address_of(argument));
      if (byte && !reaches(byte) && !reaches(byte - 1))
        fail(STRAKE_ERROR_INVALID, "policy: it cannot reach the memory of one of the ranges");
    }
  };
  (check_one(arguments), ...);
}

template <bool may_use_device, class Run, class... Arguments>
auto on_host_system(strake_policy *policy, Run run, const Arguments &...arguments) {
  int device;
  void *stream;
  const strake_status status = strake_policy_stream(policy, &device, &stream);
  if (status == STRAKE_OK)
    fail(STRAKE_ERROR_INVALID,
         "policy: it runs on a GPU, but Strake cannot take this call, and Thrust would run it on "
         "the host");
  if (status != STRAKE_ERROR_UNSUPPORTED) check(status);
  check_reach<true>(host_can_read, arguments...);
  if constexpr (may_use_device && (is_on_device<Arguments> || ...))
    return run(as_base(thrust::device));
  else
    return run(as_base(thrust::host));
}

#if STRAKE_THRUST_HAS_CUDA
inline void check_cuda(cudaError_t error) {
  if (error != cudaSuccess) throw thrust::system_error(error, thrust::cuda_category());
}

/* Thrust launches on the current device. */
class current_device {
 public:
  explicit current_device(int device) : device_(device) {
    check_cuda(cudaGetDevice(&before_));
    if (before_ != device_) check_cuda(cudaSetDevice(device_));
  }
  current_device(const current_device &) = delete;
  current_device &operator=(const current_device &) = delete;
  ~current_device() {
    if (before_ != device_) cudaSetDevice(before_);
  }

  bool can_read(const void *address) const {
    cudaPointerAttributes attributes;
    check_cuda(cudaPointerGetAttributes(&attributes, address));
    if (attributes.type != cudaMemoryTypeUnregistered) return attributes.devicePointer;
    /* What a capture has allocated is not yet known to CUDA, nor is it the host's. */
    int reads_pageable;
    check_cuda(cudaDeviceGetAttribute(&reads_pageable, cudaDevAttrPageableMemoryAccess, device_));
    return reads_pageable || !host_can_read(address);
  }

 private:
  int device_, before_ = 0;
};

template <bool waits, class Run, class... Arguments>
auto on_cuda_system(strake_policy *policy, Run run, const Arguments &...arguments) {
  int device;
  void *stream;
  const strake_status status = strake_policy_stream(policy, &device, &stream);
  if (status == STRAKE_ERROR_UNSUPPORTED)
    fail(STRAKE_ERROR_INVALID,
         "policy: it runs on the host, but Strake cannot take this call, and Thrust would run it "
         "on a GPU; use par(policy).host()");
  check(status);
  const current_device gpu(device);
  check_reach<false>([&](const void *address) { return gpu.can_read(address); }, arguments...);
  if constexpr (waits)
    return run(as_base(thrust::cuda::par.on(static_cast<cudaStream_t>(stream))));
  else
    return run(as_base(thrust::cuda::par_nosync.on(static_cast<cudaStream_t>(stream))));
}
#endif

/* `run` takes the system. */
template <bool waits, bool is_host, class Run, class... Arguments>
auto on_thrusts_system(strake_policy *policy, Run run, const Arguments &...arguments) {
#if STRAKE_THRUST_HAS_CUDA
  if constexpr (!is_host && ((is_on_device<Arguments> || ...) || !(is_on_host<Arguments> || ...)))
    return on_cuda_system<waits>(policy, run, arguments...);
  else
#endif
    return on_host_system<!is_host>(policy, run, arguments...);
}

}  // namespace STRAKE_THRUST_SYSTEMS
}  // namespace strake::adapter

#endif
