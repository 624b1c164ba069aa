#include "harness/race.h"

#include <algorithm>
#include <chrono>

namespace bench {
namespace {

void verify(const Race &race, const Contender &contender, const std::function<bool()> &is_correct) {
  race.reset();
  contender.call(0);
  if (!is_correct()) throw std::runtime_error(contender.name + " gave a wrong result");
}

// One round shows that a slow peer is far behind, and more would take most of the run.
bool is_outclassed(const std::vector<double> &own, const std::vector<double> &strake) {
  return !own.empty() && own.front() > 0.01 && own.front() > 5 * strake.front();
}

// Interleaved, so that a drift in clocks or load falls on all alike.
std::vector<Score> time_in_turn(const Race &race, const std::vector<Contender> &contenders,
                                const Timing &timing) {
  std::vector<std::vector<double>> samples(contenders.size());
  size_t turn = 0;
  for (int round = 0; round < timing.rounds; round++) {
    for (size_t i = 0; i < contenders.size(); i++) {
      if (is_outclassed(samples[i], samples[0])) continue;
      turn++;
      if (race.before_timing) race.before_timing();
      samples[i].push_back(timing.seconds_for([&] { contenders[i].call(turn); }));
    }
  }
  std::vector<Score> scores;
  for (size_t i = 0; i < contenders.size(); i++)
    scores.push_back({contenders[i].name, median(samples[i])});
  return scores;
}

}  // namespace

void Race::add_peer(std::string name, Call call) {
  peers.push_back({std::move(name), std::move(call)});
}

void Race::add_rival(std::string name, Call call) {
  rivals.push_back(name);
  add_peer(std::move(name), std::move(call));
}

Result Race::run(const Timing &timing) const {
  Result result;
  result.bytes_moved = static_cast<double>(bytes_moved);
  result.rivals = rivals;

  std::vector<Contender> contenders = {{"strake", strake}};
  verify(*this, contenders.back(), is_correct);
  for (const Contender &peer : peers) {
    try {
      verify(*this, peer, is_correct);
      contenders.push_back(peer);
    } catch (const std::exception &error) {
      result.failures.emplace_back(error.what());
    }
  }
  const std::vector<Score> scores = time_in_turn(*this, contenders, timing);
  // Apart, since whoever came after a copy would pay for writing back what it left in the cache.
  if (limit.call) {
    const Contender copy = {limit.name, limit.call};
    verify(*this, copy, limit.is_correct);
    result.limit = time_in_turn(*this, {copy}, timing).front();
    result.limit->cost *= result.bytes_moved / static_cast<double>(limit.bytes_moved);
  }
  result.strake = scores.front().cost;
  result.peers.assign(scores.begin() + 1, scores.end());
  return result;
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

double wall_seconds(const std::function<void()> &call) {
  const auto start = std::chrono::steady_clock::now();
  call();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace bench
