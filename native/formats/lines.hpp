// Taking a block of input apart into lines and cells.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <string_view>

namespace hinshi {

struct FormatError : std::runtime_error {
  FormatError(size_t line, const std::string& fault) : std::runtime_error(fault), line(line) {}
  size_t line;  // Counted from 0 in the block.
};

inline bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

inline std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

inline bool starts_with(std::string_view text, std::string_view start) {
  return text.substr(0, start.size()) == start;
}

// Removes and returns what comes before the separator, or all the rest; the separator goes too.
inline std::string_view take(std::string_view& rest, char separator) {
  const std::string_view piece = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(piece.size() + 1, rest.size()));
  return piece;
}

// Removes and returns the next piece between blanks, which is empty if none is left.
inline std::string_view take_item(std::string_view& rest) {
  size_t start = 0;
  while (start < rest.size() && is_blank(rest[start])) ++start;
  size_t end = start;
  while (end < rest.size() && !is_blank(rest[end])) ++end;
  const std::string_view item = rest.substr(start, end - start);
  rest.remove_prefix(end);
  return item;
}

// The block up to and including its last line feed.
inline std::string_view whole_lines(std::string_view block) {
  return block.substr(0, block.rfind('\n') + 1);
}

}  // namespace hinshi
