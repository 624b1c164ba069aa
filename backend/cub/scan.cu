// Integer scans and reductions. Plain sums of 4- and 8-byte arrays take CUB's tuned kernels, and
// all else shares one scan.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include "integers.cuh"

namespace strake_cub {
namespace {

// The scan is an exclusive one of n + 1 items. So prefix i is known to the thread that reads item
// i, which makes it safe in place, and prefix n is the total.
struct Problem {
  size_t n;
  IntegerView in, out, init, total;
  IntegerOperator op;
  bool exclusive;

  __device__ uint64_t operator()(size_t i) const {
    return i < n ? op.accumulator.convert(in.load(i)) : 0;
  }

  __device__ uint64_t start() const { return op.accumulator.convert(init.load(0)); }

  __device__ void store_total(uint64_t value) const {
    total.store(0, op.accumulator.convert(value));
  }

  __device__ void store_prefix(size_t i, uint64_t prefix) const {
    if (i == n) return store_total(prefix);
    out.store(i, op.accumulator.convert(exclusive ? prefix : op(prefix, (*this)(i))));
  }
};

// An output iterator, which is also its own reference.
struct Prefixes {
  using iterator_category = std::random_access_iterator_tag;
  using value_type = uint64_t;
  using difference_type = ptrdiff_t;
  using pointer = void;
  using reference = Prefixes;

  Problem problem;
  size_t index;

  __host__ __device__ Prefixes operator+(size_t step) const { return {problem, index + step}; }
  __device__ Prefixes operator[](size_t step) const { return *this + step; }
  __device__ Prefixes operator*() const { return *this; }
  __device__ void operator=(uint64_t prefix) const { problem.store_prefix(index, prefix); }
};

// The head of the scratch.
struct alignas(256) Values {
  uint64_t carried;  // into a scan, or out of a reduction
  uint64_t result;   // a total on its way to the host
};

__global__ void begin_scan(Problem problem, Values *values) { values->carried = problem.start(); }

// A 4-byte sum sets only the low half of `carried`.
__global__ void end_sum(Problem problem, Values *values) {
  const IntegerView sum = {reinterpret_cast<char *>(&values->carried), 0, 0,
                           problem.op.accumulator};
  problem.store_total(problem.op(problem.start(), sum.load(0)));
}

// One of CUB's calls, which only sets `bytes` if `scratch` is null.
struct Launch {
  const strake_scan_job &job;
  const Problem &problem;
  Values *values;
  void *scratch;
  size_t &bytes;
  cudaStream_t stream;

  cudaError_t run() const {
    const bool is_wide = problem.op.accumulator.size == 8;
    if (job.op != STRAKE_OP_ADD || !is_plain(job.in[0]) || job.n > INT32_MAX) return scan_any();
    if (job.out.kind == STRAKE_VIEW_NONE) return is_wide ? sum<uint64_t>() : sum<uint32_t>();
    if (!is_plain(job.out) || job.init.kind || job.total.kind) return scan_any();
    return is_wide ? scan_sums<uint64_t>() : scan_sums<uint32_t>();
  }

  bool is_plain(strake_view view) const {
    const size_t size = problem.op.accumulator.size;
    return view.kind == STRAKE_VIEW_ARRAY && size >= 4 && host->type_size(view.type) == size;
  }

  uint64_t *carried() const { return values ? &values->carried : nullptr; }

  cudaError_t scan_any() const {
    if (scratch) begin_scan<<<1, 1, 0, stream>>>(problem, values);
    RETURN_IF_FAILED(cudaGetLastError());
    const auto items =
        thrust::make_transform_iterator(thrust::counting_iterator<size_t>(0), problem);
    return cub::DeviceScan::ExclusiveScan(scratch, bytes, items, Prefixes{problem, 0}, problem.op,
                                          cub::FutureValue<uint64_t>(carried()), job.n + 1, stream);
  }

