// Fails each allocation, driver call and NVRTC call of a step in turn, in a new process each time.
#include <dlfcn.h>
#include <sys/mman.h>

#include <cstring>

#include "guest/guest.h"

namespace strake_test {
namespace {

struct Fault {
  stand_in_part part;
  bool for_memory;
  long skipped;
};

// What a child tells its parent.
struct Report {
  bool has_struck;
  long heap_blocks;
  long libraries;
};

bool is_one_of(const char *function, std::initializer_list<const char *> prefixes) {
  for (const char *prefix : prefixes)
    if (std::strncmp(function, prefix, std::strlen(prefix)) == 0) return true;
  return false;
}

bool is_right(strake_status status, Fault fault, const char *function) {
  if (status == STRAKE_OK && !stand_in.has_memory_pools && is_one_of(function, {"cuStreamSync"}))
    return true;  // it is part of freeing the old scratch
  // Strake gives back what it holds idle, and tries again.
  if (status == STRAKE_OK && fault.for_memory &&
      is_one_of(function, {"cuMemAlloc", "cuMemPool", "cuStreamGetCaptureInfo", "cuUserObject",
                           "cuGraphRetain"}))
    return true;
  // A temporary that cannot be given back after the work stays with the policy until it closes.
  if (status == STRAKE_OK && is_one_of(function, {"cuCtxGet", "cuCtxPush"}))
    return stand_in_calls("Launch") > 0;
  // A value that the driver cannot place is taken for the host's.
  if (status == STRAKE_OK && is_one_of(function, {"cuPointerGetAttribute"})) return true;
  // Nothing needs these to succeed: a cache, a buffer or a thread can be done without.
  if (status == STRAKE_OK)
    return is_one_of(function, {"heap", "cuThreadExchange", "cuCtxPop", "cuMemFree",
                                "cuEventRecord", "nvrtcDestroy"});
  if (is_one_of(function, {"cuDriverGetVersion", "nvrtcVersion", "nvrtcGetNum", "nvrtcGetSupp"}))
    return status == STRAKE_ERROR_UNAVAILABLE;
  if (fault.for_memory) return status == STRAKE_ERROR_MEMORY;
  return status == (is_one_of(function, {"cuInit", "nvrtc"}) ? STRAKE_ERROR_UNAVAILABLE
                                                             : STRAKE_ERROR_DEVICE);
}

class Trial {
 public:
  Trial(Fault fault, Report &report) : fault_(fault), report_(report) {}

  // Runs the step with the fault, and again without if it failed. `is_intact` looks in between.
  void step(
      const std::function<strake_status()> &action,
      const std::function<bool()> &is_intact = [] { return true; }) {
    const strake_status status = with_fault(action);
    if (!function_) return require(status);
    EXPECT_TRUE(is_right(status, fault_, function_))
        << function_ << " failed, which gave " << succeeds(status).message();
    if (status == STRAKE_OK) return;
    EXPECT_STRNE(strake_last_error(), "");
    EXPECT_TRUE(is_intact());
    require(action());
  }

  strake_status with_fault(const std::function<strake_status()> &action) {
    stand_in_fail(fault_.part, fault_.skipped, fault_.for_memory);
    const strake_status status = action();
    function_ = stand_in_stop_failing();
    report_.has_struck = function_;
    return status;
  }

  const char *function() const { return function_ ? function_ : ""; }
  bool in_heap() const { return fault_.part == STAND_IN_HEAP; }

  bool may_leak_on_the_device = false;

 private:
  Fault fault_;
  Report &report_;
  const char *function_ = nullptr;
};

using Scenario = std::function<void(Trial &)>;

class Faults : public Guest {
 protected:
  // Returns how many faults struck.
  long sweep(const Scenario &scenario, bool has_gpu = true, bool keeps_cache = false) {
    if (HasFailure()) return 0;
    keeps_cache_ = keeps_cache;
    if (keeps_cache) attempt(scenario, kNever);
    if (!attempt(scenario, kNever)) return 0;
    const Report clean = *report_;
    std::vector<Fault> faults;
    if (replaces_heap()) faults.push_back({STAND_IN_HEAP, true, 0});
    for (const stand_in_part part : {STAND_IN_DRIVER, STAND_IN_NVRTC})
      for (const bool for_memory : {true, false})
        if (has_gpu) faults.push_back({part, for_memory, 0});

    long struck = 0;
    for (Fault fault : faults)
      for (; !HasFailure() && attempt(scenario, fault) && report_->has_struck; fault.skipped++) {
        EXPECT_LE(report_->heap_blocks, clean.heap_blocks) << describe(fault);
        EXPECT_EQ(report_->libraries, clean.libraries) << describe(fault);
        struck++;
      }
    return struck;
  }

  // Not under a sanitizer.
  static bool replaces_heap() { return stand_in_calls("heap") > 0; }

