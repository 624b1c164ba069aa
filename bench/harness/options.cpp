#include "harness/options.h"

#include <stdexcept>

namespace bench {

const char usage[] = R"(usage: strake-bench [options]

Times Strake beside its peers and the memory's limit, after checking each one's result.
A cuda policy runs the GPU cells, and any other the CPU cells.

  --policy SPEC    seq, cpu, cpu:threads=8, cuda, cuda:1, ... (default: $STRAKE_POLICY, else auto)
  --filter REGEX   only the cells whose name, such as scan/f32/1GiB, has a match
  --full           add the cells left out to keep the default run short
  --list           print the chosen cells' names, and run nothing
  --json FILE      also write the results as JSON, which plot.py reads
  --benchmark_...  passed to Google Benchmark, such as --benchmark_repetitions=3
  --help

A ratio above 1 means that Strake is ahead. The rival is the best of the peers that a cell's speed
target names. A time is the median of its rounds, and a GPU's data is not in L2.
CPU peers use every core in the affinity mask: narrow it with taskset.

Exit status: 0 if all is well, 1 if a result is wrong or a call fails, 2 for a bad command line.
)";

Options parse_options(int argc, char **argv) {
  Options options;
  for (int i = 1; i < argc; i++) {
    const std::string argument = argv[i];
    const size_t equals = argument.find('=');
    const std::string flag = argument.substr(0, equals);
    const auto value = [&]() -> std::string {
      if (equals != std::string::npos) return argument.substr(equals + 1);
      if (++i == argc) throw std::invalid_argument(flag + " needs a value");
      return argv[i];
    };
    if (flag == "--policy") {
      options.policy = value();
    } else if (flag == "--filter") {
      options.filter = value();
    } else if (flag == "--json") {
      options.benchmark_flags.push_back("--benchmark_out=" + value());
      options.benchmark_flags.emplace_back("--benchmark_out_format=json");
    } else if (argument == "--full") {
      options.full = true;
    } else if (argument == "--list") {
      options.list = true;
    } else if (argument == "--help" || argument == "-h") {
      options.help = true;
    } else if (flag.rfind("--benchmark_", 0) == 0) {
      options.benchmark_flags.push_back(argument);
    } else {
      throw std::invalid_argument("unknown option " + argument);
    }
  }
  return options;
}

}  // namespace bench
