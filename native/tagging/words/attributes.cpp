#include "tagging/words/attributes.hpp"

#include <algorithm>

#include "core/unicode.hpp"

namespace hinshi {
namespace {

using Text = std::u32string_view;

// A longer word is read by its two ends.
constexpr size_t kEndBytes = 64;
constexpr size_t kLongestShape = 10;
constexpr size_t kLongestLength = 16;

// The Penn Treebank and Stanford's tools write brackets as -LRB- and the like.
std::string_view unescape_bracket(std::string_view word) {
  if (word.size() != 5 || word[0] != '-') return word;
  if (word == "-LRB-") return "(";
  if (word == "-RRB-") return ")";
  if (word == "-LSB-") return "[";
  if (word == "-RSB-") return "]";
  if (word == "-LCB-") return "{";
  if (word == "-RCB-") return "}";
  return word;
}

// The word's characters in the normal form, as written and in lower case.
class Spelling {
 public:
  Spelling(std::string_view word, const NormalForm& normal_form) {
    if (normal_form.is_standard()) word = unescape_bracket(word);
    if (word.size() > 2 * kEndBytes) {
      // A character that is cut in two reads as U+FFFD.
      size_ = normal_form.spell(word.substr(0, kEndBytes), written_);
      word.remove_prefix(word.size() - kEndBytes);
    }
    size_ += normal_form.spell(word, written_ + size_);
    for (size_t at = 0; at < size_; ++at) {
      written_[at] = normal_form.replace_variant(written_[at]);
      lower_[at] = to_lower(written_[at]);
    }
  }

  Text written() const { return {written_, size_}; }
  Text lower() const { return {lower_, size_}; }

 private:
  char32_t written_[2 * kEndBytes], lower_[2 * kEndBytes];
  size_t size_ = 0;
};

bool is_address(Text lower) {
  if (lower.size() < 6) return false;
  if (lower.find(U"://") != Text::npos || lower.substr(0, 4) == U"www.") return true;
  const size_t at = lower.find(U'@');
  return at != Text::npos && at > 0 && lower.find(U'.', at + 2) < lower.size() - 1;
}

bool continues_number(Text text, size_t at) {
  const char32_t c = text[at];
  const bool separates = c == '.' || c == ',' || c == ':' || c == '/' || c == '-';
  return is_digit(c) || (separates && at + 1 < text.size() && is_digit(text[at + 1]));
}

Key simplified_key(Text text) {
  Hash hash;
  for (size_t at = 0; at < text.size();) {
    const char32_t c = text[at++];
    if (is_digit(c)) {
      hash.add('0');
      while (at < text.size() && continues_number(text, at)) ++at;
    } else if (is_letter(c) || at < 3 || c != text[at - 2] || c != text[at - 3]) {
      hash.add(c);
    }
  }
  return hash.finish();
}

char32_t character_type(char32_t c) {
  if (is_upper(c)) return 'X';
  if (is_lower(c) || is_mark(c)) return 'x';
  if (is_digit(c)) return 'd';
  if (c < 0x80) return c;
  if (c >= 0x3040 && c < 0x3100) return c < 0x30A0 ? 'h' : 'k';  // hiragana and katakana
  return 0x80 + static_cast<char32_t>(category(c));
}

Key shape_key(Text text) {
  Hash hash;
  char32_t last = 0;
  size_t run = 0, length = 0;
  for (const char32_t c : text) {
    const char32_t type = character_type(c);
    run = type == last ? run + 1 : 1;
    last = type;
    // Four digits are often a year.
    if (run <= (type == 'd' ? 4 : 2) && length++ < kLongestShape) hash.add(type);
  }
  return hash.add(last).finish();
}

void set_flags(Text text, Attributes& keys) {
  size_t capitals = 0, small = 0;
  const auto set = [&keys](Attribute flag, bool holds) {
    if (holds) keys[flag] = kBoundaryKey + 1;
  };
  for (const char32_t c : text) {
    capitals += is_upper(c);
    small += is_lower(c);
    set(kHasPeriod, c == '.');
    set(kHasDigit, is_digit(c));
    set(kHasHyphen, c == '-');
  }
  const bool initial = !text.empty() && is_upper(text[0]);
  set(kAllUpper, capitals > 0 && small == 0);
  set(kAllLower, small > 0 && capitals == 0);
  set(kInitialCapital, initial && small > 0);
  set(kOneInnerCapital, small > 0 && capitals - initial == 1);
  set(kInnerCapitals, small > 0 && capitals - initial > 1);
}

}  // namespace

Attributes attributes_of(std::string_view word, const NormalForm& normal_form) {
  const Spelling spelling(word, normal_form);
  const Text written = spelling.written(), lower = spelling.lower();
  Attributes keys{};
  if (is_address(lower)) {
    keys[kForm] = keys[kLower] = Hash(1).finish();
  } else {
    keys[kLower] = simplified_key(lower);
    keys[kForm] = written == lower ? keys[kLower] : simplified_key(written);
  }
  Hash prefix, suffix;
  for (size_t i = 0; i < lower.size() && kPrefix1 + i < kSuffix1; ++i) {
    keys[kPrefix1 + i] = prefix.add(lower[i]).finish();
  }
  for (size_t i = 0; i < lower.size() && kSuffix1 + i < kShape; ++i) {
    keys[kSuffix1 + i] = suffix.add(lower[lower.size() - 1 - i]).finish();
  }
  keys[kShape] = shape_key(written);
  keys[kLength] = Hash(std::min(written.size(), kLongestLength)).finish();
  set_flags(written, keys);
  return keys;
}

}  // namespace hinshi