  ~Faults() override { munmap(report_, sizeof *report_); }

 private:
  static constexpr Fault kNever = {STAND_IN_HEAP, true, -1};

  static std::string describe(Fault fault) {
    static const char *const parts[] = {"allocation ", "driver call ", "NVRTC call "};
    return parts[fault.part] + std::to_string(fault.skipped);
  }

  bool attempt(const Scenario &scenario, Fault fault) {
    if (!keeps_cache_)
      for (const std::string &entry : files_under(std::getenv("STRAKE_CACHE_DIR")))
        std::remove(entry.c_str());
    const bool passed = passes_in_child([&] {
      const long blocks = stand_in_heap_blocks();
      Trial trial(fault, *report_);
      scenario(trial);
      while (dlerror()) continue;
      report_->heap_blocks = stand_in_heap_blocks() - blocks;
      report_->libraries = stand_in_libraries();
      EXPECT_TRUE(stand_in_driver_objects() == 0 || trial.may_leak_on_the_device)
          << trial.function();
      EXPECT_EQ(stand_in_programs(), 0);
      EXPECT_EQ(current_context(), nullptr);
      EXPECT_EQ(capture_mode(), CU_STREAM_CAPTURE_MODE_GLOBAL);
    });
    EXPECT_TRUE(passed) << describe(fault);
    return passed;
  }

