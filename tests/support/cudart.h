// The CUDA runtime's streams and graphs, as an application beside Strake would own them.
#ifndef STRAKE_TESTS_SUPPORT_CUDART_H
#define STRAKE_TESTS_SUPPORT_CUDART_H

#include <cuda_runtime_api.h>

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stdexcept>

#include "support/fixture.h"

namespace strake_test {

inline void require(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorName(error));
}

// Points the runtime at the policy's device.
class CudaTest : public PolicyTest {
 protected:
  void SetUp() override {
    PolicyTest::SetUp();
    if (!policy()) return;
    cudaPointerAttributes attributes{};
    require(cudaPointerGetAttributes(&attributes, output(STRAKE_U8, 1).data()));
    device_ = attributes.device;
    require(cudaSetDevice(device_));
  }

  int device() const { return device_; }

 private:
  int device_ = 0;
};

// A stream that the default stream does not order, and a policy on it.
class Stream {
 public:
  explicit Stream(const strake_policy *parent) {
    require(cudaStreamCreateWithFlags(&handle_, cudaStreamNonBlocking));
    policy_ = policy_on(parent, handle_);
  }
  Stream(const Stream &) = delete;
  Stream &operator=(const Stream &) = delete;
  ~Stream() {
    policy_.reset();
    cudaStreamDestroy(handle_);
  }

  cudaStream_t handle() const { return handle_; }
  strake_policy *policy() const { return policy_.get(); }

 private:
  cudaStream_t handle_ = nullptr;
  OwnedPolicy policy_;
};

// Holds a stream's later work back until the end of its scope, then waits for that work. It gives
// way after `patience`, so that a call which wrongly waits for the stream does not hang the test.
class Latch {
 public:
  Latch(cudaStream_t stream, std::chrono::seconds patience) : stream_(stream), patience_(patience) {
    require(cudaLaunchHostFunc(stream, hold, this));
  }
  Latch(const Latch &) = delete;
  Latch &operator=(const Latch &) = delete;
  ~Latch() {
    {
      const std::lock_guard<std::mutex> lock(mutex_);
      open_ = true;
    }
    opened_.notify_all();
    EXPECT_EQ(cudaStreamSynchronize(stream_), cudaSuccess);
  }

 private:
  static void hold(void *self) {
    Latch &latch = *static_cast<Latch *>(self);
    std::unique_lock<std::mutex> lock(latch.mutex_);
    latch.opened_.wait_for(lock, latch.patience_, [&] { return latch.open_; });
  }

  cudaStream_t stream_;
  std::chrono::seconds patience_;
  std::mutex mutex_;
  std::condition_variable opened_;
  bool open_ = false;
};

// Captures a stream, in the strictest mode, from construction until end_capture().
class Graph {
 public:
  explicit Graph(cudaStream_t stream) : stream_(stream) {
    require(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  }
  Graph(const Graph &) = delete;
  Graph &operator=(const Graph &) = delete;
  ~Graph() {
    if (executable_) cudaGraphExecDestroy(executable_);
    if (graph_) cudaGraphDestroy(graph_);
  }

  void end_capture() {
    require(cudaStreamEndCapture(stream_, &graph_));
    require(cudaGraphInstantiateWithFlags(&executable_, graph_, 0));
  }

  void launch(cudaStream_t stream) const { require(cudaGraphLaunch(executable_, stream)); }

 private:
  cudaStream_t stream_;
  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t executable_ = nullptr;
};

}  // namespace strake_test

#endif
