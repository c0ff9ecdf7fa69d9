// The parts that addresses and paths are made of. A "name" is a run of letters, digits and
// underscores.
#pragma once

#include "segmenting/characters.hpp"

namespace hinshi {

inline constexpr std::string_view kExtensions =
    " pdf doc docx xls xlsx ppt pptx txt csv tsv rtf htm html php asp aspx xml json yml yaml toml "
    "md jpg jpeg png gif svg mp3 mp4 wav mov zip gz tar exe dll py js ts rs cpp hpp sh css sql ";

// Whether a file extension or a domain is in a list, which has spaces around each of its items.
inline bool is_listed(std::string_view label, std::string_view list) {
  constexpr size_t kMaxLabelBytes = 4;
  if (label.empty() || label.size() > kMaxLabelBytes) return false;
  // "Info" and "App" are more likely to start a sentence than to end a domain.
  const bool is_title_case =
      label.size() > 1 && is_upper(uint8_t(label[0])) && is_lower(uint8_t(label[1]));
  if (is_title_case) return label == "Com";
  char spaced[kMaxLabelBytes + 2] = {' '};
  for (size_t i = 0; i < label.size(); ++i) spaced[i + 1] = char(to_lower(uint8_t(label[i])));
  spaced[label.size() + 1] = ' ';
  return list.find(std::string_view(spaced, label.size() + 2)) != list.npos;
}

inline bool is_name_character(char32_t c) { return is_alphanumeric(c) || c == '_'; }

// Returns the character that ends at `position`, or a space at the start of the text.
inline char32_t character_before(std::string_view text, size_t position) {
  return position ? previous_character(text, position) : U' ';
}

// Returns the end of a run of names, with one of the `links` between each two.
inline size_t names_end(std::string_view text, size_t position, std::u32string_view links) {
  for (size_t next = position; next < text.size(); position = next) {
    const char32_t c = next_character(text, next);
    const bool continues =
        is_name_character(c) || (is_one_of(c, links) && is_name_character(peek(text, next)));
    if (!continues) break;
  }
  return position;
}

// Returns the end of the URL that continues at `position`. The sentence's own punctuation is left
// out.
inline size_t url_end(std::string_view text, size_t position) {
  // A URL ends before a bracket that does not close within this many bytes, to keep the time
  // linear.
  constexpr size_t kMaxBracketedBytes = 256;
  size_t end = position;
  int depth = 0;
  while (position < text.size()) {
    const char32_t c = next_character(text, position);
    const bool is_allowed = c < 0x80 ? !is_blank(c) && !is_one_of(c, U"<>\"`") : is_alphanumeric(c);
    if (!is_allowed) break;
    if (is_one_of(c, U"([{")) ++depth;
    if (is_one_of(c, U")]}")) --depth;
    if (depth < 0) break;
    if (depth == 0 && !is_one_of(c, U".,;:!?'*|")) end = position;
    if (position - end > kMaxBracketedBytes) break;
  }
  return end;
}

}  // namespace hinshi
