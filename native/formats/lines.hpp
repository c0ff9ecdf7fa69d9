// Taking a block of input apart into lines and cells.
#pragma once

#include <algorithm>
#include <optional>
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

// The whole lines of a block, up to and including the last for which `ends_sentence` holds.
template <class Test>
size_t last_sentence_end(std::string_view block, Test ends_sentence) {
  for (block = whole_lines(block); !block.empty();) {
    const size_t start = whole_lines(block.substr(0, block.size() - 1)).size();
    if (ends_sentence(trimmed(block.substr(start)))) break;
    block = block.substr(0, start);
  }
  return block.size();
}

// The name of the XML element whose tag fills a trimmed line. It is empty for a comment or a
// declaration, and absent if the line is anything else.
inline std::optional<std::string_view> element_name(std::string_view line) {
  if (line.size() < 3 || line[0] != '<' || line.back() != '>' || line.find('\t') != line.npos) {
    return std::nullopt;
  }
  const auto starts = [](char c) { return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_'; };
  const auto continues = [&](char c) {
    return starts(c) || (c >= '0' && c <= '9') || c == '-' || c == '.' || c == ':';
  };
  if ((line[1] == '?' || line[1] == '!') && (starts(line[2]) || line[2] == '-')) return "";
  const std::string_view inside = line.substr(line[1] == '/' ? 2 : 1);
  size_t length = 0;
  while (continues(inside[length])) ++length;
  const std::string_view rest = inside.substr(length);
  if (!starts(inside[0]) || (rest != ">" && rest != "/>" && rest[0] != ' ')) return std::nullopt;
  return inside.substr(0, length);
}

}  // namespace hinshi
