// The hash function that turns strings and features into 32-bit keys. Models store these keys in
// place of strings, so any change to this file changes the model format.
#pragma once

#include <cstdint>
#include <string_view>

namespace hinshi {

using Key = uint32_t;

// Means that a feature is absent. `Hash::finish` never returns it.
constexpr Key kNoKey = 0;

// Large odd numbers. Multiplying by one spreads the bits of a value over the high bits.
constexpr uint64_t kHashMultiplier = 0x9E3779B97F4A7C15;
constexpr uint64_t kFinalHashMultiplier = 0xD6E8FEB86659FD93;

// An incremental hash of a sequence of numbers: `Hash().add(a).add(b).finish()`.
class Hash {
 public:
  explicit Hash(uint64_t seed = 0) { add(seed); }

  Hash& add(uint64_t value) {
    state_ = (state_ ^ value) * kHashMultiplier;
    state_ ^= state_ >> 29;
    return *this;
  }

  uint64_t state() const { return state_; }

  Key finish() const {
    const auto key = static_cast<Key>((state_ * kFinalHashMultiplier) >> 32);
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
