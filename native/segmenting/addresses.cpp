#include <algorithm>

#include "segmenting/names.hpp"
#include "segmenting/patterns.hpp"

namespace hinshi {
namespace {

// Endings that are seldom words, so that they cannot be a new sentence after a missing space.
constexpr std::string_view kDomains =
    " com org net edu gov mil int info biz io ai app dev tv fm ly gg co uk ca au nz za ie eu fr nl "
    "ch ru cn jp kr br pl vn ";

// "?page=2" or "#top" straight after a host or a file's name.
bool starts_query(std::string_view text, size_t at) {
  const size_t end = names_end(text, at + 1, U"-.");
  if (end == at + 1) return false;
  return text[at] == '#' || (text[at] == '?' && peek(text, end) == '=');
}

size_t scheme_end(std::string_view text, size_t at) {
  size_t end = at;
  while (end - at < 12 && peek(text, end) < 0x80 && is_alphanumeric(peek(text, end))) ++end;
  if (text.substr(end, 3) == "://") return end + 3;
  return text.substr(at, 7) == "mailto:" && is_name_character(peek(text, at + 7)) ? at + 7 : 0;
}

}  // namespace

size_t address_end(std::string_view text, size_t at) {
  if (const size_t end = scheme_end(text, at)) return url_end(text, end);
  // Looking only from the start of a run of names keeps the scan linear.
  size_t before = at;
  const char32_t link = at ? previous_character(text, before) : U' ';
  if (is_name_character(link)) return 0;
  if (is_one_of(link, U".-+") && is_name_character(character_before(text, before))) return 0;

  const size_t end = names_end(text, at, U".-+");
  // Archives hide part of an address: "jsmi...@example.com".
  const size_t sign = text.substr(end, 4) == "...@" ? end + 3 : end;
  if (peek(text, sign) == '@') {
    const size_t host_end = names_end(text.substr(0, sign + 256), sign + 1, U".-");
    const std::string_view host = text.substr(sign + 1, host_end - sign - 1);
    // "3@1.50" is a price.
    const auto is_name = [](char byte) { return (byte < '0' || byte > '9') && byte != '.'; };
    if (std::count_if(host.begin(), host.end(), is_name) > 2) return host_end;
  }
  std::string_view name = text.substr(at, end - at);
  size_t dot = name.rfind('.');
  if (dot == name.npos) return 0;

  const std::string_view label = name.substr(dot + 1);
  const bool has_query =
      (peek(text, end) == '?' || peek(text, end) == '#') && starts_query(text, end);
  if (is_listed(label, kExtensions)) return has_query ? url_end(text, end) : end;
  const bool has_path = peek(text, end) == '/' && dot >= 3 && label.size() == 2 &&
                        is_lower(uint8_t(label[0])) && is_name_character(peek(text, end + 1));
  const bool is_second_level = dot >= 4 && name.substr(dot - 3, 3) == ".co";
  if (name.substr(0, 4) != "www." && !is_listed(label, kDomains) && !has_path && !is_second_level) {
    return 0;
  }
  const bool has_port = peek(text, end) == ':' && is_digit(peek(text, end + 1));
  return peek(text, end) == '/' || has_port || has_query ? url_end(text, end) : end;
}

size_t handle_end(std::string_view text, size_t at) {
  const char sign = text[at];
  if (sign == '&') {
    const size_t name = at + 1 + (peek(text, at + 1) == '#');
    const size_t end = names_end(text.substr(0, at + 8), name, U"");
    const bool is_entity = end >= name + 2 && peek(text, end) == ';' && !is_upper(peek(text, name));
    return is_entity ? end + 1 : 0;
  }
  const char32_t before = character_before(text, at);
  if (sign == '#' || sign == '@') {
    if (is_name_character(before) || is_extender(peek(text, at + 1))) return 0;
    const size_t end = names_end(text, at + 1, U"");
    // "#1" and "@5pm" are not names, but "#100days" is.
    const auto letters = std::count_if(text.begin() + at + 1, text.begin() + end,
                                       [](char byte) { return byte < '0' || byte > '9'; });
    return letters >= (is_digit(peek(text, at + 1)) ? 3 : 1) ? end : 0;
  }
  return 0;
}

}  // namespace hinshi
