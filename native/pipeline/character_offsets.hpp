// Turns byte offsets into character offsets, quickly if each is near the one before.
#pragma once

#include <algorithm>
#include <cstring>
#include <string_view>

#include "core/utf8.hpp"

namespace hinshi {

class CharacterOffsets {
 public:
  explicit CharacterOffsets(std::string_view text) : text_(text) {}

  size_t operator()(size_t byte) {
    if (byte - byte_ > ascii_bytes_) move_to(byte);  // The difference wraps for an earlier byte.
    return characters_ + (byte - byte_);
  }

  // From now on, this byte has this offset.
  void count_from(size_t byte, size_t offset) {
    byte_ = byte;
    characters_ = offset;
    ascii_bytes_ = 0;
  }

 private:
  static constexpr size_t kMaxLookAhead = 256;

  static constexpr uint64_t kHighBits = 0x8080808080808080;

  uint64_t eight_at(size_t byte) const {
    uint64_t eight;
    std::memcpy(&eight, &text_[byte], sizeof eight);
    return eight;
  }

  // Eight bytes at a time, since a loop over a word's bytes would be mispredicted for each word.
  size_t count_characters(size_t start, size_t end) const {
    size_t count = end - start;
    for (; start < end && start + 8 <= text_.size(); start += 8) {
      // Models are little-endian, and so is this: the shift drops the bytes after `end`.
      const uint64_t eight = eight_at(start) << 8 * (8 - std::min<size_t>(end - start, 8));
      const uint64_t continuations = eight & ~(eight << 1) & kHighBits;
      count -= (continuations >> 7) * 0x0101010101010101 >> 56;
    }
    for (; start < end; ++start) count -= is_continuation(text_[start]);
    return count;
  }

  void move_to(size_t byte) {
    if (byte < byte_) {
      characters_ -= count_characters(byte, byte_);
    } else {
      characters_ += ascii_bytes_ + count_characters(byte_ + ascii_bytes_, byte);
    }
    byte_ = byte;
    const size_t room = std::min(text_.size() - byte, kMaxLookAhead);
    ascii_bytes_ = 0;
    while (ascii_bytes_ + 8 <= room && !(eight_at(byte + ascii_bytes_) & kHighBits))
      ascii_bytes_ += 8;
  }

  std::string_view text_;
  size_t byte_ = 0, characters_ = 0;
  size_t ascii_bytes_ = 0;  // known to follow `byte_`
};

}  // namespace hinshi