  template <class T>
  cudaError_t scan_sums() const {
    T *in = static_cast<T *>(job.in[0].data), *out = static_cast<T *>(job.out.data);
    const int n = static_cast<int>(job.n);
    return job.exclusive ? cub::DeviceScan::ExclusiveSum(scratch, bytes, in, out, n, stream)
                         : cub::DeviceScan::InclusiveSum(scratch, bytes, in, out, n, stream);
  }

  template <class T>
  cudaError_t sum() const {
    T *in = static_cast<T *>(job.in[0].data), *out = reinterpret_cast<T *>(carried());
    RETURN_IF_FAILED(
        cub::DeviceReduce::Sum(scratch, bytes, in, out, static_cast<int>(job.n), stream));
    if (scratch) end_sum<<<1, 1, 0, stream>>>(problem, values);
    return cudaGetLastError();
  }
};

bool is_integer(strake_type type) { return type >= STRAKE_I8 && type <= STRAKE_U64; }

strake_status refuse(const char *name, const char *reason) {
  return host->fail(STRAKE_ERROR_UNSUPPORTED,
                    "%s: the cub backend %s; the cuda backend has no such limit", name, reason);
}

strake_status check_supported(const strake_scan_job &job) {
  if (job.source) return refuse("source", "compiles nothing");
  const std::pair<const char *, strake_view> views[] = {
      {"in[0]", job.in[0]}, {"out", job.out}, {"init", job.init}, {"total", job.total}};
  for (const auto &[name, view] : views)
    if (view.kind && (!is_integer(view.type) || view.kind == STRAKE_VIEW_POINTER))
      return refuse(name, "scans only integers");
  return is_integer(job.accumulator) ? STRAKE_OK : refuse("accumulator", "scans only integers");
}

Problem problem_of(const strake_scan_job &job) {
  const IntegerOperator op = {job.op, IntegerType::of(job.accumulator)};
  return {job.n,
          IntegerView::of(job.in[0]),
          IntegerView::of(job.out),
          job.init.kind ? IntegerView::of(job.init) : IntegerView::constant(op.identity()),
          IntegerView::of(job.total),
          op,
          job.exclusive || job.out.kind == STRAKE_VIEW_NONE};
}

cudaError_t queue(Call &call, const strake_scan_job &job) {
  Problem problem = problem_of(job);
  size_t bytes = 0;
  RETURN_IF_FAILED((Launch{job, problem, nullptr, nullptr, bytes, call.stream()}.run()));
  void *memory = nullptr;
  RETURN_IF_FAILED(call.take_scratch(sizeof(Values) + bytes, &memory));
  auto *values = static_cast<Values *>(memory);
  const bool is_for_host = job.total.kind == STRAKE_VIEW_RESULT;
  if (is_for_host) problem.total.data = reinterpret_cast<char *>(&values->result);
  RETURN_IF_FAILED((Launch{job, problem, values, values + 1, bytes, call.stream()}.run()));
  if (!is_for_host) return cudaSuccess;
  RETURN_IF_FAILED(cudaMemcpyAsync(job.total.data, &values->result, problem.total.type.size,
                                   cudaMemcpyDeviceToHost, call.stream()));
  return cudaStreamSynchronize(call.stream());
}

}  // namespace

strake_status scan(Call &call, strake_scan_job job) {
  RETURN_IF_FAILED(check_supported(job));
  if (job.total.kind == STRAKE_VIEW_RESULT) RETURN_IF_FAILED(call.check_may_wait("total"));
  RETURN_IF_FAILED(call.reach("in[0]", &job.in[0], job.n));
  RETURN_IF_FAILED(call.reach("out", &job.out, job.n));
  RETURN_IF_FAILED(call.reach("init", &job.init, 1));
  RETURN_IF_FAILED(call.reach("total", &job.total, 1));
  return status_of(queue(call, job));
}

}  // namespace strake_cub
