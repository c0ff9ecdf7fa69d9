#include "lemmas/guesser.hpp"

#include <climits>
#include <iterator>
#include <numeric>

namespace hinshi {
namespace {

// The tagger may be wrong about features, so the edits of the whole part of speech are tried too.
constexpr int kOtherFeaturesCost = 3 * kStepsInNat;
constexpr int kMaxOtherFeaturesCost = 5 * kStepsInNat;  // with the edits' own
// A compound's last part has at least this many letters, and at least so many come before it.
constexpr size_t kMinLastPart = 4;
constexpr size_t kMinFirstPart = 2;
// A short last part is often there by chance, so its bonus is limited by its length.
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
      casings_(tensors, "lemmas.casings", context_count_ * Spelling::kShapes, kCasings) {
  if (!tensors.has("lemmas.known.keys")) return;
  known_ = FilteredIndex(tensors, "lemmas.known.keys");
  known_info_ = tensors.vector<uint8_t>("lemmas.known.info", known_.size());
  for (const uint8_t info : known_info_) max_bonus_ = std::max(max_bonus_, info >> 2);
}

template <class Visit>
void Guesser::for_each_candidate(const Spelling& word, const Route& route, const int& floor,
                                 const Visit& visit) const {
  const char32_t* first = word.keys;
  const char32_t* end = first + word.size;
  const auto try_trees = [&](uint32_t trees, bool is_fallback) {
    const int base_cost = is_fallback ? kOtherFeaturesCost : 0;
    if (max_bonus_ - base_cost <= floor) return;
    const uint32_t front = beginnings_.label(trees, first, end);
    const uint32_t back =
        endings_.label(trees, std::reverse_iterator(end), std::reverse_iterator(first));
    for (uint32_t i = lists_.starts[front]; i < lists_.starts[front + 1]; ++i) {
      for (uint32_t j = lists_.starts[back]; j < lists_.starts[back + 1]; ++j) {
        const int cost = base_cost + int(lists_.costs[i] + lists_.costs[j]);
        if (max_bonus_ - cost <= floor || (is_fallback && cost > kMaxOtherFeaturesCost)) break;
        Candidate candidate{lists_.edits[i], lists_.edits[j], cost};
        if (max_bonus_ > 0) look_up(word, route.group, !is_fallback, candidate);
        if (candidate.bonus > 0 || !is_fallback) visit(candidate);
      }
    }
  };
  try_trees(route.trees, false);
  if (route.shares_words() && route.trees != route.group) try_trees(route.group, true);
}

// Reads the candidate from its end, so that each of its last parts is hashed on the way.
void Guesser::look_up(const Spelling& word, uint32_t group, bool may_be_compound,
                      Candidate& candidate) const {
  const size_t first = edits_.cut(candidate.beginning);
  const size_t removed = edits_.cut(candidate.ending);
  if (first + removed > word.size) return;
  const std::u32string& before = edits_.added_keys(candidate.beginning);
  const std::u32string& after = edits_.added_keys(candidate.ending);

  Hash hash(group);
  for (auto letter = after.rbegin(); letter != after.rend(); ++letter) hash.add(*letter);
  size_t length = after.size();
  for (size_t at = word.size - removed;; --at, ++length) {
    const bool is_whole = at == first && before.empty();
    if (may_be_compound && !is_whole && length >= kMinLastPart && at >= kMinFirstPart) {
      if (const uint32_t row = known_.find(hash.finish()); row != KeyIndex::kAbsent) {
        // Counted in the word's own letters, so that all candidates are measured alike.
        const int letters = int(word.size - at) - int(kMinLastPart) + 1;
        const int bonus = std::min(kBonusPerLetter * letters, (known_info_[row] >> 2) / 2);
        candidate.bonus = std::max(candidate.bonus, bonus);
      }
    }
    if (at == first) break;
    hash.add(word.keys[at - 1]);
  }
  for (auto letter = before.rbegin(); letter != before.rend(); ++letter) hash.add(*letter);
  if (const uint32_t row = known_.find(hash.finish()); row != KeyIndex::kAbsent) {
    candidate.bonus = std::max(candidate.bonus, known_info_[row] >> 2);
    candidate.casing = known_info_[row] & 3;
  }
}

Rule Guesser::best_rule(const Spelling& word, const Route& route) const {
  Candidate best{};
  int best_score = INT_MIN;
  for_each_candidate(word, route, best_score, [&](const Candidate& candidate) {
    if (candidate.score() <= best_score) return;
    best = candidate;
    best_score = candidate.score();
  });
  return {best.beginning, best.ending, casing(word, route, best.casing)};
}

uint32_t Guesser::casing(const Spelling& word, const Route& route, uint32_t of_lemma) const {
  const size_t tree = size_t{route.trees} * Spelling::kShapes + word.shape;
  const std::reverse_iterator last(word.keys + word.size), start(word.keys);
  const bool is_name = !route.shares_words();
  bool follows_lemma = of_lemma != kKeep;
  switch (word.shape) {
    case Spelling::kSmall:  // "ect" is no acronym.
      follows_lemma &= of_lemma != kUpper || is_name;
      break;
    case Spelling::kInitial:  // Some classes keep the capital of any word.
      follows_lemma &= casings_.label(tree, last, last) != kTitle;
      break;
    case Spelling::kShortCapitals:  // The name "WHO" is not "Who".
      follows_lemma &= !is_name;
      break;
    case Spelling::kMixed:  // as in "APIs"
      follows_lemma = false;
      break;
    default:
      break;
  }
  return follows_lemma ? of_lemma : casings_.label(tree, last, start);
}

std::vector<Candidate> Guesser::candidates(const Spelling& word, const Route& route) const {
  std::vector<Candidate> all;
  for_each_candidate(word, route, INT_MIN, [&](const Candidate& each) { all.push_back(each); });
  return all;
}

}  // namespace hinshi
