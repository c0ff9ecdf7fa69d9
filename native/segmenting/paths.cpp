// Recognizes file paths and command-line options; see patterns.hpp.
#include <algorithm>

#include "segmenting/names.hpp"
#include "segmenting/patterns.hpp"

namespace hinshi {
namespace {

// These are also words or initials, so they count as extensions only after a folder.
constexpr std::string_view kPathExtensions =
    " c h cc go rb java kt cs jsx tsx vue pl lua cfg conf ini log lock rst tex bin so out env ";

constexpr std::string_view kFolders = " src lib bin usr tmp pkg cmd dist ";

constexpr size_t kMaxAsideBytes = 100;
constexpr int kMaxOpeningMarks = 3;

// Whether `position` follows a space, perhaps with opening quotes or brackets in between.
bool starts_word(std::string_view text, size_t position) {
  for (int opened = 0; position > 0 && opened < kMaxOpeningMarks; ++opened) {
    const char32_t c = previous_character(text, position);
    if (!is_one_of(c, U"`'\"“‘([<")) return is_blank(c);
  }
  return true;
}

// Whether the next "--" in this sentence and line closes an aside: "He left --for good-- in May".
bool closes_aside(std::string_view text, size_t position) {
  for (const size_t end = std::min(position + kMaxAsideBytes, text.size()); position < end;) {
    if (text.substr(position, 2) == "--") {
      return text[position - 1] != ' ' && is_blank(peek(text, position + 2));
    }
    const char32_t c = next_character(text, position);
    if (c == '.' || line_breaks(c, 0)) break;
  }
  return false;
}

// Returns the end of a run of names with slashes between them. A name may start with a dot, or be
// "*" or "..".
size_t folders_end(std::string_view text, size_t position, char slash) {
  constexpr size_t kMaxLeadingDots = 3;
  while (true) {
    size_t start = position;
    while (start - position < kMaxLeadingDots && is_one_of(peek(text, start), U".*")) ++start;
    if (is_name_character(peek(text, start))) {
      position = names_end(text, start, U".-");
    } else if (peek(text, start) == char32_t(slash)) {
      position = start;
    }
    if (peek(text, position) != char32_t(slash)) return position;
    ++position;
  }
}

// Whether the last part shows that this is a path: "docs/index.html", "a/b/" or "my_app/a/b".
bool has_path_ending(std::string_view path, char slash, size_t slash_count) {
  const std::string_view name = path.substr(path.rfind(slash) + 1);
  const size_t dot = name.rfind('.');
  if (dot == name.npos) return slash_count > 1 && (name.empty() || path.find('_') != path.npos);
  const std::string_view extension = name.substr(dot + 1);
  if (dot == 0 || is_listed(extension, kExtensions)) return true;
  if (dot == 1 || !is_lower(peek(extension, 0))) return false;
  return slash_count > 1 || is_listed(extension, kPathExtensions);
}

}  // namespace

size_t path_end(std::string_view text, size_t position) {
  if (!starts_word(text, position)) return 0;
  const bool has_drive = text.substr(position + 1, 2) == ":\\";
  if (has_drive) return folders_end(text, position + 3, '\\');
  const size_t first_end = names_end(text, position, U".-");
  const char32_t slash = peek(text, first_end);
  if (slash != '/' && slash != '\\') return 0;
  const size_t end = folders_end(text, position, char(slash));
  const std::string_view path = text.substr(position, end - position);
  const size_t slash_count = std::count(path.begin(), path.end(), char(slash));
  // "React/Vue.js" and "1/2/" are not paths.
  if (!is_letter(peek(text, position)) || (slash_count == 1 && is_upper(peek(text, position)))) {
    return 0;
  }
  if (is_listed(text.substr(position, first_end - position), kFolders)) return end;
  return has_path_ending(path, char(slash), slash_count) ? end : 0;
}

size_t rooted_path_end(std::string_view text, size_t position) {
  if (!is_one_of(peek(text, position), U"/~.") || !starts_word(text, position)) return 0;
  if (text[position] == '.' && is_digit(peek(text, position + 1))) return 0;
  const bool is_home = text[position] == '~';
  if (is_home && peek(text, position + 1) != '/') return 0;
  const size_t end = folders_end(text, is_home ? position + 1 : position, '/');
  const std::string_view path = text.substr(position, end - position);
  // "/ or" and "/s" are not paths, and neither is "...and/or".
  const bool has_folder =
      path.find('/', 1) != path.npos && path.find_first_not_of("./~*") != path.npos;
  if (!has_folder) return 0;
  const bool starts_with_ellipsis = path.substr(0, 2) == ".." && path[2] != '/';
  return starts_with_ellipsis ? 0 : end;
}

size_t option_end(std::string_view text, size_t position) {
  if (text[position] != '-' || !starts_word(text, position)) return 0;
  const bool is_long_option = peek(text, position + 1) == '-';
  const size_t start = is_long_option ? position + 2 : position + 1;
  const size_t end = names_end(text, start, U"-");
  const std::string_view name = text.substr(start, end - start);
  if (name.empty() || name[0] < 'a' || name[0] > 'z' || peek(text, end) == '\'') return 0;
  if (!is_long_option) {
    // A single hyphen before a real word, or at the start of a line, is a dash or a bullet.
    const char32_t before = character_before(text, position);
    if (before == '`') return end;
    const bool lacks_vowels = name.find_first_not_of("bcdfghjklmnpqrstvwxz0123456789") == name.npos;
    const bool is_flags = name.size() == 1 || (name.size() <= 4 && lacks_vowels);
    const bool is_inside_line = position > 0 && before == ' ';
    return is_inside_line && is_flags ? end : 0;
  }
  if (peek(text, end) == '=') return url_end(text, end);
  const bool opens_aside = name.find('-') == name.npos && closes_aside(text, end);
  return opens_aside ? 0 : end;
}

}  // namespace hinshi
