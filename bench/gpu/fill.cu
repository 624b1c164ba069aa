#include "gpu/array.cuh"
#include "gpu/cells.h"
#include "gpu/driver.h"
#include "gpu/peers.cuh"
#include "gpu/sweep.h"
#include "harness/text.h"
#include "problems/random.h"

namespace bench::gpu {
namespace {

constexpr size_t largest_item = 64;

// The bytes of a value all differ, so that it has no shorter period than its size.
HOST_DEVICE uint8_t value_byte(size_t index) { return static_cast<uint8_t>(3 * index + 1); }

using ThrustFill = void (*)(Race &race, const Device &device, const Array<uint8_t> &out,
                            const void *value);

template <class T>
void add_thrust_fill(Race &race, const Device &device, const Array<uint8_t> &out,
                     const void *value) {
  add_cccl_peers(race, device, FillJob<T>{out, value});
}

struct FillShape {
  size_t item_size;
  bool misaligned;         // by one byte
  ThrustFill thrust_fill;  // optional
};

template <class T>
constexpr FillShape aligned = {sizeof(T), false, add_thrust_fill<T>};

template <size_t size>
constexpr FillShape misaligned = {size, true, add_thrust_fill<Words<uint8_t, size>>};

// Thrust gets the most aligned type of each size.
constexpr FillShape standard_shapes[] = {aligned<uint8_t>,
                                         aligned<uint16_t>,
                                         aligned<Words<uint8_t, 3>>,
                                         aligned<uint32_t>,
                                         aligned<Words<uint8_t, 7>>,
                                         aligned<uint64_t>,
                                         aligned<Words<uint32_t, 3>>,
                                         aligned<uint4>,
                                         aligned<Words<uint64_t, 3>>,
                                         aligned<Words<uint8_t, 33>>,
                                         aligned<Words<uint8_t, 63>>,
                                         aligned<Words<uint4, 4>>,
                                         misaligned<1>,
                                         misaligned<2>,
                                         misaligned<3>,
                                         misaligned<4>,
                                         misaligned<8>,
                                         misaligned<12>,
                                         misaligned<16>,
                                         misaligned<63>,
                                         misaligned<64>};

struct RepeatedValue {
  size_t item_size;
  __device__ uint8_t operator()(size_t i) const { return value_byte(i % item_size); }
};

Result measure_fill(const Device &device, FillShape shape, size_t bytes) {
  const size_t n = bytes / shape.item_size;
  const Array<uint8_t> out(device, n * shape.item_size, shape.misaligned ? 1 : 0);
  uint8_t value[largest_item];
  for (size_t i = 0; i < largest_item; i++) value[i] = value_byte(i);

  Race race;
  race.bytes_moved = out.bytes();
  race.reset = [&] { out.spoil(); };
  race.is_correct = [&] { return out.holds(RepeatedValue{shape.item_size}); };
  race.strake = [&](size_t turn) {
    check(strake_fill_n(device.policy(), out.data(turn), n, value, shape.item_size));
  };
  if (shape.thrust_fill) shape.thrust_fill(race, device, out, value);
  race.limit = memset_limit(device, out.buffer(), out.bytes());
  return race.run(device.device_timing());
}

struct FilledRows {
  static constexpr size_t row_words = 12, pitch_words = 16;
  static constexpr uint32_t word = 0x89ABCDEF, gap = 0x01010101u * spoilt_byte;
  __device__ uint32_t operator()(size_t i) const {
    if (i % pitch_words < row_words) return word;
    return gap;
  }
};

Result measure_rows(const Device &device, size_t span_bytes) {
  constexpr uint32_t word = FilledRows::word;
  constexpr size_t pitch = FilledRows::pitch_words * sizeof word;
  const Array<uint32_t> out(device, span_bytes / sizeof word);
  const size_t rows = span_bytes / pitch;
  const size_t extents[] = {rows, FilledRows::row_words};
  const int64_t strides[] = {pitch, sizeof word};

  Race race;
  race.bytes_moved = rows * FilledRows::row_words * sizeof word;
  race.reset = [&] { out.spoil(); };
  race.is_correct = [&] { return out.holds(FilledRows{}); };
  race.strake = [&](size_t turn) {
    check(strake_fill_nd(device.policy(), out.data(turn), 2, extents, strides, &word, sizeof word));
  };
  race.add_rival("cuMemsetD2D32", [&](size_t turn) {
    memset_rows(device, out.data(turn), pitch, word, FilledRows::row_words, rows);
  });
  race.limit = memset_limit(device, out.buffer(), race.bytes_moved);
  return race.run(device.device_timing());
}

void add_fill(Suite &suite, const Device &device, FillShape shape, size_t bytes, Set set) {
  suite.add(
      format("fill/%zuB%s/", shape.item_size, shape.misaligned ? "-misaligned" : "") +
          size_name(bytes),
      [=, &device] { return measure_fill(device, shape, bytes); }, set);
}

FillShape shape_for(size_t item_size, bool is_misaligned) {
  for (const FillShape &shape : standard_shapes)
    if (shape.item_size == item_size && shape.misaligned == is_misaligned) return shape;
  return {item_size, is_misaligned, nullptr};
}

}  // namespace

void add_fill_cells(Suite &suite, const Device &device) {
  for (size_t item_size = 1; item_size <= largest_item; item_size++) {
    for (const bool is_misaligned : {false, true}) {
      const FillShape shape = shape_for(item_size, is_misaligned);
      add_fill(suite, device, shape, GiB, shape.thrust_fill ? Set::standard : Set::full);
    }
  }
  for (const size_t bytes : sweep_sizes())
    if (bytes != GiB) add_fill(suite, device, aligned<uint32_t>, bytes, Set::full);
  suite.add("fill/rows-48-of-64/1GiB", [&device] { return measure_rows(device, GiB); });
}

}  // namespace bench::gpu
