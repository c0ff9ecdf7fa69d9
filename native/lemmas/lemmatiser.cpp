#include "lemmas/lemmatiser.hpp"

#include <algorithm>
#include <iterator>

#include "core/unicode.hpp"
#include "core/utf8.hpp"

namespace hinshi {
namespace {

// These are part of the file format, and mirror training/lemmas/rules.py.
enum Shape { kSmall, kInitial, kShortCapitals, kLongCapitals, kMixed, kShapes };
enum Casing { kKeep, kLower, kTitle, kUpper, kCasings };
constexpr size_t kLongestWord = 64;
constexpr size_t kLongestAcronym = 4;

char32_t straighten(char32_t c) { return c == 0x2019 || c == 0x02BC ? U'\'' : c; }

}  // namespace

struct Lemmatiser::Word {
  char32_t written[kLongestWord], folded[kLongestWord];
  size_t size = 0;
  Shape shape = kSmall;
  bool is_ascii = true;
  Hash hash;

  // False if the form is too long to be an inflected word.
  bool read(std::string_view form) {
    size_t capitals = 0;
    for (size_t at = 0; at < form.size(); ++size) {
      if (size == kLongestWord) return false;
      char32_t c = static_cast<uint8_t>(form[at]), lower = c + 32 * (c - U'A' < 26);
      if (c < 0x80) {
        ++at;
      } else {
        c = straighten(next_character(form, at));
        lower = to_lower(c);
        is_ascii = false;
      }
      written[size] = c;
      folded[size] = lower;
      capitals += lower != c;
      hash.add(lower);
    }
    if (capitals == 1 && folded[0] != written[0]) {
      shape = kInitial;
    } else if (capitals) {
      shape = std::any_of(written, written + size, is_lower) ? kMixed
              : size > kLongestAcronym                       ? kLongCapitals
                                                             : kShortCapitals;
    }
    return true;
  }
};

Lemmatiser::Lemmatiser(const Tensors& tensors, const TagSet& tags)
    : cuts_(tensors.vector<uint8_t>("lemmas.cuts")),
      additions_(tensors.strings("lemmas.additions")),
      small_letters_(tensors.vector<uint32_t>("lemmas.small_letters")),
      capitals_(tensors.vector<uint32_t>("lemmas.capitals", small_letters_.size())),
      context_count_(tensors.vector<uint32_t>("lemmas.endings.roots").size()),
      beginnings_(tensors, "lemmas.beginnings", context_count_, cuts_.size()),
      endings_(tensors, "lemmas.endings", context_count_, cuts_.size()),
      casings_(tensors, "lemmas.casings", context_count_ * kShapes, kCasings),
      words_(tensors, "lemmas.words.keys"),
      word_rules_(tensors.vector<uint32_t>("lemmas.words.rules", words_.size())),
      rules_(tensors.matrix<uint32_t>("lemmas.rules", Tensors::kAnySize, 3)) {
  require(additions_.size() == cuts_.size(), "lemmas.additions has the wrong size");
  require(std::is_sorted(small_letters_.begin(), small_letters_.end()),
          "lemmas.small_letters is not sorted");
  require(std::all_of(capitals_.begin(), capitals_.end(), [](uint32_t c) { return c <= 0x10FFFF; }),
          "lemmas.capitals is out of range");
  require(std::all_of(word_rules_.begin(), word_rules_.end(),
                      [&](uint32_t rule) { return rule < rules_.rows(); }),
          "lemmas.words.rules is out of range");
  bool in_range = true;
  for (size_t rule = 0; rule < rules_.rows(); ++rule) {
    in_range &= rules_.row(rule)[0] < cuts_.size() && rules_.row(rule)[1] < cuts_.size();
  }
  require(in_range, "lemmas.rules is out of range");
  read_contexts(tensors, tags);
}

void Lemmatiser::read_contexts(const Tensors& tensors, const TagSet& tags) {
  // For each analysis: its group, whether it shares the group's words, and whose trees it uses.
  const auto pairs = tensors.matrix<uint32_t>("lemmas.pairs", Tensors::kAnySize, 3);
  std::vector<uint32_t> group_of_upos(tags.size(kUpos), kNone);
  for (Analysis analysis = 0; analysis < tags.analysis_count(); ++analysis) {
    uint32_t& group = group_of_upos[tags.tag(analysis, kUpos)];
    if (analysis < pairs.rows()) {
      const uint32_t* row = pairs.row(analysis);
      require(row[0] < context_count_ && row[2] < context_count_, "lemmas.pairs is out of range");
      group = row[0];
      contexts_.push_back({analysis, row[1] ? group : kNone, row[2]});
    } else {  // The model was adapted, and gained this analysis after its lemmas were learned.
      contexts_.push_back({kNone, group, group});
    }
  }
}

Lemmatiser::Rule Lemmatiser::choose_rule(const Word& word, const Contexts& contexts) const {
  for (const uint32_t context : {contexts.own_words, contexts.shared_words}) {
    if (context == kNone) continue;
    const uint32_t at = words_.find(Hash(word.hash).add(context).finish());
    if (at == KeyIndex::kAbsent) continue;
    // The last value holds two bits of casing for each shape.
    const uint32_t* rule = rules_.row(word_rules_[at]);
    return {rule[0], rule[1], rule[2] >> 2 * word.shape & 3};
  }
  const char32_t *first = word.folded, *end = first + word.size;
  const std::reverse_iterator last(end), start(first);
  return {beginnings_.label(contexts.trees, first, end),
          endings_.label(contexts.trees, last, start),
          casings_.label(size_t{contexts.trees} * kShapes + word.shape, last, start)};
}

char32_t Lemmatiser::capital(char32_t letter) const {
  const uint32_t* found = std::lower_bound(small_letters_.begin(), small_letters_.end(), letter);
  if (found == small_letters_.end() || *found != letter) return letter;
  return capitals_[found - small_letters_.begin()];
}

void Lemmatiser::append_lemma(std::string_view form, Analysis analysis, std::string& out) const {
  Word word;
  if (form.empty() || contexts_[analysis].trees == kNone || !word.read(form)) {
    out.append(form);
    return;
  }
  const Rule rule = choose_rule(word, contexts_[analysis]);
  std::string_view before = additions_[rule.beginning], after = additions_[rule.ending];
  size_t first = cuts_[rule.beginning], cut = cuts_[rule.ending];
  if (first + cut > word.size || (first + cut == word.size && before.empty() && after.empty())) {
    first = cut = 0;
    before = after = {};
  }
  if (!before.empty()) out.append(before);
  const bool keeps_case = rule.casing == kKeep || (rule.casing == kLower && word.shape == kSmall) ||
                          (rule.casing == kTitle && word.shape == kInitial);
  if (keeps_case && word.is_ascii) {
    out.append(form.data() + first, word.size - first - cut);
  } else {
    append_recased(word, first, word.size - cut, rule.casing, out);
  }
  if (!after.empty()) out.append(after);
}

void Lemmatiser::append_recased(const Word& word, size_t first, size_t end, uint32_t casing,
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
