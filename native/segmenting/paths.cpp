// What people quote from a command line.
#include <algorithm>

#include "segmenting/names.hpp"
#include "segmenting/patterns.hpp"

namespace hinshi {
namespace {

// These are words or initials too, so only a folder before them makes a file name.
constexpr std::string_view kPathExtensions =
    " c h cc go rb java kt cs jsx tsx vue pl lua cfg conf ini log lock rst tex bin so out env ";

constexpr std::string_view kFolders = " src lib bin usr tmp pkg cmd dist ";

constexpr size_t kLongestAside = 100;  // bytes

// Whether what starts here stands after a space, or an opening quote or bracket.
bool starts_word(std::string_view text, size_t at) {
  for (int opened = 0; at > 0 && opened < 3; ++opened) {
    const char32_t c = previous_character(text, at);
    if (!is_one_of(c, U"`'\"“‘([<")) return is_blank(c);
  }
  return true;
}

// Whether the next dashes in this sentence and line are those of "He left --for good-- in May".
bool closes_aside(std::string_view text, size_t at) {
  for (const size_t end = std::min(at + kLongestAside, text.size()); at < end;) {
    if (text.substr(at, 2) == "--") return text[at - 1] != ' ' && is_blank(peek(text, at + 2));
    const char32_t c = next_character(text, at);
    if (c == '.' || line_breaks(c, 0)) break;
  }
  return false;
}

// The end of names with slashes between them. A name may start with a dot, or be "*" or "..".
size_t folders_end(std::string_view text, size_t at, char slash) {
  for (size_t start = at;; start = ++at) {
    while (start - at < 3 && is_one_of(peek(text, start), U".*")) ++start;
    const bool has_name = is_name_character(peek(text, start));
    if (has_name || peek(text, start) == char32_t(slash))
      at = has_name ? names_end(text, start, U".-") : start;
    if (peek(text, at) != char32_t(slash)) return at;
  }
}

}  // namespace

size_t path_end(std::string_view text, size_t at) {
  if (!starts_word(text, at)) return 0;
  if (text.substr(at + 1, 2) == ":\\") return folders_end(text, at + 3, '\\');
  const size_t first_end = names_end(text, at, U".-");
  const char32_t slash = peek(text, first_end);
  if (slash != '/' && slash != '\\') return 0;
  const size_t end = folders_end(text, at, char(slash));
  const std::string_view path = text.substr(at, end - at);
  const auto slashes = std::count(path.begin(), path.end(), char(slash));
  // "React/Vue.js" and "1/2/" are no paths.
  if (!is_letter(peek(text, at)) || (slashes == 1 && is_upper(peek(text, at)))) return 0;
  if (is_listed(text.substr(at, first_end - at), kFolders)) return end;
  const std::string_view name = path.substr(path.rfind(char(slash)) + 1);
  const size_t dot = name.rfind('.');
  if (dot == name.npos)
    return slashes > 1 && (name.empty() || path.find('_') != path.npos) ? end : 0;
  const std::string_view extension = name.substr(dot + 1);
  const bool is_file = dot == 0 || is_listed(extension, kExtensions) ||
                       (dot > 1 && is_lower(peek(extension, 0)) &&
                        (slashes > 1 || is_listed(extension, kPathExtensions)));
  return is_file ? end : 0;
}

size_t rooted_path_end(std::string_view text, size_t at) {
  if (!is_one_of(peek(text, at), U"/~.") || !starts_word(text, at)) return 0;
  if (text[at] == '.' && is_digit(peek(text, at + 1))) return 0;
  const size_t root = at + (text[at] == '~');
  if (root > at && peek(text, root) != '/') return 0;
  const size_t end = folders_end(text, root, '/');
  const std::string_view path = text.substr(at, end - at);
  // "/ or" and "/s" are no paths, and neither is "...and/or".
  const bool has_folder =
      path.find('/', 1) != path.npos && path.find_first_not_of("./~*") != path.npos;
  return has_folder && (path.substr(0, 2) != ".." || path[2] == '/') ? end : 0;
}

size_t option_end(std::string_view text, size_t at) {
  if (text[at] != '-' || !starts_word(text, at)) return 0;
  const size_t start = at + 1 + (peek(text, at + 1) == '-');
  const size_t end = names_end(text, start, U"-");
  const std::string_view name = text.substr(start, end - start);
  if (name.empty() || name[0] < 'a' || name[0] > 'z' || peek(text, end) == '\'') return 0;
  if (start == at + 1) {
    // A hyphen before a word is a dash or a bullet.
    const char32_t before = character_before(text, at);
    const bool is_no_word =
        name.size() <= 4 && name.find_first_not_of("bcdfghjklmnpqrstvwxz0123456789") == name.npos;
    return before == '`' || (before == ' ' && (name.size() == 1 || is_no_word)) ? end : 0;
  }
  if (peek(text, end) == '=') return url_end(text, end);
  return name.find('-') == name.npos && closes_aside(text, end) ? 0 : end;
}

}  // namespace hinshi
