#include "harness/runner.h"

#include <benchmark/benchmark.h>

#include <cstdio>

#include "harness/report.h"

namespace bench {
namespace {

struct Record {
  std::vector<Row> rows;
  std::vector<std::string> remarks;
  bool failed = false;

  void remark(const std::string &text) {
    std::printf("%s\n", text.c_str());
    remarks.push_back(text);
  }

  void fail(const Cell &cell, const std::string &cause) {
    failed = true;
    remark("FAILED " + cell.name + ": " + cause);
  }
};

// The stock reporter would repeat its heading for each cell, since their counters differ.
struct SilentReporter : benchmark::BenchmarkReporter {
  bool ReportContext(const Context &) override { return true; }
  void ReportRuns(const std::vector<Run> &) override {}
};

void publish(const Result &result, benchmark::State &state) {
  if (result.unit == Unit::seconds) state.SetIterationTime(result.strake);
  for (const auto &[name, value] : counters_of(result)) state.counters[name] = value;
  state.SetLabel(result.note.c_str());
}

// A whole cell is one iteration, because its contenders take turns.
void run_cell(const Cell &cell, benchmark::State &state, Record &record) {
  while (state.KeepRunning()) {
    try {
      const Row row = {cell.name, cell.measure()};
      print_scores(row);
      publish(row.result, state);
      for (const std::string &cause : row.result.failures) record.fail(cell, cause);
      record.rows.push_back(row);
    } catch (const Skipped &reason) {
      record.remark("skipped " + cell.name + ": " + reason.what());
      state.SkipWithError(reason.what());
    } catch (const std::exception &error) {
      record.fail(cell, error.what());
      state.SkipWithError(error.what());
    }
  }
  std::fflush(stdout);
}

void print_facts(const Suite &suite) {
  for (const auto &[name, value] : suite.facts)
    std::printf("%s: %s\n", name.c_str(), value.c_str());
  std::printf("\n");
}

}  // namespace

bool run_suite(const Suite &suite, std::vector<std::string> benchmark_flags) {
  char program[] = "strake-bench";
  std::vector<char *> argv = {program};
  for (std::string &flag : benchmark_flags) argv.push_back(flag.data());
  int argc = static_cast<int>(argv.size());
  argv.push_back(nullptr);
  benchmark::Initialize(&argc, argv.data());
  if (argc > 1) throw std::invalid_argument(std::string("unknown option ") + argv[1]);

  Record record;
  for (const auto &[name, value] : suite.facts) benchmark::AddCustomContext(name, value);
  for (const Cell &cell : suite.cells) {
    benchmark::RegisterBenchmark(cell.name.c_str(),
                                 [&](benchmark::State &state) { run_cell(cell, state, record); })
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMicrosecond);
  }
  print_facts(suite);
  SilentReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  benchmark::Shutdown();

  std::printf("\n");
  print_facts(suite);  // again, so that the end of the output stands alone
  print_table(record.rows);
  for (const std::string &remark : record.remarks) std::printf("%s\n", remark.c_str());
  return !record.failed;
}

}  // namespace bench
