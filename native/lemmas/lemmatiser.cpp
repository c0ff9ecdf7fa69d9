#include "lemmas/lemmatiser.hpp"

#include <algorithm>
#include <iterator>

namespace hinshi {
namespace {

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
  if (AmbiguousWords::stored_in(tensors)) {  // Format 1 lacks these.
    ambiguous_.emplace(tensors, tags);
    thousands_separator_ = tensors.scalar<uint8_t>("lemmas.thousands_separator", 0, 127);
  }
}

bool Lemmatiser::append_lemma(const Occurrence& at, std::string& out) const {
  const std::string_view form = at.words.word(at.word);
  const Analysis analysis = at.analyses[at.word];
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
      out.append(ambiguous_->lemma(number, at));
      return false;
    }
  }
  if (append_exception(form, word, route, out)) return true;
  if (!edits_.apply(guesser_.best_rule(word, route), form, word, out)) out.append(form);
  return true;
}

bool Lemmatiser::append_override(std::string_view form, const Spelling& word, Analysis analysis,
                                 std::string& out) const {
  if (overrides_.empty()) return false;
  Hash hash = word.hash;
  const uint64_t high = hash.add(analysis).finish();
  const uint64_t key = high << 32 | hash.add(word.shape).finish();
  const auto found = std::lower_bound(overrides_.begin(), overrides_.end(), key);
  if (found == overrides_.end() || *found != key) return false;
  const Rule rule = stored_rule(override_rules_[found - overrides_.begin()], word);
  return edits_.apply(rule, form, word, out);
}

bool Lemmatiser::append_exception(std::string_view form, const Spelling& word, const Route& route,
                                  std::string& out) const {
  for (const uint32_t context : route.words) {
    if (context == kNoContext) continue;
    const uint32_t row = words_.find(Hash(word.hash).add(context).finish());
    if (row == KeyIndex::kAbsent) continue;
    if (edits_.apply(stored_rule(word_rules_[row], word), form, word, out)) return true;
  }
  return false;
}

Rule Lemmatiser::stored_rule(uint32_t number, const Spelling& word) const {
  const uint32_t* row = rules_.row(number);
  return {row[0], row[1], row[2] >> 2 * word.shape & 3};
}

std::vector<Lemmatiser::Guess> Lemmatiser::guesses(std::string_view form, Analysis analysis) const {
  std::vector<Guess> found;
  Spelling word;
  const Route& route = routes_.at(analysis);
  if (form.empty() || route.trees == kNoContext || !word.read(form, orthography_)) return found;
  for (const Candidate& each : guesser_.candidates(word, route)) {
    Guess guess{{}, -float(each.cost) / kStepsInNat, float(each.bonus) / kStepsInNat};
    edits_.apply({each.beginning, each.ending, kLower}, form, word, guess.lemma);
    found.push_back(std::move(guess));
  }
  return found;
}

}  // namespace hinshi
