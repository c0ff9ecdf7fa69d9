#include "segmenting/unspaced/gap_scorer.hpp"

#include <cstring>

#include "core/prefetch.hpp"
#include "segmenting/classifier.hpp"

namespace hinshi {
namespace {

constexpr size_t kReach = 6, kCellSize = 8;

uint64_t packed(const std::array<uint8_t, GapFeatures::kShortWord>& ranks) {
  return ranks[0] | ranks[1] << 8 | ranks[2] << 16 | uint64_t{ranks[3]} << 24;
}

}  // namespace

GapFeatures::GapFeatures(const std::vector<Unit>& units, const WordList& words)
    : places_(units.size() + 2 * kPadding) {
  Place* places = &places_[kPadding];
  for (size_t at = 0; at < units.size(); ++at) {
    places[at].key = units[at].key;
    places[at].type = units[at].type();
  }
  const auto note = [&](size_t first, size_t length, const Hash&, int rank) {
    const size_t last = first + length - 1;
    if (length <= kShortWord) {
      places[first].starting[length - 1] = places[last].ending[length - 1] = uint8_t(rank);
      return;
    }
    const auto kind = uint8_t(1 + bucket(length, 6, 8));
    places[first].starting[0] = kind;
    places[last].ending[0] = std::max(places[last].ending[0], kind);
    for (size_t at = first + 1; at <= last; ++at) {
      places[at].in_long_word = std::max(places[at].in_long_word, uint8_t(kind << 4 | rank));
    }
  };
  find_words(words, units.size(), [&](size_t at) { return places[at].key; }, note);
}

std::array<Key, GapFeatures::kCount> GapFeatures::at(size_t unit) const {
  const Place* p = &places_[kPadding + unit];
  const uint64_t pair = uint64_t{p[0].key} << 32 | p[1].key;
  return {
      Hash(0).add(p[0].key).finish(),
      Hash(1).add(pair).finish(),
      Hash(2).add(pair).add(p[-1].key).finish(),
      Hash(3).add(pack(p[-1].type, p[0].type, p[1].type, p[2].type, p[0].key == p[1].key)).finish(),
      Hash(4).add(packed(p[0].starting) << 8 | p[0].type).finish(),
      Hash(5).add(packed(p[0].ending) << 8 | p[0].type).finish(),
      Hash(6).add(pack(p[-1].starting[1], p[0].starting[1], p[1].starting[1])).finish(),
      Hash(7).add(pack(p[0].type, p[1].type, p[1].in_long_word)).finish(),
  };
}

int GapFeatures::prior(size_t unit) const {
  const Place* p = &places_[kPadding + unit];
  return usually(p[0].type != p[-1].type || p[0].type < 32);
}

GapScorer::GapScorer(const Tensors& tensors)
    : alphabet(tensors),
      words_(tensors),
      rows_(tensors.matrix<int8_t>("text.gap_weights", Tensors::kAnySize, 2 * kCellSize)) {
  require(rows_.rows() > 0, "text.gap_weights is empty");
}

std::vector<int16_t> GapScorer::score(const std::vector<Unit>& units) const {
  const GapFeatures features(units, words_);
  // Sums for the gaps around each unit, with room on either side.
  std::vector<std::array<int16_t, kCellSize>> sums(units.size() + kReach);
  static constexpr int8_t kAbsent[kCellSize] = {};
  for (size_t unit = 0; unit < units.size(); ++unit) {
    std::array<int16_t, kCellSize> sum{};
    for (const Key key : features.at(unit)) {
      const int8_t* row = rows_.row(key * uint64_t{rows_.rows()} >> 32);
      const auto holds = [&](const int8_t* cell) {
        return (uint8_t(cell[kReach]) | uint8_t(cell[kReach + 1]) << 8) == uint16_t(key);
      };
      const int8_t* weights = holds(row) ? row : kAbsent;
      weights = holds(row + kCellSize) ? row + kCellSize : weights;
      for (size_t gap = 0; gap < kCellSize; ++gap) sum[gap] += weights[gap];
    }
    sums[unit + 3] = sum;
  }
  std::vector<int16_t> scores(units.size());
  for (size_t unit = 0; unit < units.size(); ++unit) {
    int score = features.prior(unit) * kScale;
    for (size_t gap = 0; gap < kReach; ++gap) score += sums[unit + 5 - gap][gap];
    scores[unit] = int16_t(score);
  }
  return scores;
}

}  // namespace hinshi
