// Reading and writing UTF-8. Lone surrogates are allowed, as three bytes each, because a Python
// string may contain them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace hinshi {

inline constexpr char32_t kReplacementCharacter = 0xFFFD;
inline constexpr size_t kMaxCharacterBytes = 4;

// Whether this byte is the second, third or fourth of a character.
inline bool is_continuation(char byte) { return (static_cast<uint8_t>(byte) & 0xC0) == 0x80; }

// The number of bytes that follow this first byte of a multi-byte character.
inline size_t continuation_count(uint8_t lead) {
  if (lead >= 0xF0) return 3;
  return lead >= 0xE0 ? 2 : 1;
}

// Reads the character at `position`, and moves `position` past it. A malformed byte reads as
// U+FFFD.
inline char32_t next_character(std::string_view text, size_t& position) {
  const auto lead = static_cast<uint8_t>(text[position++]);
  if (lead < 0x80) return lead;
  const size_t rest = continuation_count(lead);
  if (lead < 0xC2 || lead > 0xF4 || text.size() - position < rest) return kReplacementCharacter;
  char32_t c = lead & (0x3F >> rest);
  for (size_t i = 0; i < rest; ++i) {
    if (!is_continuation(text[position + i])) return kReplacementCharacter;
    c = (c << 6) | (text[position + i] & 0x3F);
  }
  if (c > 0x10FFFF) return kReplacementCharacter;
  position += rest;
  return c;
}

// Writes up to kMaxCharacterBytes bytes, and returns their end.
inline char* write_character(char32_t c, char* to) {
  const auto continuation = [c](int shift) {
    return static_cast<char>(0x80 | (c >> shift & 0x3F));
  };
  if (c < 0x80) {
    *to++ = static_cast<char>(c);
    return to;
  }
  if (c < 0x800) {
    *to++ = static_cast<char>(0xC0 | c >> 6);
  } else if (c < 0x10000) {
    *to++ = static_cast<char>(0xE0 | c >> 12);
    *to++ = continuation(6);
  } else {
    *to++ = static_cast<char>(0xF0 | c >> 18);
    *to++ = continuation(12);
    *to++ = continuation(6);
  }
  *to++ = continuation(0);
  return to;
}

inline void append_character(std::string& text, char32_t c) {
  if (c < 0x80) return text.push_back(static_cast<char>(c));
  char bytes[kMaxCharacterBytes];
  text.append(bytes, write_character(c, bytes) - bytes);
}

}  // namespace hinshi
