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

inline void append_character(std::string& text, char32_t c) {
  if (c < 0x80) return text.push_back(static_cast<char>(c));
  const int rest = c < 0x800 ? 1 : c < 0x10000 ? 2 : 3;
  text.push_back(static_cast<char>((0xFF80 >> rest & 0xFF) | c >> 6 * rest));
  for (int i = rest - 1; i >= 0; --i) text.push_back(static_cast<char>(0x80 | (c >> 6 * i & 0x3F)));
}

}  // namespace hinshi
