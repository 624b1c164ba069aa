// Checks several ways of computing one result, then times them in turn.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/cell.h"

namespace bench {

double median(std::vector<double> values);
double wall_seconds(const std::function<void()> &call);

struct Timing {
  int rounds;
  std::function<double(const std::function<void()> &call)> seconds_for;
};

// `turn` is 0 for the checked call and new for each timed one, so that it can pick cold data.
using Call = std::function<void(size_t turn)>;

struct Contender {
  std::string name;
  Call call;
};

// The plain copy or memset that shows what the memory allows.
struct Limit {
  std::string name;
  size_t bytes_moved = 0;
  Call call;
  std::function<bool()> is_correct;
};

struct Race {
  size_t bytes_moved = 0;
  std::function<void()> reset;  // spoils the output, or restores it if it is also an input
  std::function<bool()> is_correct;
  std::function<void()> before_timing;  // optional: restores the input of a call that destroys it
  Call strake;
  std::vector<Contender> peers;
  std::vector<std::string> rivals;
  Limit limit;  // optional

  void add_peer(std::string name, Call call);
  void add_rival(std::string name, Call call);

  // Throws if Strake or the limit is wrong.
  Result run(const Timing &timing) const;
};

}  // namespace bench
