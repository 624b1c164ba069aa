// Integer views and operators that are chosen at run time, so that one kernel serves them all.
// Every value is held in 64 bits, extended as its type's sign asks.
#pragma once

#include <strake/backend.h>

#include <cstring>

#include "call.h"

namespace strake_cub {

struct IntegerType {
  uint32_t size;
  bool is_signed;

  static IntegerType of(strake_type type) {
    return {static_cast<uint32_t>(host->type_size(type)), type <= STRAKE_I64};
  }

  __host__ __device__ uint64_t convert(uint64_t value) const {
    const uint32_t spare_bits = 64 - 8 * size;
    value <<= spare_bits;
    return is_signed ? static_cast<uint64_t>(static_cast<int64_t>(value) >> spare_bits)
                     : value >> spare_bits;
  }
};

struct IntegerView {
  char *data;  // null unless the items are in memory: item i is then value + i * stride
  int64_t stride;
  uint64_t value;
  IntegerType type;

  static IntegerView constant(uint64_t value) { return {nullptr, 0, value, {8, false}}; }

  static IntegerView of(strake_view view) {
    if (view.kind == STRAKE_VIEW_NONE) return constant(0);
    if (view.kind == STRAKE_VIEW_INDEX) return {nullptr, 1, 0, {8, false}};
    const IntegerType type = IntegerType::of(view.type);
    if (view.kind != STRAKE_VIEW_VALUE)
      return {static_cast<char *>(view.data), view.stride, 0, type};
    uint64_t bits = 0;
    std::memcpy(&bits, view.data, type.size);  // CUDA's hosts are little-endian
    return constant(type.convert(bits));
  }

  __device__ uint64_t load(size_t i) const {
    if (!data) return value + i * stride;
    const char *item = data + static_cast<int64_t>(i) * stride;
    return type.convert(type.size == 8   ? *reinterpret_cast<const uint64_t *>(item)
                        : type.size == 4 ? *reinterpret_cast<const uint32_t *>(item)
                        : type.size == 2 ? *reinterpret_cast<const uint16_t *>(item)
                                         : *reinterpret_cast<const uint8_t *>(item));
  }

  // Does nothing if the view is not set.
  __device__ void store(size_t i, uint64_t bits) const {
    if (!data) return;
    char *item = data + static_cast<int64_t>(i) * stride;
    switch (type.size) {
      case 8: *reinterpret_cast<uint64_t *>(item) = bits; break;
      case 4: *reinterpret_cast<uint32_t *>(item) = static_cast<uint32_t>(bits); break;
      case 2: *reinterpret_cast<uint16_t *>(item) = static_cast<uint16_t>(bits); break;
      default: *reinterpret_cast<uint8_t *>(item) = static_cast<uint8_t>(bits);
    }
  }
};

// Sums and products wrap in 64 bits, and are right once converted to the accumulator's type.
struct IntegerOperator {
  strake_operator op;
  IntegerType accumulator;

  __host__ __device__ uint64_t operator()(uint64_t a, uint64_t b) const {
    const bool is_less =
        accumulator.is_signed ? static_cast<int64_t>(a) < static_cast<int64_t>(b) : a < b;
    switch (op) {
      case STRAKE_OP_ADD: return a + b;
      case STRAKE_OP_MULTIPLY: return a * b;
      case STRAKE_OP_MIN: return is_less ? a : b;
      case STRAKE_OP_MAX: return is_less ? b : a;
      case STRAKE_OP_AND: return a & b;
      case STRAKE_OP_OR: return a | b;
      default: return a ^ b;
    }
  }

  uint64_t identity() const {
    const uint64_t lowest = accumulator.is_signed ? uint64_t{1} << (8 * accumulator.size - 1) : 0;
    switch (op) {
      case STRAKE_OP_MULTIPLY: return 1;
      case STRAKE_OP_MIN: return accumulator.convert(~lowest);
      case STRAKE_OP_MAX: return accumulator.convert(lowest);
      case STRAKE_OP_AND: return accumulator.convert(UINT64_MAX);
      default: return 0;
    }
  }
};

}  // namespace strake_cub
