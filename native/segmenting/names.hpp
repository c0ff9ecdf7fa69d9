// What addresses and paths are made of.
#pragma once

#include "segmenting/characters.hpp"

namespace hinshi {

inline constexpr std::string_view kExtensions =
    " pdf doc docx xls xlsx ppt pptx txt csv tsv rtf htm html php asp aspx xml json yml yaml toml "
    "md jpg jpeg png gif svg mp3 mp4 wav mov zip gz tar exe dll py js ts rs cpp hpp sh css sql ";

inline bool is_listed(std::string_view label, std::string_view list) {
  char spaced[8] = {' '};
  if (label.empty() || label.size() > 4) return false;
  // "Info" and "App" are more likely to start a sentence.
  if (label.size() > 1 && is_upper(uint8_t(label[0])) && is_lower(uint8_t(label[1])))
    return label == "Com";
  for (size_t i = 0; i < label.size(); ++i) spaced[i + 1] = char(to_lower(uint8_t(label[i])));
  spaced[label.size() + 1] = ' ';
  return list.find(std::string_view(spaced, label.size() + 2)) != list.npos;
}

inline bool is_name_character(char32_t c) { return is_alphanumeric(c) || c == '_'; }

inline char32_t character_before(std::string_view text, size_t at) {
  return at ? previous_character(text, at) : U' ';
}

// The end of a run of names with single `links` between them.
inline size_t names_end(std::string_view text, size_t at, std::u32string_view links) {
  for (size_t next = at; next < text.size(); at = next) {
    const char32_t c = next_character(text, next);
    if (!is_name_character(c) && !(is_one_of(c, links) && is_name_character(peek(text, next)))) {
      break;
    }
  }
  return at;
}

// The rest of a URL, less the punctuation of the sentence around it.
inline size_t url_end(std::string_view text, size_t at) {
  size_t end = at;
  for (int depth = 0; at < text.size();) {
    const char32_t c = next_character(text, at);
    if (c < 0x80 ? is_blank(c) || is_one_of(c, U"<>\"`") : !is_alphanumeric(c)) break;
    depth += is_one_of(c, U"([{") - is_one_of(c, U")]}");
    if (depth < 0) break;
    if (depth == 0 && !is_one_of(c, U".,;:!?'*|")) end = at;
    // A bracket that never closes ends the address; giving up soon keeps the scan linear.
    if (at - end > 256) break;
  }
  return end;
}

}  // namespace hinshi
