#include "tagging/words/attributes.hpp"

#include <algorithm>

#include "core/unicode.hpp"

namespace hinshi {
namespace {

using Text = std::u32string_view;

// Of a very long word, only this many bytes at each end are read.
constexpr size_t kEndBytes = 64;
constexpr size_t kMaxShapeLength = 10;
constexpr size_t kMaxLength = 16;           // All longer words have the same kLength.
constexpr size_t kMinAddressLength = 6;     // As in "a@b.co".
constexpr Key kFlagKey = kBoundaryKey + 1;  // The key of a flag that is on.

// The word's characters in the normal form, as written and in lower case.
class NormalizedWord {
 public:
  NormalizedWord(std::string_view word, const NormalForm& normal_form) {
    word = normal_form.unescape_bracket(word);
    if (word.size() > 2 * kEndBytes) {
      // A character that is split here reads as U+FFFD.
      size_ = normal_form.spell(word.substr(0, kEndBytes), written_);
      word.remove_prefix(word.size() - kEndBytes);
    }
    size_ += normal_form.spell(word, written_ + size_);
    for (size_t index = 0; index < size_; ++index) {
      written_[index] = normal_form.replace_variant(written_[index]);
      lower_[index] = to_lower(written_[index]);
    }
  }

  Text written() const { return {written_, size_}; }
  Text lower() const { return {lower_, size_}; }

 private:
  char32_t written_[2 * kEndBytes];
  char32_t lower_[2 * kEndBytes];
  size_t size_ = 0;
};

// Whether the word is a URL or an e-mail address.
bool is_address(Text lower) {
  if (lower.size() < kMinAddressLength) return false;
  if (lower.find(U"://") != Text::npos || lower.substr(0, 4) == U"www.") return true;
  const size_t at_sign = lower.find(U'@');
  if (at_sign == Text::npos || at_sign == 0) return false;
  return lower.find(U'.', at_sign + 2) < lower.size() - 1;
}

bool continues_number(Text text, size_t index) {
  const char32_t c = text[index];
  const bool separates = c == '.' || c == ',' || c == ':' || c == '/' || c == '-';
  return is_digit(c) || (separates && index + 1 < text.size() && is_digit(text[index + 1]));
}

// Hashes the text with each number as "0", and each run of a punctuation mark shortened to two.
Key simplified_key(Text text) {
  Hash hash;
  for (size_t index = 0; index < text.size();) {
    const char32_t c = text[index];
    const bool is_third_in_run =
        !is_letter(c) && index >= 2 && c == text[index - 1] && c == text[index - 2];
    ++index;
    if (is_digit(c)) {
      hash.add('0');
      while (index < text.size() && continues_number(text, index)) ++index;
    } else if (!is_third_in_run) {
      hash.add(c);
    }
  }
  return hash.finish();
}

// Returns the symbol for a character in a word's shape.
char32_t character_type(char32_t c) {
  if (is_upper(c)) return 'X';
  if (is_lower(c) || is_combining_mark(c)) return 'x';
  if (is_digit(c)) return 'd';
  if (c < 0x80) return c;
  if (c >= 0x3040 && c < 0x30A0) return 'h';  // Hiragana
  if (c >= 0x30A0 && c < 0x3100) return 'k';  // Katakana
  return 0x80 + static_cast<char32_t>(category(c));
}

Key shape_key(Text text) {
  Hash hash;
  char32_t last = 0;
  size_t run = 0;
  size_t length = 0;
  for (const char32_t c : text) {
    const char32_t type = character_type(c);
    run = type == last ? run + 1 : 1;
    last = type;
    const size_t max_run = type == 'd' ? 4 : 2;  // Four digits are often a year.
    if (run <= max_run && length < kMaxShapeLength) {
      hash.add(type);
      ++length;
    }
  }
  return hash.add(last).finish();
}

void set_flags(Text text, Attributes& keys) {
  size_t upper_count = 0;
  size_t lower_count = 0;
  const auto set = [&keys](Attribute flag, bool condition) {
    if (condition) keys[flag] = kFlagKey;
  };
  for (const char32_t c : text) {
    if (is_upper(c)) ++upper_count;
    if (is_lower(c)) ++lower_count;
    set(kHasPeriod, c == '.');
    set(kHasDigit, is_digit(c));
    set(kHasHyphen, c == '-');
  }
  const bool starts_upper = !text.empty() && is_upper(text[0]);
  const size_t inner_capitals = starts_upper ? upper_count - 1 : upper_count;
  set(kAllUpper, upper_count > 0 && lower_count == 0);
  set(kAllLower, lower_count > 0 && upper_count == 0);
  set(kInitialCapital, starts_upper && lower_count > 0);
  set(kOneInnerCapital, lower_count > 0 && inner_capitals == 1);
  set(kInnerCapitals, lower_count > 0 && inner_capitals > 1);
}

}  // namespace

Attributes attributes_of(std::string_view word, const NormalForm& normal_form) {
  const NormalizedWord spelling(word, normal_form);
  const Text written = spelling.written();
  const Text lower = spelling.lower();
  Attributes keys{};
  if (is_address(lower)) {
    const Key any_address = Hash(1).finish();
    keys[kForm] = any_address;
    keys[kLower] = any_address;
  } else {
    keys[kLower] = simplified_key(lower);
    keys[kForm] = written == lower ? keys[kLower] : simplified_key(written);
  }
  Hash prefix;
  Hash suffix;
  for (size_t i = 0; i < lower.size() && kPrefix1 + i < kSuffix1; ++i) {
    keys[kPrefix1 + i] = prefix.add(lower[i]).finish();
  }
  for (size_t i = 0; i < lower.size() && kSuffix1 + i < kShape; ++i) {
    keys[kSuffix1 + i] = suffix.add(lower[lower.size() - 1 - i]).finish();
  }
  keys[kShape] = shape_key(written);
  keys[kLength] = Hash(std::min(written.size(), kMaxLength)).finish();
  set_flags(written, keys);
  return keys;
}

}  // namespace hinshi
