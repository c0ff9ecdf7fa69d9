#include "core/normal_form.hpp"

#include <algorithm>

#include "core/blanks.hpp"
#include "core/utf8.hpp"

namespace hinshi {
namespace {

using Rules = NormalForm::Rules;

constexpr const char* kVariantsName = "normal_form.variants";

bool has_no_glyph(char32_t c) {
  const bool is_variation_selector = c >= 0xFE00 && c <= 0xFE0F;
  return category(c) == Category::Cf || is_variation_selector;
}

// In Arabic and Indic scripts a joiner is part of the spelling, as in Persian compounds.
bool is_significant_joiner(char32_t previous, char32_t c) {
  const bool is_joiner = c == 0x200C || c == 0x200D;
  const bool follows_arabic_or_indic = previous >= 0x600 && previous < 0xE00;
  return is_joiner && follows_arabic_or_indic;
}

// Appends `c` to the `size` characters in `out`, and returns their new count. An accent is composed
// with the last character, if possible.
size_t append_composed(char32_t c, char32_t* out, size_t size) {
  const char32_t combined = c >= 0x80 && size > 0 ? composed(out[size - 1], c) : 0;
  if (combined) {
    out[size - 1] = combined;
    return size;
  }
  out[size] = c;
  return size + 1;
}

void straighten_apostrophes(std::u32string_view apostrophes, char32_t* first, char32_t* end) {
  std::replace_if(first, end, [&](char32_t c) { return is_one_of(c, apostrophes); }, U'\'');
}

size_t spell_standard(std::string_view word, char32_t* out) {
  size_t size = 0;
  bool may_have_apostrophe = false;
  for (size_t position = 0; position < word.size();) {
    const char32_t c = next_character(word, position);
    if (c < 0x80) {
      may_have_apostrophe |= c == '`';
      out[size++] = c;
    } else if (c == U'‐' || c == U'‑') {
      out[size++] = '-';
    } else if (const std::u32string_view parts = may_unfold(c) ? unfolded(c) : U"";
               !parts.empty()) {
      for (const char32_t part : parts) size = append_composed(part, out, size);
      may_have_apostrophe = true;
    } else if (!has_no_glyph(c) || (size > 0 && is_significant_joiner(out[size - 1], c))) {
      may_have_apostrophe |= c == U'´' || c == U'ʼ' || (c >= U'‘' && c <= U'′');
      size = append_composed(c, out, size);
    }
  }
  // Inside a word, these marks are apostrophes. Alone they are quotes, and are left as they are,
  // because their shape tells whether they open or close.
  if (may_have_apostrophe && std::any_of(out, out + size, is_alphanumeric)) {
    straighten_apostrophes(U"’‘‛ʼ´`′", out, out + size);
  }
  return size;
}

size_t spell_legacy(Rules rules, std::string_view word, char32_t* out) {
  const bool composes = rules == Rules::kFormat2Tags || rules == Rules::kFormat2Lemmas;
  size_t size = 0;
  for (size_t position = 0; position < word.size();) {
    const char32_t c = next_character(word, position);
    if (composes) {
      const size_t size_before = size;
      size = append_composed(c, out, size);
      const bool was_appended = size > size_before;
      if (rules == Rules::kFormat2Tags && was_appended && has_no_glyph(c)) --size;
    } else {
      out[size++] = c;
    }
  }
  if (rules == Rules::kFormat2Tags) {
    if (size > 1) straighten_apostrophes(U"’‘ʼ´", out, out + size);
  } else if (rules != Rules::kUnchanged) {
    straighten_apostrophes(U"’ʼ", out, out + size);
  }
  return size;
}

}  // namespace

NormalForm::NormalForm(const Tensors& tensors, Rules legacy_rules) {
  if (!tensors.has(kVariantsName)) {
    rules_ = legacy_rules;
    return;
  }
  variants_ = tensors.matrix<uint32_t>(kVariantsName, Tensors::kAnySize, 2);
  if (has_variants()) variant_bits_.resize(1 << 16);
  char32_t previous = 0x7F;  // ASCII is never looked up here.
  for (size_t row = 0; row < variants_.rows(); ++row) {
    const uint32_t variant = variants_.row(row)[0];
    const uint32_t replacement = variants_.row(row)[1];
    if (variant <= previous || replacement > kMaxCodePoint) {
      throw ModelError(std::string(kVariantsName) + " is out of range");
    }
    previous = variant;
    variant_bits_[uint16_t(variant)] = true;
  }
}

size_t NormalForm::spell(std::string_view word, char32_t* out) const {
  return is_standard() ? spell_standard(word, out) : spell_legacy(rules_, word, out);
}

char32_t NormalForm::find_variant(char32_t c) const {
  size_t low = 0;
  size_t high = variants_.rows();
  while (low < high) {
    const size_t middle = (low + high) / 2;
    if (variants_.row(middle)[0] < c) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  const bool is_variant = low < variants_.rows() && variants_.row(low)[0] == c;
  return is_variant ? variants_.row(low)[1] : c;
}

std::string_view NormalForm::of(std::string_view word, std::string& buffer) const {
  const auto is_plain = [](char byte) { return uint8_t(byte) < 0x80 && byte != '`'; };
  if (rules_ == Rules::kUnchanged || std::all_of(word.begin(), word.end(), is_plain)) return word;

  // Nearly every word fits on the stack, which saves an allocation.
  constexpr size_t kMaxShortWordBytes = 128;
  char32_t short_word[kMaxShortWordBytes];
  std::u32string long_word;
  if (word.size() > kMaxShortWordBytes) long_word.resize(word.size());
  char32_t* letters = long_word.empty() ? short_word : long_word.data();
  const size_t size = spell(word, letters);
  buffer.clear();
  for (size_t position = 0; position < size; ++position) {
    append_character(buffer, replace_variant(letters[position]));
  }
  return buffer;
}

}  // namespace hinshi
