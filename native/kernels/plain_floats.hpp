// `Floats` as plain loops over lanes, which the compiler vectorises.
#pragma once

#include <math.h>

#include "kernels/float_kernels.hpp"

namespace hinshi {
namespace {

struct Floats {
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
  static Floats all(float value) {
    return of([&](size_t) { return value; });
  }

  void store(float* values) const { memcpy(values, lanes, sizeof lanes); }
  // These two round to the nearest whole number, the even one of two. It must fit.
  void store_bytes(void* to) const {
    int8_t bytes[kLanes];
    HINSHI_EACH_LANE bytes[lane] = static_cast<int8_t>(whole(lanes[lane]));
    memcpy(to, bytes, kLanes);
  }
  void add_to_shorts(int16_t* sums) const {
    HINSHI_EACH_LANE sums[lane] += static_cast<int16_t>(whole(lanes[lane]));
  }

  Floats root() const {
    return of([&](size_t lane) { return sqrtf(lanes[lane]); });
  }
  float sum() const {
    return folded([](float a, float b) { return a + b; });
  }
  float largest() const { return folded(larger<float>); }

  // The upper half onto the lower, again and again, as vector code does it.
  template <class Join>
  float folded(const Join& join) const {
    Floats rest = *this;
    for (size_t half = kLanes / 2; half; half /= 2) {
      for (size_t at = 0; at < half; ++at)
        rest.lanes[at] = join(rest.lanes[at], rest.lanes[at + half]);
    }
    return rest.lanes[0];
  }

  float lanes[kLanes];
};

#define HINSHI_BY_LANE(function, value)                        \
  inline Floats function(Floats left, Floats right) {          \
    return Floats::of([&](size_t lane) {                       \
      const float a = left.lanes[lane], b = right.lanes[lane]; \
      return value;                                            \
    });                                                        \
  }
HINSHI_BY_LANE(operator+, a + b)
HINSHI_BY_LANE(operator-, a - b)
HINSHI_BY_LANE(operator*, (a * b))
HINSHI_BY_LANE(operator/, a / b)
HINSHI_BY_LANE(larger, larger(a, b))
HINSHI_BY_LANE(smaller, smaller(a, b))

}  // namespace
}  // namespace hinshi
