// Converts byte offsets in UTF-8 text to character offsets, which Python uses. It counts from the
// previous offset, so it is fast when each offset is near the one before.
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
    // For an earlier byte, the unsigned difference wraps around, and so is too large as well.
    if (byte - byte_ > ascii_bytes_) move_to(byte);
    return characters_ + (byte - byte_);
  }

  // Restarts the count, so that this byte has this character offset.
  void count_from(size_t byte, size_t offset) {
    byte_ = byte;
    characters_ = offset;
    ascii_bytes_ = 0;
  }

 private:
  static constexpr size_t kMaxLookAhead = 256;

  static constexpr uint64_t kHighBits = 0x8080808080808080;

  uint64_t load_eight(size_t byte) const {
    uint64_t bytes;
    std::memcpy(&bytes, &text_[byte], sizeof bytes);
    return bytes;
  }

  // Counts eight bytes at a time, since the CPU would mispredict the end of a loop over each word.
  size_t count_characters(size_t start, size_t end) const {
    size_t count = end - start;
    for (; start < end && start + 8 <= text_.size(); start += 8) {
      // On a little-endian CPU, this shift drops the bytes after `end`.
      const size_t unused_bytes = 8 - std::min<size_t>(end - start, 8);
      const uint64_t bytes = load_eight(start) << (8 * unused_bytes);
      // A continuation byte starts with the bits 10. The product sums their flags in its top byte.
      const uint64_t continuations = bytes & ~(bytes << 1) & kHighBits;
      count -= ((continuations >> 7) * 0x0101010101010101) >> 56;
    }
    for (; start < end; ++start) {
      if (is_continuation(text_[start])) --count;
    }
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
    while (ascii_bytes_ + 8 <= room && !(load_eight(byte + ascii_bytes_) & kHighBits)) {
      ascii_bytes_ += 8;
    }
  }

  std::string_view text_;
  // A byte offset, and the character offset that corresponds to it.
  size_t byte_ = 0;
  size_t characters_ = 0;
  size_t ascii_bytes_ = 0;  // This many bytes after `byte_` are known to be ASCII.
};

}  // namespace hinshi
