// Results as text, and as counters for the JSON file.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/cell.h"

namespace bench {

struct Row {
  std::string cell;
  Result result;
};

// Every contender's score, on one line.
void print_scores(const Row &row);

void print_table(const std::vector<Row> &rows);

// "strake", "peer.NAME" and "limit.NAME" are costs: seconds, or bytes if "in_bytes" is there.
// "vs_best.NAME", "vs_rival.NAME" and "of_limit" are costs over Strake's.
std::map<std::string, double> counters_of(const Result &result);

}  // namespace bench
