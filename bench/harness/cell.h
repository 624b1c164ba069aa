// A cell is one problem at one size, on which Strake meets its peers.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace bench {

constexpr size_t KiB = size_t{1} << 10, MiB = KiB << 10, GiB = MiB << 10;

enum class Unit { seconds, bytes };

// Less is better.
struct Score {
  std::string name;
  double cost = 0;
};

struct Result {
  Unit unit = Unit::seconds;
  double strake = 0;
  std::vector<Score> peers;
  std::vector<std::string> rivals;  // the peers that the cell's speed target names
  double bytes_moved = 0;           // read plus written; 0 where bandwidth means nothing
  std::optional<Score> limit;       // scaled to `bytes_moved`
  std::string note;
  std::vector<std::string> failures;  // peers that were wrong, and so have no score
};

// Thrown by a cell that this machine cannot run. Any other exception fails the run.
struct Skipped : std::runtime_error {
  using std::runtime_error::runtime_error;
};

enum class Set { standard, full };

struct Cell {
  std::string name;  // algorithm/case/size
  std::function<Result()> measure;
  Set set = Set::standard;
};

struct Suite {
  std::vector<std::pair<std::string, std::string>> facts;  // what the figures were measured on
  std::shared_ptr<void> resources;                         // what the cells refer to
  std::vector<Cell> cells;

  // A sweep may name a cell again, and the first stands.
  void add(std::string name, std::function<Result()> measure, Set set = Set::standard) {
    for (const Cell &cell : cells)
      if (cell.name == name) return;
    cells.push_back({std::move(name), std::move(measure), set});
  }
};

}  // namespace bench
