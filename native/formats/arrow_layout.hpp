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

// Any buffers are safe to give: every index is checked when it is used.
class ArrayView {
 public:
  struct Range {
    size_t begin, end;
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
    return !validity_.empty() && !(validity_[item / 8] >> item % 8 & 1);
  }

  // An item's place among `count` values, the first of which has the offset `origin`.
  Range range(size_t item, size_t origin, size_t count) const {
    const uint64_t begin = offset(item) - origin, end = offset(item + 1) - origin;
    check(begin <= end && end <= count);
    return {static_cast<size_t>(begin), static_cast<size_t>(end)};
  }

 private:
  static void check(bool holds) {
    if (!holds) throw std::invalid_argument("the column is damaged: its offsets are out of range");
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

  size_t first_, size_;
  std::string_view validity_, offsets_;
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

// A validity bitmap that costs nothing until there is a null.
class Nulls {
 public:
  void set(size_t item) {
    if (bits_.size() <= item / 8) bits_.resize(item / 8 + 1, 0xFF);
    bits_[item / 8] &= static_cast<uint8_t>(~(1 << item % 8));
  }

  // Empty if none of the items is null.
  const std::vector<uint8_t>& bitmap(size_t items) {
    if (!bits_.empty()) bits_.resize((items + 7) / 8, 0xFF);
    return bits_;
  }

 private:
  std::vector<uint8_t> bits_;
};

// The offsets of a list or string array.
struct Items {
  std::vector<int32_t> offsets = {0};
  Nulls nulls;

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

struct Strings : Items {
  std::vector<char> bytes;  // Only those before the last offset are in use.

  void add(PaddedText word) {
    const size_t start = offsets.back();
    end_item(start + word.size());
    make_room();
    word.copy_to(&bytes[start]);
  }

  void add_each(const Sentences& words, const uint16_t* chosen, size_t count) {
    const size_t start = offsets.back();
    offsets.resize(offsets.size() + count);
    int32_t* ends = offsets.data() + offsets.size() - count;
    size_t end = start;
    for (size_t i = 0; i < count; ++i) {
      ends[i] = static_cast<int32_t>(end += words.word(chosen[i]).size());
    }
    offsets.back() = narrow(end);
    make_room();
    char* at = &bytes[start];
    for (size_t i = 0; i < count; ++i) at = words.word(chosen[i]).copy_to(at);
  }

  std::string_view used_bytes() const {
    return {bytes.data(), static_cast<size_t>(offsets.back())};
  }

 private:
  void make_room() {
    const size_t needed = offsets.back() + PaddedText::kReadAhead;
    if (needed > bytes.size()) bytes.resize(needed + 4096);
  }
};

}  // namespace hinshi::arrow
