// CUB's and Thrust's side of each cell. The files in peers/ are compiled once for each CCCL, and
// no other file includes its headers.
#pragma once

#include "gpu/array.cuh"
#include "problems/columns.h"
#include "problems/expansions.h"
#include "problems/jobs.h"
#include "problems/merge_sorts.h"
#include "problems/merges.h"
#include "problems/runs.h"
#include "problems/segments.h"

namespace bench::gpu {

// What a job refers to must last until its race has run.

template <class Problem>
struct ScanJob {
  const Array<typename Problem::In> &in;
  const Array<typename Problem::Out> &out;
};

// Each call has keys and offsets, however Strake is told the segments.
struct SegmentedScanJob {
  std::function<SegmentedCall(size_t turn)> call_of;
};

struct SegmentedReduceJob {
  std::function<SegmentedCall(size_t turn)> call_of;
};

// In place. The peers also give Strake's side.
struct AdapterJob {
  uint32_t *items;
  size_t n;
  bool is_sort;
};

struct ColumnJob {
  std::function<ColumnCall(size_t turn)> call_of;
};

struct ReduceByKeyJob {
  std::function<RunCall(size_t turn)> call_of;
};

template <class Problem>
struct WholeReduceJob {
  const Array<typename Problem::In> &in;
  typename Problem::Out *out;
};

template <class T>
struct CopyIfJob {
  const Array<T> &in, &out;
  uint64_t *count;
};

struct MergeJob {
  std::function<MergeCall(size_t turn)> call_of;
};

struct SearchJob {
  std::function<SearchCall(size_t turn)> call_of;
};

struct UniqueJob {
  const Array<uint32_t> &in, &out;
  uint64_t *count;
};

struct FlaggedJob {
  const Array<uint32_t> &in, &out;
  const Array<uint8_t> &flags;
  uint64_t *count;
};

struct PartitionJob {
  const Array<uint32_t> &in, &out;
  uint64_t *count;
};

struct StablePartitionJob {
  uint32_t *items;
  size_t n;
};

template <class Key, bool has_values>
struct SortJob {
  const Array<Key> &keys, &sorted_keys;
  const Array<uint32_t> &values, &sorted_values;
};

template <class Key>
struct MergeSortJob {
  const Array<Key> &keys, &sorted_keys;
};

template <class Key>
struct SegmentedSortJob {
  SegmentedSortCall<Key> call;
  const int64_t *given_positions;
};

template <class Word, size_t count>
struct Words {
  Word words[count];
};

template <class T>
struct FillJob {
  const Array<uint8_t> &out;
  const void *value;
};

template <Expansion form>
struct ExpansionJob {
  std::function<ExpansionCall(size_t turn)> call;
};

template <class Problem>
struct TransformJob {
  const Array<typename Problem::Item> *in;
  const Array<typename Problem::Item> &out;
};

template <class T>
struct HistogramJob {
  const Array<T> &in;
  const Array<uint32_t> &out;
  float high;  // of a range from 0
};

struct TopKJob {
  const Array<float> &keys, &top_keys;
  const Array<uint32_t> &top_indices;
  size_t rows;
};

struct DifferenceJob {
  const Array<uint32_t> &in, &out;
};

// One CCCL. Each add() gives a race that CCCL's ways to do a job, under names such as "cub 3.0.1".
// A new job or type also needs a BENCH_PEERS_FOR line in peers/.
template <int copy>
struct Peers {
  static std::string version();

  template <class Problem>
  static void add(Race &race, const Device &device, const ScanJob<Problem> &job);
  static void add(Race &race, const Device &device, const SegmentedScanJob &job);
  static void add(Race &race, const Device &device, const ColumnJob &job);
  static void add(Race &race, const Device &device, const AdapterJob &job);
  static void add(Race &race, const Device &device, const ReduceByKeyJob &job);
  static void add(Race &race, const Device &device, const SegmentedReduceJob &job);
  template <class Problem>
  static void add(Race &race, const Device &device, const WholeReduceJob<Problem> &job);
  static void add(Race &race, const Device &device, const TopKJob &job);
  static void add(Race &race, const Device &device, const CsrAssembly &job);
  static void add(Race &race, const Device &device, const CellList &job);
  static void add(Race &race, const Device &device, const GroupBy &job);
  template <class T>
  static void add(Race &race, const Device &device, const CopyIfJob<T> &job);
  static void add(Race &race, const Device &device, const MergeJob &job);
  static void add(Race &race, const Device &device, const SearchJob &job);
  static void add(Race &race, const Device &device, const UniqueJob &job);
  static void add(Race &race, const Device &device, const FlaggedJob &job);
  static void add(Race &race, const Device &device, const PartitionJob &job);
  static void add(Race &race, const Device &device, const StablePartitionJob &job);
  template <class Key, bool has_values>
  static void add(Race &race, const Device &device, const SortJob<Key, has_values> &job);
  template <class Key>
  static void add(Race &race, const Device &device, const MergeSortJob<Key> &job);
  template <class Key>
  static void add(Race &race, const Device &device, const SegmentedSortJob<Key> &job);
  template <class T>
  static void add(Race &race, const Device &device, const HistogramJob<T> &job);
  template <class T>
  static void add(Race &race, const Device &device, const FillJob<T> &job);
  template <Expansion form>
  static void add(Race &race, const Device &device, const ExpansionJob<form> &job);
  template <class Problem>
  static void add(Race &race, const Device &device, const TransformJob<Problem> &job);
  static void add(Race &race, const Device &device, const DifferenceJob &job);
};

template <class Job>
void add_cccl_peers(Race &race, const Device &device, const Job &job) {
  Peers<0>::add(race, device, job);
  if constexpr (BENCH_CCCL_COPIES > 1) Peers<1>::add(race, device, job);
}

}  // namespace bench::gpu
