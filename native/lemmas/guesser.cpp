#include "lemmas/guesser.hpp"

#include <climits>
#include <iterator>
#include <numeric>

namespace hinshi {
namespace {

// The tagger may have got the features wrong, so the edits of the word's whole UPOS are tried too,
// at this extra cost. Their total cost is limited.
constexpr int kOtherFeaturesCost = 3 * kStepsInNat;
constexpr int kMaxOtherFeaturesCost = 5 * kStepsInNat;
// The minimum lengths, in letters, of the last part of a compound and of what comes before it.
constexpr size_t kMinLastPart = 4;
constexpr size_t kMinFirstPart = 2;
// A short last part is often a coincidence, so its bonus is limited by its length.
constexpr int kBonusPerLetter = kStepsInNat;

}  // namespace

// In formats 1 and 2 a tree's label is one edit, and there are no known lemmas.
Guesser::EditLists::EditLists(const Tensors& tensors, size_t edit_count) {
  if (!tensors.has("lemmas.lists.starts")) {
    starts.resize(edit_count + 1);
    std::iota(starts.begin(), starts.end(), 0);
    edits.assign(starts.begin(), starts.end() - 1);
    costs.resize(edit_count);
    return;
  }
  edits = read_numbers(tensors, "lemmas.lists.edits", Tensors::kAnySize, edit_count);
  const auto stored_costs = tensors.vector<uint8_t>("lemmas.lists.costs", edits.size());
  costs.assign(stored_costs.begin(), stored_costs.end());
  starts = read_numbers(tensors, "lemmas.lists.starts", Tensors::kAnySize, edits.size() + 1);
  constexpr uint32_t kMaxListSize = 32;
  const auto is_malformed = [](uint32_t start, uint32_t end) {
    return end <= start || end - start > kMaxListSize;
  };
  require(!starts.empty() &&
              std::adjacent_find(starts.begin(), starts.end(), is_malformed) == starts.end(),
          "lemmas.lists.starts is out of range");
}

Guesser::Guesser(const Tensors& tensors, const Edits& edits)
    : edits_(edits),
      context_count_(
          read_numbers(tensors, "lemmas.endings.roots", Tensors::kAnySize, SIZE_MAX).size()),
      lists_(tensors, edits.size()),
      beginnings_(tensors, "lemmas.beginnings", context_count_, lists_.size()),
      endings_(tensors, "lemmas.endings", context_count_, lists_.size()),
      casings_(tensors, "lemmas.casings", context_count_ * Spelling::kShapeCount, kCasingCount) {
  if (!tensors.has("lemmas.known.keys")) return;
  known_ = FilteredIndex(tensors, "lemmas.known.keys");
  known_info_ = tensors.vector<uint8_t>("lemmas.known.info", known_.size());
  for (const uint8_t info : known_info_) max_bonus_ = std::max(max_bonus_, info >> kCasingBits);
}

template <class Visit>
void Guesser::for_each_candidate(const Spelling& word, const Route& route, const int& score_to_beat,
                                 const Visit& visit) const {
  const char32_t* first = word.keys;
  const char32_t* end = first + word.size;
  const auto try_trees = [&](uint32_t trees, bool is_fallback) {
    const int base_cost = is_fallback ? kOtherFeaturesCost : 0;
    if (max_bonus_ - base_cost <= score_to_beat) return;
    const uint32_t beginning_list = beginnings_.label(trees, first, end);
    const uint32_t ending_list =
        endings_.label(trees, std::reverse_iterator(end), std::reverse_iterator(first));
    for (uint32_t i = lists_.starts[beginning_list]; i < lists_.starts[beginning_list + 1]; ++i) {
      for (uint32_t j = lists_.starts[ending_list]; j < lists_.starts[ending_list + 1]; ++j) {
        const int cost = base_cost + int(lists_.costs[i] + lists_.costs[j]);
        const bool cannot_win = max_bonus_ - cost <= score_to_beat;
        // The list is sorted by cost, so the rest of it is no better.
        if (cannot_win || (is_fallback && cost > kMaxOtherFeaturesCost)) break;
        LemmaCandidate candidate{lists_.edits[i], lists_.edits[j], cost};
        if (max_bonus_ > 0) add_bonus(word, route.group, !is_fallback, candidate);
        if (candidate.bonus > 0 || !is_fallback) visit(candidate);
      }
    }
  };
  try_trees(route.trees, /*is_fallback=*/false);
  if (route.shares_words() && route.trees != route.group) {
    try_trees(route.group, /*is_fallback=*/true);
  }
}

// The candidate is hashed from its end, so each possible last part of a compound is hashed on the
// way.
void Guesser::add_bonus(const Spelling& word, uint32_t group, bool may_be_compound,
                        LemmaCandidate& candidate) const {
  const size_t first = edits_.removed_count(candidate.beginning);
  const size_t removed = edits_.removed_count(candidate.ending);
  if (first + removed > word.size) return;
  const std::u32string& before = edits_.added_keys(candidate.beginning);
  const std::u32string& after = edits_.added_keys(candidate.ending);

  Hash hash(group);
  for (auto letter = after.rbegin(); letter != after.rend(); ++letter) hash.add(*letter);
  size_t length = after.size();
  for (size_t index = word.size - removed;; --index, ++length) {
    const bool is_whole = index == first && before.empty();
    if (may_be_compound && !is_whole && length >= kMinLastPart && index >= kMinFirstPart) {
      if (const uint32_t row = known_.find(hash.finish()); row != KeyIndex::kAbsent) {
        // Count the word's letters, not the lemma's, so that all candidates are measured alike.
        const int letters = int(word.size - index) - int(kMinLastPart) + 1;
        const int bonus = std::min(kBonusPerLetter * letters, known_bonus(row) / 2);
        candidate.bonus = std::max(candidate.bonus, bonus);
      }
    }
    if (index == first) break;
    hash.add(word.keys[index - 1]);
  }
  for (auto letter = before.rbegin(); letter != before.rend(); ++letter) hash.add(*letter);
  if (const uint32_t row = known_.find(hash.finish()); row != KeyIndex::kAbsent) {
    candidate.bonus = std::max(candidate.bonus, known_bonus(row));
    candidate.casing = known_casing(row);
  }
}

LemmaRule Guesser::best_rule(const Spelling& word, const Route& route) const {
  LemmaCandidate best{};
  int best_score = INT_MIN;
  for_each_candidate(word, route, best_score, [&](const LemmaCandidate& candidate) {
    if (candidate.score() <= best_score) return;
    best = candidate;
    best_score = candidate.score();
  });
  return {best.beginning, best.ending, choose_casing(word, route, best.casing)};
}

// Uses the known lemma's usual case if that fits the word, and otherwise asks the casing trees.
uint32_t Guesser::choose_casing(const Spelling& word, const Route& route,
                                uint32_t lemma_casing) const {
  const size_t tree = size_t{route.trees} * Spelling::kShapeCount + word.shape;
  const std::reverse_iterator last(word.keys + word.size);
  const std::reverse_iterator start(word.keys);
  const bool is_name = !route.shares_words();
  const auto lemma_casing_fits = [&] {
    switch (word.shape) {
      case Spelling::kSmall:  // "ect" is not the acronym "ECT".
        return lemma_casing != kUpperCase || is_name;
      case Spelling::kInitial:  // Some classes, such as German nouns, keep the capital of any word.
        return casings_.label(tree, last, last) != kTitleCase;
      case Spelling::kShortCapitals:  // The name "WHO" is not "Who".
        return !is_name;
      case Spelling::kMixed:  // As in "APIs".
        return false;
      default:
        return true;
    }
  };
  if (lemma_casing != kKeepCase && lemma_casing_fits()) return lemma_casing;
  return casings_.label(tree, last, start);
}

std::vector<LemmaCandidate> Guesser::candidates(const Spelling& word, const Route& route) const {
  std::vector<LemmaCandidate> all;
  for_each_candidate(word, route, INT_MIN,
                     [&](const LemmaCandidate& candidate) { all.push_back(candidate); });
  return all;
}

}  // namespace hinshi
