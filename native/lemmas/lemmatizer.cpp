#include "lemmas/lemmatizer.hpp"

#include <algorithm>
#include <iterator>

namespace hinshi {
namespace {

// Whether the form is a number with thousands separators: 1,234 or 12,345.6, if that is a comma.
bool has_thousands(std::string_view form, char separator) {
  constexpr size_t kGroupDigits = 3;
  const auto digits_end = [&](size_t position) {
    while (position < form.size() && form[position] >= '0' && form[position] <= '9') ++position;
    return position;
  };
  const size_t first_group_end = digits_end(0);
  if (first_group_end == 0 || first_group_end > kGroupDigits || form[0] == '0') return false;

  size_t end = first_group_end;
  while (end < form.size() && form[end] == separator &&
         digits_end(end + 1) == end + 1 + kGroupDigits) {
    end += 1 + kGroupDigits;
  }
  if (end == first_group_end) return false;

  const bool has_point = end < form.size() && (form[end] == '.' || form[end] == ',');
  if (has_point && form[end] != separator) end = digits_end(end + 1);
  return end == form.size();
}

}  // namespace

Lemmatizer::Lemmatizer(const Tensors& tensors, const TagSet& tags)
    : orthography_(tensors),
      edits_(tensors, orthography_),
      guesser_(tensors, edits_),
      routes_(read_routes(tensors, tags, guesser_.context_count())),
      rules_(tensors.matrix<uint32_t>("lemmas.rules", Tensors::kAnySize, 3)),
      words_(tensors, "lemmas.words.keys"),
      word_rules_(read_numbers(tensors, "lemmas.words.rules", words_.size(), rules_.rows())) {
  for (size_t rule = 0; rule < rules_.rows(); ++rule) {
    if (std::max(rules_.row(rule)[0], rules_.row(rule)[1]) >= edits_.size()) {
      throw ModelError("lemmas.rules is out of range");
    }
  }
  if (tensors.has("lemmas.overrides.keys")) {
    const auto halves = tensors.matrix<uint32_t>("lemmas.overrides.keys", Tensors::kAnySize, 2);
    for (size_t row = 0; row < halves.rows(); ++row) {
      overrides_.push_back(uint64_t{halves.row(row)[0]} << 32 | halves.row(row)[1]);
    }
    require(std::is_sorted(overrides_.begin(), overrides_.end()),
            "lemmas.overrides.keys is not sorted");
    override_rules_ = read_numbers(tensors, "lemmas.overrides.rules", halves.rows(), rules_.rows());
  }
  if (AmbiguousWords::is_stored_in(tensors)) {  // Format 1 lacks these.
    ambiguous_.emplace(tensors, tags);
    thousands_separator_ = tensors.scalar<uint8_t>("lemmas.thousands_separator", 0, 127);
  }
}

bool Lemmatizer::append_lemma(const Occurrence& occurrence, std::string& out) const {
  const std::string_view form = occurrence.words.word(occurrence.word);
  const Analysis analysis = occurrence.analyses[occurrence.word];
  const Route& route = routes_[analysis];
  Spelling word;
  if (form.empty() || !word.read(form, orthography_)) {
    out.append(form);
    return true;
  }
  if (append_override(form, word, analysis, out)) return true;
  if (route.trees == kNoContext) {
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
      out.append(ambiguous_->lemma(number, occurrence));
      return false;
    }
  }
  if (append_exception(form, word, route, out)) return true;
  if (!edits_.apply(guesser_.best_rule(word, route), form, word, out)) out.append(form);
  return true;
}

bool Lemmatizer::append_override(std::string_view form, const Spelling& word, Analysis analysis,
                                 std::string& out) const {
  if (overrides_.empty()) return false;
  Hash hash = word.hash;
  const uint64_t high = hash.add(analysis).finish();
  const uint64_t key = high << 32 | hash.add(word.shape).finish();
  const auto found = std::lower_bound(overrides_.begin(), overrides_.end(), key);
  if (found == overrides_.end() || *found != key) return false;
  const LemmaRule rule = stored_rule(override_rules_[found - overrides_.begin()], word);
  return edits_.apply(rule, form, word, out);
}

bool Lemmatizer::append_exception(std::string_view form, const Spelling& word, const Route& route,
                                  std::string& out) const {
  for (const uint32_t context : route.words) {
    if (context == kNoContext) continue;
    const uint32_t row = words_.find(Hash(word.hash).add(context).finish());
    if (row == KeyIndex::kAbsent) continue;
    if (edits_.apply(stored_rule(word_rules_[row], word), form, word, out)) return true;
  }
  return false;
}

LemmaRule Lemmatizer::stored_rule(uint32_t number, const Spelling& word) const {
  const uint32_t* row = rules_.row(number);
  const uint32_t casing = (row[2] >> (kCasingBits * word.shape)) & kCasingMask;
  return {row[0], row[1], casing};
}

std::vector<Lemmatizer::Guess> Lemmatizer::guesses(std::string_view form, Analysis analysis) const {
  std::vector<Guess> found;
  Spelling word;
  const Route& route = routes_.at(analysis);
  if (form.empty() || route.trees == kNoContext || !word.read(form, orthography_)) return found;
  for (const LemmaCandidate& candidate : guesser_.candidates(word, route)) {
    Guess guess{{}, -float(candidate.cost) / kStepsInNat, float(candidate.bonus) / kStepsInNat};
    edits_.apply({candidate.beginning, candidate.ending, kLowerCase}, form, word, guess.lemma);
    found.push_back(std::move(guess));
  }
  return found;
}

}  // namespace hinshi
