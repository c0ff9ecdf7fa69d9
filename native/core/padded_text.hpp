// Text that may be read past its end, so that a short word is hashed or copied without a loop.
#pragma once

#include <cstring>
#include <string_view>

namespace hinshi {

class PaddedText : public std::string_view {
 public:
  // This many bytes may be read from its start, however short it is.
  static constexpr size_t kReadAhead = 16;

  // The caller promises that.
  explicit PaddedText(std::string_view text) : std::string_view(text) {}

  // Writes at least kReadAhead bytes, and returns the end of the copy.
  char* copy_to(char* to) const {
    std::memcpy(to, data(), kReadAhead);
    if (size() > kReadAhead) std::memcpy(to, data(), size());
    return to + size();
  }
};

}  // namespace hinshi
