// A string view that is safe to read a little past its end. A short word can then be hashed or
// copied with one fixed-size load, with no loop over its bytes.
#pragma once

#include <cstring>
#include <string_view>

namespace hinshi {

class PaddedText : public std::string_view {
 public:
  // This many bytes may be read from the start of the text, however short it is.
  static constexpr size_t kReadAhead = 16;

  // The caller must guarantee that those bytes are readable.
  explicit PaddedText(std::string_view text) : std::string_view(text) {}

  // Copies the text, and returns the end of the copy. It always writes at least kReadAhead bytes.
  char* copy_to(char* to) const {
    std::memcpy(to, data(), kReadAhead);
    if (size() > kReadAhead) std::memcpy(to, data(), size());
    return to + size();
  }
};

}  // namespace hinshi
