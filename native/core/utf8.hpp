// UTF-8, with lone surrogates let through as three bytes, since a Python string may hold them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace hinshi {

inline bool is_continuation(char byte) { return (static_cast<uint8_t>(byte) & 0xC0) == 0x80; }

// Reads the character at `at` and steps past it. A malformed byte reads as U+FFFD.
inline char32_t next_character(std::string_view text, size_t& at) {
  const auto lead = static_cast<uint8_t>(text[at++]);
  if (lead < 0x80) return lead;
  const size_t rest = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
  if (lead < 0xC2 || lead > 0xF4 || text.size() - at < rest) return 0xFFFD;
  char32_t c = lead & (0x3F >> rest);
  for (size_t i = 0; i < rest; ++i) {
    if (!is_continuation(text[at + i])) return 0xFFFD;
    c = c << 6 | (text[at + i] & 0x3F);
  }
  if (c > 0x10FFFF) return 0xFFFD;
  at += rest;
  return c;
}

// Writes up to four bytes, and returns their end.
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
  char bytes[4];
  text.append(bytes, write_character(c, bytes) - bytes);
}

}  // namespace hinshi
