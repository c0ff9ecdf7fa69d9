// Arrow's memory layout for strings and lists: checked views to read it, and builders to write it.
#pragma once

#include <cstdint>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "core/sentences.hpp"

namespace hinshi::arrow {

// A view of the offsets and validity of a string or list array. Every index is checked, so the
// buffers need not be trusted.
class ArrayView {
 public:
  struct Range {
    size_t begin;
    size_t end;
  };

  // The array is items [first, first + size) of its buffers. Empty `validity` means no nulls.
  ArrayView(size_t first, size_t size, std::string_view validity, std::string_view offsets,
            bool has_wide_offsets)
      : first_(first),
        size_(size),
        validity_(validity),
        offsets_(offsets),
        wide_(has_wide_offsets) {
    const size_t count = offsets.size() / (wide_ ? sizeof(int64_t) : sizeof(int32_t));
    check(size == 0 || (first < count && size < count - first));
    check(size == 0 || validity.empty() || (first + size + 7) / 8 <= validity.size());
  }

  size_t size() const { return size_; }

  bool is_null(size_t item) const {
    item += first_;
    if (validity_.empty()) return false;
    const bool is_valid = (validity_[item / 8] >> (item % 8)) & 1;
    return !is_valid;
  }

  // Returns an item's range among `count` values. `origin` is the offset of the first value.
  Range range(size_t item, size_t origin, size_t count) const {
    const uint64_t begin = offset(item) - origin;
    const uint64_t end = offset(item + 1) - origin;
    check(begin <= end && end <= count);
    return {static_cast<size_t>(begin), static_cast<size_t>(end)};
  }

 private:
  static void check(bool condition) {
    if (!condition) {
      throw std::invalid_argument("the column is damaged: its offsets are out of range");
    }
  }

  template <class T>
  uint64_t read(size_t index) const {
    T value;  // Buffers need not be aligned.
    std::memcpy(&value, offsets_.data() + index * sizeof value, sizeof value);
    return static_cast<uint64_t>(value);
  }

  uint64_t offset(size_t item) const {
    return wide_ ? read<int64_t>(first_ + item) : read<int32_t>(first_ + item);
  }

  size_t first_;
  size_t size_;
  std::string_view validity_;
  std::string_view offsets_;
  bool wide_;
};

struct StringsView {
  ArrayView items;
  std::string_view bytes;

  std::string_view operator[](size_t item) const {
    const auto [begin, end] = items.range(item, 0, bytes.size());
    return {bytes.data() + begin, end - begin};
  }
};

// Builds a validity bitmap. It allocates nothing until there is a null.
class ValidityBuilder {
 public:
  void set(size_t item) {
    if (bits_.size() <= item / 8) bits_.resize(item / 8 + 1, 0xFF);
    bits_[item / 8] &= static_cast<uint8_t>(~(1 << (item % 8)));
  }

  // Returns the bitmap for this many items. It is empty if none of them is null.
  const std::vector<uint8_t>& bitmap(size_t items) {
    if (!bits_.empty()) bits_.resize((items + 7) / 8, 0xFF);
    return bits_;
  }

 private:
  std::vector<uint8_t> bits_;
};

// Builds the offsets and validity of a list or string array.
struct OffsetsBuilder {
  std::vector<int32_t> offsets = {0};
  ValidityBuilder nulls;

  size_t size() const { return offsets.size() - 1; }

  static int32_t narrow(size_t offset) {
    if (offset > static_cast<size_t>(std::numeric_limits<int32_t>::max())) {
      throw std::invalid_argument("the result for one row is over 2 GB; split the row");
    }
    return static_cast<int32_t>(offset);
  }

  void end_item(size_t offset) { offsets.push_back(narrow(offset)); }

  void add_null() {
    nulls.set(size());
    end_item(offsets.back());
  }
};

struct StringsBuilder : OffsetsBuilder {
  std::vector<char> bytes;  // Only the bytes before the last offset are in use.

  void add(PaddedText word) {
    const size_t start = offsets.back();
    end_item(start + word.size());
    make_room();
    word.copy_to(&bytes[start]);
  }

  // Adds `words.word(chosen[i])` for each i below `count`.
  void add_each(const Sentences& words, const uint16_t* chosen, size_t count) {
    const size_t start = offsets.back();
    offsets.resize(offsets.size() + count);
    int32_t* ends = offsets.data() + offsets.size() - count;
    size_t end = start;
    for (size_t i = 0; i < count; ++i) {
      end += words.word(chosen[i]).size();
      ends[i] = static_cast<int32_t>(end);
    }
    offsets.back() = narrow(end);  // Checking the last offset is enough.
    make_room();
    char* cursor = &bytes[start];
    for (size_t i = 0; i < count; ++i) cursor = words.word(chosen[i]).copy_to(cursor);
  }

  std::string_view used_bytes() const {
    return {bytes.data(), static_cast<size_t>(offsets.back())};
  }

 private:
  void make_room() {
    constexpr size_t kSpareBytes = 4096;
    const size_t needed = offsets.back() + PaddedText::kReadAhead;
    if (needed > bytes.size()) bytes.resize(needed + kSpareBytes);
  }
};

}  // namespace hinshi::arrow
