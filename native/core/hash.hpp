// Models store keys, not strings, so these functions are part of the file format.
#pragma once

#include <cstdint>
#include <string_view>

namespace hinshi {

using Key = uint32_t;

// Stands for "no such feature here"; `finish` never returns it.
constexpr Key kNoKey = 0;

class Hash {
 public:
  explicit Hash(uint64_t seed = 0) { add(seed); }

  Hash& add(uint64_t value) {
    state_ = (state_ ^ value) * 0x9E3779B97F4A7C15;
    state_ ^= state_ >> 29;
    return *this;
  }

  uint64_t state() const { return state_; }

  Key finish() const {
    const auto key = static_cast<Key>(state_ * 0xD6E8FEB86659FD93 >> 32);
    return key == kNoKey ? 1 : key;
  }

 private:
  uint64_t state_ = 0x243F6A8885A308D3;
};

inline Key text_key(std::string_view text) {
  Hash hash;
  for (const char byte : text) hash.add(static_cast<uint8_t>(byte));
  return hash.finish();
}

}  // namespace hinshi
