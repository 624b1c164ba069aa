// Items that are structs.
#pragma once

#include "problems/random.h"

namespace bench {

struct Point {
  static constexpr const char *type_name = "point";
  float x, y, z;
  HOST_DEVICE bool operator==(const Point &other) const {
    return x == other.x && y == other.y && z == other.z;
  }
};

template <>
HOST_DEVICE inline Point random_value<Point>(uint64_t index, uint64_t sequence) {
  return {random_value<float>(3 * index, sequence), random_value<float>(3 * index + 1, sequence),
          random_value<float>(3 * index + 2, sequence)};
}

struct Tallies {
  static constexpr const char *type_name = "tallies";
  static constexpr const char *source = R"(
      typedef struct { uint32_t of[16]; } tallies;
      tallies add_tallies(tallies a, tallies b) {
        for (int k = 0; k < 16; k++) a.of[k] += b.of[k];
        return a;
      })";
  static constexpr size_t count = 16;
  uint32_t of[count];

  HOST_DEVICE Tallies operator+(Tallies other) const {
    for (size_t k = 0; k < count; k++) other.of[k] += of[k];
    return other;
  }
  HOST_DEVICE bool operator==(const Tallies &other) const {
    for (size_t k = 0; k < count; k++)
      if (of[k] != other.of[k]) return false;
    return true;
  }
};

}  // namespace bench
