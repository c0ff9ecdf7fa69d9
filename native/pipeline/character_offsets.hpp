// Turns byte offsets into character offsets, quickly if each is near the one before.
#pragma once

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

  void move_to(size_t byte) {
    characters_ += ascii_bytes_;
    byte_ += ascii_bytes_;
    for (; byte_ < byte; ++byte_) characters_ += !is_continuation(text_[byte_]);
    while (byte_ > byte) characters_ -= !is_continuation(text_[--byte_]);

    const std::string_view ahead = text_.substr(byte_, kMaxLookAhead);
    uint64_t eight;
    for (ascii_bytes_ = 0; ascii_bytes_ + sizeof eight <= ahead.size();) {
      std::memcpy(&eight, &ahead[ascii_bytes_], sizeof eight);
      if (eight & 0x8080808080808080) break;
      ascii_bytes_ += sizeof eight;
    }
  }

  std::string_view text_;
  size_t byte_ = 0, characters_ = 0;
  size_t ascii_bytes_ = 0;  // known to follow `byte_`
};

}  // namespace hinshi
