// Recognizes URLs, e-mail addresses, file names, hashtags and handles; see patterns.hpp.
#include <algorithm>

#include "segmenting/names.hpp"
#include "segmenting/patterns.hpp"

namespace hinshi {
namespace {

// Top-level domains that are rarely words. With others, "it.to" is more likely two sentences with a
// missing space.
constexpr std::string_view kDomains =
    " com org net edu gov mil int info biz io ai app dev tv fm ly gg co uk ca au nz za ie eu fr nl "
    "ch ru cn jp kr br pl vn ";

// Limits in bytes. They keep the time linear.
constexpr size_t kMaxSchemeBytes = 12;
constexpr size_t kMaxHostBytes = 256;
constexpr size_t kMaxEntityBytes = 8;

bool is_ascii_digit(char byte) { return byte >= '0' && byte <= '9'; }

// Whether "?page=2" or "#top" starts at `position`, right after a host or a file name.
bool starts_query(std::string_view text, size_t position) {
  const char32_t sign = peek(text, position);
  if (sign != '?' && sign != '#') return false;
  const size_t end = names_end(text, position + 1, U"-.");
  if (end == position + 1) return false;
  return sign == '#' || peek(text, end) == '=';
}

// Returns the end of "https://", "mailto:" or the like, or 0 if none starts at `position`.
size_t scheme_end(std::string_view text, size_t position) {
  constexpr std::string_view kSeparator = "://";
  constexpr std::string_view kMailto = "mailto:";
  size_t end = position;
  while (end - position < kMaxSchemeBytes && peek(text, end) < 0x80 &&
         is_alphanumeric(peek(text, end))) {
    ++end;
  }
  if (text.substr(end, kSeparator.size()) == kSeparator) return end + kSeparator.size();
  if (text.substr(position, kMailto.size()) != kMailto) return 0;
  end = position + kMailto.size();
  return is_name_character(peek(text, end)) ? end : 0;
}

// Whether `position` is inside a run of names, such as "a.b-c", rather than at its start.
bool continues_names(std::string_view text, size_t position) {
  if (position == 0) return false;
  const char32_t previous = previous_character(text, position);
  if (is_name_character(previous)) return true;
  return is_one_of(previous, U".-+") && is_name_character(character_before(text, position));
}

// Returns the end of the e-mail address whose user name ends at `user_end`, or 0 if there is none.
size_t email_end(std::string_view text, size_t user_end) {
  size_t at_sign = user_end;
  // Archives hide part of an address: "jsmi...@example.com".
  if (text.substr(user_end, 4) == "...@") at_sign += 3;
  if (peek(text, at_sign) != '@') return 0;
  const size_t host_start = at_sign + 1;
  const size_t host_end = names_end(text.substr(0, at_sign + kMaxHostBytes), host_start, U".-");
  const std::string_view host = text.substr(host_start, host_end - host_start);
  // A host needs some letters, since "3@1.50" is a price.
  const auto is_letter_byte = [](char byte) { return !is_ascii_digit(byte) && byte != '.'; };
  return std::count_if(host.begin(), host.end(), is_letter_byte) > 2 ? host_end : 0;
}

// Returns the end of "&amp;" or "&#39;", or 0. The character at `position` is the ampersand.
size_t entity_end(std::string_view text, size_t position) {
  const size_t name = peek(text, position + 1) == '#' ? position + 2 : position + 1;
  const size_t end = names_end(text.substr(0, position + kMaxEntityBytes), name, U"");
  const bool is_entity = end >= name + 2 && peek(text, end) == ';' && !is_upper(peek(text, name));
  return is_entity ? end + 1 : 0;
}

}  // namespace

size_t address_end(std::string_view text, size_t position) {
  if (const size_t end = scheme_end(text, position)) return url_end(text, end);
  // Looking only from the start of a run of names keeps the time linear.
  if (continues_names(text, position)) return 0;

  const size_t end = names_end(text, position, U".-+");
  if (const size_t address = email_end(text, end)) return address;

  const std::string_view name = text.substr(position, end - position);
  const size_t dot = name.rfind('.');
  if (dot == name.npos) return 0;
  const std::string_view ending = name.substr(dot + 1);
  const bool has_query = starts_query(text, end);
  if (is_listed(ending, kExtensions)) return has_query ? url_end(text, end) : end;

  // Any two-letter ending counts as a domain before a path, or after ".co".
  const bool has_slash = peek(text, end) == '/';
  const bool is_country_with_path = has_slash && dot >= 3 && ending.size() == 2 &&
                                    is_lower(uint8_t(ending[0])) &&
                                    is_name_character(peek(text, end + 1));
  const bool follows_co = dot >= 4 && name.substr(dot - 3, 3) == ".co";
  const bool is_host = name.substr(0, 4) == "www." || is_listed(ending, kDomains) ||
                       is_country_with_path || follows_co;
  if (!is_host) return 0;
  const bool has_port = peek(text, end) == ':' && is_digit(peek(text, end + 1));
  return has_slash || has_port || has_query ? url_end(text, end) : end;
}

size_t handle_end(std::string_view text, size_t position) {
  const char sign = text[position];
  if (sign == '&') return entity_end(text, position);
  if (sign != '#' && sign != '@') return 0;
  if (is_name_character(character_before(text, position)) ||
      is_extender(peek(text, position + 1))) {
    return 0;
  }
  const size_t end = names_end(text, position + 1, U"");
  // "#1" and "@5pm" are not names, but "#100days" is.
  const auto letters = std::count_if(text.begin() + position + 1, text.begin() + end,
                                     [](char byte) { return !is_ascii_digit(byte); });
  const int min_letters = is_digit(peek(text, position + 1)) ? 3 : 1;
  return letters >= min_letters ? end : 0;
}

}  // namespace hinshi
