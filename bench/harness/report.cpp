#include "harness/report.h"

#include <algorithm>
#include <cstdio>

#include "harness/text.h"

namespace bench {
namespace {

using Line = std::vector<std::string>;

template <class Predicate>
const Score *best_of(const Result &result, Predicate is_candidate) {
  const Score *best = nullptr;
  for (const Score &peer : result.peers)
    if (is_candidate(peer) && (!best || peer.cost < best->cost)) best = &peer;
  return best;
}

const Score *best_peer(const Result &result) {
  return best_of(result, [](const Score &) { return true; });
}

const Score *best_rival(const Result &result) {
  return best_of(result, [&](const Score &peer) {
    return std::count(result.rivals.begin(), result.rivals.end(), peer.name) > 0;
  });
}

double gb_per_second(const Result &result) { return result.bytes_moved / result.strake * 1e-9; }

std::string cost_text(double cost, Unit unit) {
  if (unit == Unit::bytes) return format("%.0f KiB", cost / KiB);
  if (cost < 1e-4) return format("%.2f us", cost * 1e6);
  if (cost < 1e-2) return format("%.1f us", cost * 1e6);
  return format("%.1f ms", cost * 1e3);
}

Line table_line(const Row &row) {
  const Result &result = row.result;
  const auto name = [](const Score *score) { return score ? score->name : "-"; };
  const auto ratio = [&](const Score *score) {
    return score ? format("%.3f", score->cost / result.strake) : "-";
  };
  const Score *best = best_peer(result), *rival = best_rival(result);
  return {row.cell,
          cost_text(result.strake, result.unit),
          result.bytes_moved > 0 ? format("%.1f", gb_per_second(result)) : "-",
          ratio(result.limit ? &*result.limit : nullptr),
          name(best),
          best ? cost_text(best->cost, result.unit) : "-",
          ratio(best),
          name(rival),
          ratio(rival)};
}

}  // namespace

void print_scores(const Row &row) {
  const Result &result = row.result;
  std::vector<Score> scores = result.peers;
  if (result.limit) scores.push_back(*result.limit);
  std::printf("%s: strake %s", row.cell.c_str(), cost_text(result.strake, result.unit).c_str());
  for (const Score &score : scores)
    std::printf(", %s %s", score.name.c_str(), cost_text(score.cost, result.unit).c_str());
  std::printf("\n");
}

void print_table(const std::vector<Row> &rows) {
  std::vector<Line> lines = {{"cell", "strake", "GB/s", "of limit", "best peer", "its time",
                              "vs best", "rival", "vs rival"}};
  for (const Row &row : rows) lines.push_back(table_line(row));
  std::vector<int> widths(lines[0].size());
  for (const Line &line : lines)
    for (size_t i = 0; i < line.size(); i++)
      widths[i] = std::max(widths[i], static_cast<int>(line[i].size()));

  for (const Line &line : lines) {
    std::printf("%-*s", widths[0], line[0].c_str());
    for (size_t i = 1; i < line.size(); i++) std::printf("  %*s", widths[i], line[i].c_str());
    std::printf("\n");
  }
  for (const Row &row : rows)
    if (!row.result.note.empty())
      std::printf("%s: %s\n", row.cell.c_str(), row.result.note.c_str());
}

std::map<std::string, double> counters_of(const Result &result) {
  std::map<std::string, double> counters = {{"strake", result.strake}};
  if (result.unit == Unit::bytes) counters["in_bytes"] = 1;
  if (result.bytes_moved > 0) counters["gb_per_second"] = gb_per_second(result);
  for (const Score &peer : result.peers) counters["peer." + peer.name] = peer.cost;
  if (result.limit) {
    counters["limit." + result.limit->name] = result.limit->cost;
    counters["of_limit"] = result.limit->cost / result.strake;
  }
  if (const Score *best = best_peer(result))
    counters["vs_best." + best->name] = best->cost / result.strake;
  if (const Score *rival = best_rival(result))
    counters["vs_rival." + rival->name] = rival->cost / result.strake;
  return counters;
}

}  // namespace bench