  bool keeps_cache_ = false;
  Report *report_ = static_cast<Report *>(
      mmap(nullptr, sizeof(Report), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
};

constexpr size_t kShort = 30011;

void make_policies(Trial &trial, const char *spec) {
  strake_policy *opened = nullptr, *child = nullptr, *warm_up = nullptr;
  void *memory = nullptr;
  strake_type type = 0;
  uint32_t value = 1;
  CUstream stream = stand_in_stream(stand_in_primary_context(0), false);
  // Each retry takes up where the last attempt stopped.
  trial.step([&] {
    strake_status status = type ? STRAKE_OK : strake_type_define("pair", 8, 4, &type);
    if (!status && !opened) status = strake_policy_open(spec, &opened);
    if (!status && !child) status = strake_policy_on(opened, stream, &child);
    if (!status && !warm_up) status = strake_policy_warm_up(child, &warm_up);
    if (!status && !memory) status = strake_alloc(child, sizeof value, &memory);
    if (!status) status = strake_copy(child, memory, &value, sizeof value);
    return status ? status : strake_sync(child);
  });
  require(strake_free(child, memory));
  for (strake_policy *policy : {warm_up, child, opened}) strake_policy_close(policy);
}

TEST_F(Faults, InMakingPoliciesAndMemory) {
  const TemporaryFolder folder;
  write_file(folder.path() + "/tuning",
             "format 1\ndefault scan * * warps=2\ncpu scan * * tile=4KiB");
  const ScopedEnvironment tuning({"STRAKE_TUNING=" + folder.path() + "/tuning"});
  EXPECT_GT(sweep([](Trial &trial) { make_policies(trial, "cuda"); }), 80);
  for (const char *spec : {"seq", "cpu"})
    EXPECT_EQ(sweep([&](Trial &trial) { make_policies(trial, spec); }, false) > 0, replaces_heap());
}

void use_pooled_memory(Trial &trial, const char *spec, bool has_allocator) {
  const OwnedPolicy parent = open_policy(spec);
  void *arena = nullptr, *memory = nullptr;
  require(strake_alloc(parent.get(), 256, &arena));
  const strake_allocator allocator = {sizeof allocator, arena,
                                      [](void *context, size_t, void *) { return context; },
                                      [](void *, void *, size_t, void *) {}};
  strake_policy *policy = has_allocator ? nullptr : parent.get();
  trial.step([&] {
    strake_status status =
        policy ? STRAKE_OK : strake_policy_with_allocator(parent.get(), &allocator, &policy);
    if (!status && !memory) status = strake_alloc_async(policy, 100, &memory);
    return status ? status : strake_policy_trim(policy);
  });
  require(strake_free_async(policy, memory));
  if (has_allocator) strake_policy_close(policy);
  require(strake_free(parent.get(), arena));
}

TEST_F(Faults, InThePoolAndAllocators) {
  for (const bool has_allocator : {false, true}) {
    EXPECT_GT(sweep([&](Trial &trial) { use_pooled_memory(trial, "cuda", has_allocator); }), 20);
    for (const char *spec : {"seq", "cpu"})
      EXPECT_EQ(
          sweep([&](Trial &trial) { use_pooled_memory(trial, spec, has_allocator); }, false) > 0,
          replaces_heap());
  }
}

void call_on_gpu(Trial &trial, const Call &call, CUstream stream, bool is_captured) {
  const OwnedPolicy policy = policy_on(open_policy("cuda").get(), stream);
  CallData data(policy.get(), kShort);
  if (is_captured) stand_in_begin_capture(stream);
  const Meter work({"Launch", "Memset"}), launches({"Launch"});
  long early_launches = 0;
  // A fault of the device may come between two launches, but one of the host comes before any
  // that writes the outputs.
  trial.step([&] { return call.run(policy.get(), data); },
             [&] {
               if (trial.in_heap()) early_launches = launches.count();
               return call.is_composed || early_launches == 0;
             });
  if (early_launches) {
    EXPECT_LT(early_launches, launches.count() - early_launches);
  }
  EXPECT_GT(work.count(), 0);
  if (is_captured) stand_in_destroy_graph(stand_in_end_capture(stream));
}

TEST_F(Faults, InEveryColdCallOnTheGpu) {
  for (const Call &call : every_call())
    EXPECT_GT(sweep([&](Trial &trial) { call_on_gpu(trial, call, nullptr, false); }), 10)
        << call.name;
}

TEST_F(Faults, InCallsThatAreCapturedOrOnThePerThreadStream) {
  for (const char *name : {"scan", "sort"}) {
    const Call &call = call_named(name);
    CUstream stream = stand_in_stream(stand_in_primary_context(0), false);
    EXPECT_GT(sweep([&](Trial &trial) { call_on_gpu(trial, call, stream, true); }, true, true), 10);
    EXPECT_GT(sweep([&](Trial &trial) { call_on_gpu(trial, call, CU_STREAM_PER_THREAD, false); },
                    true, true),
              10);
  }
}

TEST_F(Faults, InGrowingAndClearingScratch) {
  for (const bool has_pools : {true, false})
    EXPECT_GT(sweep(
                  [&](Trial &trial) {
                    stand_in.has_memory_pools = has_pools;
                    const OnStream on(false, "cuda:epochs=1");
                    CallData data(on.policy, kShort);
                    require(scan(on.policy, data));
                    const strake_scan_args args =
                        scan_of_indices(size_t{1} << 26, STRAKE_U32, data.totals());
                    trial.step([&] {
                      const strake_status status = strake_scan(on.policy, &args);
                      return status ? status : scan(on.policy, data);
                    });
                  },
                  true, true),
              20);
}

TEST_F(Faults, InClosing) {
  EXPECT_GT(
      sweep(
          [](Trial &trial) {
            OnStream on;
            {
              CallData data(on.policy, kShort);
              for (const char *name : {"scan_to_host", "sort"})
                require(call_named(name).run(on.policy, data));
              stand_in_begin_capture(on.stream);
              require(scan(on.policy, data));
              stand_in_destroy_graph(stand_in_end_capture(on.stream));
            }
            trial.with_fault([&] {
              on.owned.reset();
              return STRAKE_OK;
            });
            // Nothing can be freed in a context that the driver will not make current.
            trial.may_leak_on_the_device = is_one_of(trial.function(), {"cuCtxGet", "cuCtxPush"});
          },
          true, true),
      20);
}

void call_on_host(Trial &trial, const char *spec, const Call &call, const Items &expected) {
  const OwnedPolicy policy = open_policy(spec);
  CallData data(policy.get(), kShort);
  trial.step([&] { return call.run(policy.get(), data); }, [&] { return data.is_unwritten(); });
  EXPECT_TRUE(same(data.outputs(), expected));
}

// In a child, or this process would keep the kernel.
Items expected_in_child(const Call &call) {
  const TemporaryFolder folder;
  const std::string path = folder.path() + "/expected";
  EXPECT_TRUE(passes_in_child([&] {
    const Bytes bytes = expected_outputs(call, kShort, 0).bytes();
    write_file(path, {bytes.begin(), bytes.end()});
  }));
  const std::string bytes = read_file(path);
  return {STRAKE_U32, bytes.size() / 4, bytes.data()};
}

TEST_F(Faults, InEveryCallOnTheHost) {
  if (!replaces_heap()) GTEST_SKIP() << "a sanitizer has the heap";
  for (const char *spec : {"seq", "cpu:threads=3"}) {
    long struck = 0;
    for (const Call &call : every_call()) {
      SCOPED_TRACE(std::string(spec) + " " + call.name);
      if (HasFailure()) return;
      const Items expected = expected_in_child(call);
      struck +=
          sweep([&](Trial &trial) { call_on_host(trial, spec, call, expected); }, false, true);
    }
    EXPECT_GT(struck, 20);
  }
}

TEST_F(Faults, InRunningTheCCompiler) {
  if (!replaces_heap()) GTEST_SKIP() << "a sanitizer has the heap";
  const Call &call = call_named("transform");
  const Items expected = expected_in_child(call);
  EXPECT_GT(sweep([&](Trial &trial) { call_on_host(trial, "seq", call, expected); }, false), 10);
}

}  // namespace
}  // namespace strake_test
