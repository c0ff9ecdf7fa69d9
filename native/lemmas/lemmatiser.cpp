#include "lemmas/lemmatiser.hpp"

#include <algorithm>
#include <iterator>

namespace hinshi {
namespace {

// These are part of the file format, and mirror training/lemmas/spelling.py.
enum Casing { kKeep, kLower, kTitle, kUpper, kCasings };

// Whether a form is like 1,234 or 12,345.6, if the separator is a comma.
bool has_thousands(std::string_view form, char separator) {
  const auto after_digits = [&](size_t at) {
    while (at < form.size() && form[at] >= '0' && form[at] <= '9') ++at;
    return at;
  };
  const size_t first = after_digits(0);
  if (first == 0 || first > 3 || form[0] == '0') return false;
  size_t at = first;
  while (at < form.size() && form[at] == separator && after_digits(at + 1) == at + 4) at += 4;
  if (at == first) return false;
  const bool has_point = at < form.size() && (form[at] == '.' || form[at] == ',');
  return (has_point && form[at] != separator ? after_digits(at + 1) : at) == form.size();
}

}  // namespace

Lemmatiser::Lemmatiser(const Tensors& tensors, const TagSet& tags)
    : cuts_(tensors.vector<uint8_t>("lemmas.cuts")),
      additions_(tensors.strings("lemmas.additions")),
      small_letters_(tensors.vector<uint32_t>("lemmas.small_letters")),
      capitals_(tensors.vector<uint32_t>("lemmas.capitals", small_letters_.size())),
      context_count_(
          read_numbers(tensors, "lemmas.endings.roots", Tensors::kAnySize, SIZE_MAX).size()),
      beginnings_(tensors, "lemmas.beginnings", context_count_, cuts_.size()),
      endings_(tensors, "lemmas.endings", context_count_, cuts_.size()),
      casings_(tensors, "lemmas.casings", context_count_ * Spelling::kShapes, kCasings),
      words_(tensors, "lemmas.words.keys"),
      rules_(tensors.matrix<uint32_t>("lemmas.rules", Tensors::kAnySize, 3)),
      word_rules_(read_numbers(tensors, "lemmas.words.rules", words_.size(), rules_.rows())),
      routes_(read_routes(tensors, tags, context_count_)) {
  require(additions_.size() == cuts_.size(), "lemmas.additions has the wrong size");
  require(std::is_sorted(small_letters_.begin(), small_letters_.end()),
          "lemmas.small_letters is not sorted");
  require(std::all_of(capitals_.begin(), capitals_.end(), [](uint32_t c) { return c <= 0x10FFFF; }),
          "lemmas.capitals is out of range");
  bool in_range = true;
  for (size_t rule = 0; rule < rules_.rows(); ++rule) {
    in_range &= rules_.row(rule)[0] < cuts_.size() && rules_.row(rule)[1] < cuts_.size();
  }
  require(in_range, "lemmas.rules is out of range");
  // Lemmas that were learned in format 1 lack the rest, and their keys have accents as typed.
  const bool is_format_1 = !AmbiguousWords::stored_in(tensors);
  using Rules = NormalForm::Rules;
  orthography_.normal_form = {tensors, is_format_1 ? Rules::kFormat1Lemmas : Rules::kFormat2Lemmas};
  orthography_.has_dotless_i = capital(U'i') == U'İ';
  if (is_format_1) return;
  ambiguous_.emplace(tensors, tags);
  thousands_separator_ = tensors.scalar<uint8_t>("lemmas.thousands_separator", 0, 127);
}

Lemmatiser::Rule Lemmatiser::choose_rule(const Spelling& word, const Route& route) const {
  for (const uint32_t context : route.words) {
    if (context == kNoContext) continue;
    const uint32_t at = words_.find(Hash(word.hash).add(context).finish());
    if (at == KeyIndex::kAbsent) continue;
    // The last value holds two bits of casing for each shape.
    const uint32_t* rule = rules_.row(word_rules_[at]);
    return {rule[0], rule[1], rule[2] >> 2 * word.shape & 3};
  }
  const char32_t *first = word.keys, *end = first + word.size;
  const std::reverse_iterator last(end), start(first);
  return {beginnings_.label(route.trees, first, end), endings_.label(route.trees, last, start),
          casings_.label(size_t{route.trees} * Spelling::kShapes + word.shape, last, start)};
}

char32_t Lemmatiser::capital(char32_t letter) const {
  const uint32_t* found = std::lower_bound(small_letters_.begin(), small_letters_.end(), letter);
  if (found == small_letters_.end() || *found != letter) return letter;
  return capitals_[found - small_letters_.begin()];
}

bool Lemmatiser::append_lemma(const Occurrence& at, std::string& out) const {
  const std::string_view form = at.words.word(at.word);
  const Route& route = routes_[at.analyses[at.word]];
  Spelling word;
  if (form.empty() || route.trees == kNoContext || !word.read(form, orthography_)) {
    out.append(form);
    return true;
  }
  if (thousands_separator_ && has_thousands(form, thousands_separator_)) {
    std::remove_copy(form.begin(), form.end(), std::back_inserter(out), thousands_separator_);
    return true;
  }
  if (ambiguous_) {
    const uint32_t number = ambiguous_->find(Hash(word.hash).add(route.group).finish());
    if (number != KeyIndex::kAbsent) {
      out.append(ambiguous_->lemma(number, at, orthography_.normal_form));
      return false;
    }
  }
  append_edited(form, word, choose_rule(word, route), out);
  return true;
}

void Lemmatiser::append_edited(std::string_view form, const Spelling& word, Rule rule,
                               std::string& out) const {
  std::string_view before = additions_[rule.beginning], after = additions_[rule.ending];
  size_t first = cuts_[rule.beginning], cut = cuts_[rule.ending];
  if (first + cut > word.size || (first + cut == word.size && before.empty() && after.empty())) {
    first = cut = 0;
    before = after = {};
  }
  if (!before.empty()) out.append(before);
  const bool keeps_case = rule.casing == kKeep ||
                          (rule.casing == kLower && word.shape == Spelling::kSmall) ||
                          (rule.casing == kTitle && word.shape == Spelling::kInitial);
  if (keeps_case && word.is_verbatim) {
    out.append(form.data() + first, word.size - first - cut);
  } else {
    append_recased(word, first, word.size - cut, rule.casing, out);
  }
  if (!after.empty()) out.append(after);
}

void Lemmatiser::append_recased(const Spelling& word, size_t first, size_t end, uint32_t casing,
                                std::string& out) const {
  const char32_t* letters = casing == kKeep ? word.written : word.folded;
  const size_t capitals_end = casing == kUpper ? word.size : casing == kTitle;
  for (size_t at = first; at < end; ++at) {
    char32_t c = letters[at];
    if (at < capitals_end) c = c == word.written[at] ? capital(c) : word.written[at];
    append_character(out, c);
  }
}

}  // namespace hinshi
