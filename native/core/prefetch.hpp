// Asks the CPU to start loading memory into its cache, so that a later read need not wait.
#pragma once

#include <cstddef>

#if defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace hinshi {

constexpr size_t kCacheLine = 64;  // In bytes.

inline void prefetch([[maybe_unused]] const void* address) {
#if defined(__GNUC__)
  __builtin_prefetch(address);
  // Without this, GCC sees no effect in a function that only prefetches, and removes calls to it.
  asm volatile("");
#elif defined(_M_X64)
  _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T0);
#endif
}

inline void prefetch(const void* address, size_t bytes) {
  const char* start = static_cast<const char*>(address);
  for (size_t offset = 0; offset + 1 < bytes; offset += kCacheLine) prefetch(start + offset);
  prefetch(start + bytes - 1);  // An unaligned range may end in one more cache line.
}

}  // namespace hinshi
