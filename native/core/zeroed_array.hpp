// A zero-initialized array that is aligned to a cache line. It uses `calloc`, so the pages of a
// large array take no memory until they are written.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>
#include <type_traits>

#include "core/prefetch.hpp"

namespace hinshi {

constexpr size_t round_up_to_cache_line(size_t bytes) {
  return (bytes + kCacheLine - 1) / kCacheLine * kCacheLine;
}

template <class T>
class ZeroedArray {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  explicit ZeroedArray(size_t size)
      : block_(std::calloc(size * sizeof(T) + kCacheLine - 1, 1)), size_(size) {
    if (!block_) throw std::bad_alloc();
    const uintptr_t start = reinterpret_cast<uintptr_t>(block_.get());
    items_ = reinterpret_cast<T*>(round_up_to_cache_line(start));
  }

  T* begin() const { return items_; }
  T* end() const { return items_ + size_; }
  T& operator[](size_t index) const { return items_[index]; }

 private:
  struct Free {
    void operator()(void* block) const { std::free(block); }
  };

  std::unique_ptr<void, Free> block_;
  size_t size_;
  T* items_;
};

}  // namespace hinshi
