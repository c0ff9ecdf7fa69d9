#pragma once

#include <cstddef>

#if defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace hinshi {

inline void prefetch([[maybe_unused]] const void* address) {
#if defined(__GNUC__)
  __builtin_prefetch(address);
  // GCC takes a function that only prefetches to have no effect, and removes calls of it.
  asm volatile("");
#elif defined(_M_X64)
  _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T0);
#endif
}

inline void prefetch(const void* address, size_t bytes) {
  const char* start = static_cast<const char*>(address);
  for (size_t at = 0; at + 1 < bytes; at += 64) prefetch(start + at);
  prefetch(start + bytes - 1);  // It may lie in one more line.
}

}  // namespace hinshi
