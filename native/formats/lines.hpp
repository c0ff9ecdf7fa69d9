// Helpers for splitting a block of input into lines, cells and items.
#pragma once

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace hinshi {

struct FormatError : std::runtime_error {
  FormatError(size_t line, const std::string& message) : std::runtime_error(message), line(line) {}
  size_t line;  // Within the block, counted from 0.
};

inline bool is_ascii_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

inline std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_ascii_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_ascii_space(text.back())) text.remove_suffix(1);
  return text;
}

inline bool starts_with(std::string_view text, std::string_view start) {
  return text.substr(0, start.size()) == start;
}

// Removes the text up to and including the separator from `rest`, and returns it without the
// separator. If there is no separator, it takes all the text.
inline std::string_view take_until(std::string_view& rest, char separator) {
  const std::string_view piece = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(piece.size() + 1, rest.size()));
  return piece;
}

// Removes and returns the next run of characters between spaces. It is empty if none is left.
inline std::string_view take_item(std::string_view& rest) {
  size_t start = 0;
  while (start < rest.size() && is_ascii_space(rest[start])) ++start;
  size_t end = start;
  while (end < rest.size() && !is_ascii_space(rest[end])) ++end;
  const std::string_view item = rest.substr(start, end - start);
  rest.remove_prefix(end);
  return item;
}

// Returns the block up to and including its last line feed.
inline std::string_view complete_lines(std::string_view block) {
  return block.substr(0, block.rfind('\n') + 1);
}

// Returns the length of the block up to and including the last complete line that ends a sentence.
template <class Test>
size_t last_sentence_end(std::string_view block, Test ends_sentence) {
  for (block = complete_lines(block); !block.empty();) {
    const size_t start = complete_lines(block.substr(0, block.size() - 1)).size();
    if (ends_sentence(trimmed(block.substr(start)))) break;
    block = block.substr(0, start);
  }
  return block.size();
}

// If a trimmed line is one XML tag, returns the name of its element. The name is empty for a
// comment or a declaration. Returns nothing for any other line.
inline std::optional<std::string_view> element_name(std::string_view line) {
  if (line.size() < 3 || line[0] != '<' || line.back() != '>' || line.find('\t') != line.npos) {
    return std::nullopt;
  }
  const auto may_start_name = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
  };
  const auto may_continue_name = [&](char c) {
    return may_start_name(c) || (c >= '0' && c <= '9') || c == '-' || c == '.' || c == ':';
  };
  if ((line[1] == '?' || line[1] == '!') && (may_start_name(line[2]) || line[2] == '-')) return "";
  const std::string_view inside = line.substr(line[1] == '/' ? 2 : 1);
  size_t length = 0;
  while (may_continue_name(inside[length])) ++length;
  const std::string_view rest = inside.substr(length);
  const bool is_name_ended = rest == ">" || rest == "/>" || rest[0] == ' ';
  if (!may_start_name(inside[0]) || !is_name_ended) return std::nullopt;
  return inside.substr(0, length);
}

}  // namespace hinshi
