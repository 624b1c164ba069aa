// The same tests on Thrust's CUDA system, and those that need nvcc.
#include "thrust/left_test.cpp"
#include "thrust/taken_test.cpp"

namespace strake_test {
namespace {

// It ends long after a call on another stream would have started.
__global__ void store_late(int *item) {
  for (const long long start = clock64(); clock64() - start < 50'000'000;) continue;
  *item = 5;
}

TEST_P(ThrustOnGpu, ACallThatStaysWithThrustRunsOnThePolicysStream) {
  cudaStream_t stream;
  ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
  strake_policy *on_stream;
  ASSERT_TRUE(succeeds(strake_policy_on(policy(), stream, &on_stream)));
  Vector<int> items(1, 0);
  const auto par = strake::par_nosync(on_stream);
  thrust::transform(par, items.begin(), items.end(), items.begin(), Triple{});  // loads its kernel
  store_late<<<1, 1, 0, stream>>>(items.data().get());
  thrust::transform(par, items.begin(), items.end(), items.begin(), Triple{});
  EXPECT_EQ(thrust::reduce(par, items.begin(), items.end()), 15);
  strake_policy_close(on_stream);
  cudaStreamDestroy(stream);
}

TEST_P(ThrustOnGpu, AHostPolicyRefusesADeviceVector) {
  strake_policy *host;
  ASSERT_TRUE(succeeds(strake_policy_open("seq", &host)));
  Vector<int> items(9);
  EXPECT_TRUE(throws_invalid([&] { thrust::sort(strake::par(host), items.begin(), items.end()); },
                             "reach"));
  strake_policy_close(host);
}

}  // namespace
}  // namespace strake_test
