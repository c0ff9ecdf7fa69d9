// `Floats`, a vector of kLanes values, written as plain loops that the compiler vectorizes. The
// portable and Arm kernels use it. The x86 kernels have their own, with the same members.
#pragma once

#include <math.h>

#include "kernels/float_kernels.hpp"

namespace hinshi {
namespace {

struct Floats {
  // Returns the vector whose lanes are `value(0)`, `value(1)` and so on.
  template <class Lane>
  static Floats of(const Lane& value) {
    Floats result;
    HINSHI_EACH_LANE result.lanes[lane] = value(lane);
    return result;
  }
  template <class T>
  static Floats load(const T* values) {
    return of([&](size_t lane) { return static_cast<float>(values[lane]); });
  }
  static Floats broadcast(float value) {
    return of([&](size_t) { return value; });
  }

  void store(float* values) const { memcpy(values, lanes, sizeof lanes); }
  // These two round to the nearest integer, with ties to even. The result must fit its type.
  void store_bytes(void* to) const {
    int8_t bytes[kLanes];
    HINSHI_EACH_LANE bytes[lane] = static_cast<int8_t>(round_to_int(lanes[lane]));
    memcpy(to, bytes, kLanes);
  }
  void add_to_shorts(int16_t* sums) const {
    HINSHI_EACH_LANE sums[lane] += static_cast<int16_t>(round_to_int(lanes[lane]));
  }

  Floats sqrt() const {
    return of([&](size_t lane) { return sqrtf(lanes[lane]); });
  }
  float sum() const {
    return reduce([](float a, float b) { return a + b; });
  }
  float max() const { return reduce(max_of<float>); }

  // Combines the upper half with the lower half until one value is left. The x86 code works in the
  // same order, which matters for the rounding of a sum.
  template <class Combine>
  float reduce(const Combine& combine) const {
    Floats rest = *this;
    for (size_t half = kLanes / 2; half; half /= 2) {
      for (size_t index = 0; index < half; ++index) {
        rest.lanes[index] = combine(rest.lanes[index], rest.lanes[index + half]);
      }
    }
    return rest.lanes[0];
  }

  float lanes[kLanes];
};

#define HINSHI_BY_LANE(function, value)               \
  inline Floats function(Floats left, Floats right) { \
    return Floats::of([&](size_t lane) {              \
      const float a = left.lanes[lane];               \
      const float b = right.lanes[lane];              \
      return value;                                   \
    });                                               \
  }
HINSHI_BY_LANE(operator+, a + b)
HINSHI_BY_LANE(operator-, a - b)
HINSHI_BY_LANE(operator*, (a * b))
HINSHI_BY_LANE(operator/, a / b)
HINSHI_BY_LANE(max_of, max_of(a, b))
HINSHI_BY_LANE(min_of, min_of(a, b))

}  // namespace
}  // namespace hinshi
