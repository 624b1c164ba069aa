// What a child process does. Its arguments are a scenario, then the specs to run it on:
//   backend     prints the backend that a spec opens, or the status; "default" is a NULL spec
//   scan        scans three sizes, prints "new values" to stderr, and repeats from two new values
//   other-scan  the same from a source that differs by one character
//   each        calls fill, transform and scan once each
//   built-in    the same without any source, and a transform in segments
//   one-core    scans many tiles while confined to one core
//   no-sigchld  as scan, with SIGCHLD ignored
//   calls       makes every_call() at three sizes and alignments
//   small-stack the same on a thread with a 64 KiB stack
//   small-main  sorts on the main thread, with a 64 KiB limit on its stack
//   header      scans by the "max" of a header, and prints the last item
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>

#include <csignal>
#include <stdexcept>

#include "support/calls.h"
#include "support/checks.h"
#include "support/process.h"

namespace strake_test {
namespace {

void check(const AssertionResult &result) {
  if (!result) throw std::runtime_error(result.message());
}

void print_backend(const std::string &spec) {
  strake_policy *policy = nullptr;
  const strake_status status =
      strake_policy_open(spec == "default" ? nullptr : spec.c_str(), &policy);
  std::puts(status == STRAKE_OK ? strake_policy_backend(policy) : strake_status_name(status));
  strake_policy_close(policy);
}

void scan_from_three_values(Target target, bool other_source) {
  Operator op = builtin(STRAKE_U32, other_source ? "^" : "+");
  op.source = "uint32_t join(uint32_t a, uint32_t b) { return a " + op.name + " b; }";
  op.name = "join";
  for (uint64_t seed = 1; seed <= 3; seed++) {
    if (seed == 2) std::fputs("new values\n", stderr);
    check(scans(target, op, kExclusiveWithInitAndTotal, {{10}, {1000}, {20000}}, seed));
  }
}

void number_segments(Target target) {
  const Buffer offsets(target, numbers(STRAKE_I32, {0, 1, 1, 3})),
      out(target, poison(STRAKE_F32, 3));
  strake_transform_args args =
      transform_args(3, nullptr, nullptr, {strake_segment()}, {out.view()});
  args.offsets = offsets.view();
  args.segments = 3;
  require(strake_transform(target.policy, &args));
  check(out.holds(numbers(STRAKE_F32, {0, 2, 2})));
}

void call_each_algorithm(Target target, bool with_source) {
  const Items in = numbers(STRAKE_I32, {1, 2});
  check(fills(target, {{pattern(4), 0, {1000}, {}}}));
  check(transforms(target, "int keep(int x) { return x; }", with_source ? "keep" : nullptr, {in},
                   {convert(in, STRAKE_F64)}));
  check(scans(target, sum(STRAKE_U32), kInclusive, {{1000}}));
  if (!with_source) number_segments(target);
}

void confine_to_one_core() {
  cpu_set_t cores;
  CPU_ZERO(&cores);
  CPU_SET(sched_getcpu(), &cores);
  if (sched_setaffinity(0, sizeof cores, &cores) != 0)
    throw std::runtime_error("cannot set the affinity");
}

void make_every_call(Target target) {
  for (const size_t n : {1000, 4099, 100003}) {
    CallData data(target, n, n % 4 * 4);
    for (const Call &call : every_call()) require(call.run(target.policy, data));
  }
}

// The kernel's copies of these take more than a small stack has.
void add_up_pages(Target target) {
  const strake_type page = define_type("page", 4096, 1);
  const Items ones(page, 2, std::string(8192, 1).data()),
      threes(page, 2, std::string(8192, 3).data());
  check(transforms(target, R"(
      typedef struct { char bytes[4096]; } page;
      page f(page a, page b, page c) {
        for (int i = 0; i < 4096; i++) a.bytes[i] += b.bytes[i] + c.bytes[i];
        return a;
      })",
                   "f", {ones, ones, ones}, {threes}));
}

void call_on_small_stack(Target target) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 64 * kKiB);
  pthread_t thread;
  const auto work = [](void *given) -> void * {
    make_every_call(*static_cast<Target *>(given));
    if (strake_policy_backend(static_cast<Target *>(given)->policy) != std::string("cuda"))
      add_up_pages(*static_cast<Target *>(given));
    return nullptr;
  };
  if (pthread_create(&thread, &attributes, work, &target) != 0)
    throw std::runtime_error("cannot start a thread");
  pthread_join(thread, nullptr);
}

void sort_a_million(Target target) {
  constexpr size_t n = 1000000;
  const Buffer keys(target, tabulate(STRAKE_U32, n, [](size_t i) { return i * 7919 % n; }));
  strake_sort_args args{};
  args.n = n;
  args.keys = keys.view();
  require(strake_sort(target.policy, &args));
  check(keys.holds(tabulate(STRAKE_U32, n, [](size_t i) { return i; })));
}

void play(const std::string &scenario, const std::string &spec) {
  if (scenario == "one-core") confine_to_one_core();
  if (scenario == "no-sigchld") std::signal(SIGCHLD, SIG_IGN);
  const rlimit small = {64 * kKiB, 64 * kKiB};
  if (scenario == "small-main") setrlimit(RLIMIT_STACK, &small);
  const OwnedPolicy policy = open_policy(spec);
  const Target target{policy.get()};
  if (scenario == "small-main") {
    sort_a_million(target);
  } else if (scenario == "calls") {
    make_every_call(target);
  } else if (scenario == "small-stack") {
    call_on_small_stack(target);
  } else if (scenario == "header") {
    std::printf("%d\n", last_of_scan_by_header(target));
  } else if (scenario == "each" || scenario == "built-in") {
    call_each_algorithm(target, scenario == "each");
  } else if (scenario == "one-core") {
    check(scans(target, sum(STRAKE_F64), kInclusive, {{2 * kMiB + 1}, {kMiB - 1}}));
  } else {
    scan_from_three_values(target, scenario == "other-scan");
  }
}

}  // namespace

int child_main(const std::vector<std::string> &arguments) try {
  for (size_t i = 1; i < arguments.size(); i++) {
    if (arguments[0] == "backend") {
      print_backend(arguments[i]);
    } else {
      play(arguments[0], arguments[i]);
    }
  }
  return 0;
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

}  // namespace strake_test
