#include "segmenting/unspaced/gap_scorer.hpp"

#include <cstring>

#include "core/prefetch.hpp"
#include "segmenting/classifier.hpp"

namespace hinshi {
namespace {

constexpr size_t kReach = 6, kCellSize = 8;

// For each rank: a word is likely if its letters, where they stand together, often are that word.
constexpr uint8_t kConfidence[WordList::kRanks + 1] = {0, 1, 1, 1, 1, 1, 2, 2,
                                                       1, 1, 2, 2, 1, 1, 2, 2};

// One multiplication is enough to spread these values, and there are nine for each unit.
Key feature(uint64_t number, Key unit, uint32_t context) {
  const uint64_t value = (uint64_t{context} << 32 | unit) + number * 0x9E3779B97F4A7C15;
  return Key((value ^ value >> 29) * 0xD6E8FEB86659FD93 >> 32);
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
      for (Words* each : {&places[first].starting, &places[last].ending}) {
        each->ranks |= uint32_t(rank) << 8 * (length - 1);
        each->confidence = std::max(each->confidence, kConfidence[rank]);
      }
      return;
    }
    const uint32_t rough_length = 1 + bucket(length, 6, 8);
    for (Words* each : {&places[first].starting, &places[last].ending}) {
      *each = {std::max(each->ranks, (each->ranks & ~0xFFu) | rough_length), 2};
    }
    for (size_t at = first + 1; at <= last; ++at) {
      places[at].in_long_word =
          std::max(places[at].in_long_word, uint8_t(rough_length << 4 | rank));
    }
  };
  const auto key_at = [&](size_t at) { return places[at].key; };
  find_words(words, units.size(), key_at, note);
}

std::array<Key, GapFeatures::kCount> GapFeatures::at(size_t unit) const {
  const Place* place = &places_[kPadding + unit];
  const Place &before = place[-1], &here = place[0], &next = place[1];
  const auto small = [](auto... values) { return uint32_t(pack(values...)); };
  return {
      feature(0, here.key, 0),
      feature(1, here.key, next.key),
      feature(2, here.key, small(before.type, next.type)),
      feature(3, here.key, small(before.ending.confidence, next.starting.confidence)),
      feature(4, here.key, small(here.ending.confidence, here.starting.confidence)),
      feature(5, here.key == next.key, small(before.type, here.type, next.type, place[2].type)),
      feature(6, here.type, here.starting.ranks),
      feature(7, here.type, here.ending.ranks),
      feature(8, here.type, small(next.type, next.in_long_word)),
  };
}

int GapFeatures::prior(size_t unit) const {
  const Place* p = &places_[kPadding + unit];
  return usually(p[0].type != p[-1].type || p[0].type <= uint8_t(Shape::kNone));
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
