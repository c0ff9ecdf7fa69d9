#include "segmenting/unspaced/gap_scorer.hpp"

#include <cstring>
#include <utility>

#include "segmenting/classifier.hpp"

namespace hinshi {
namespace {

constexpr size_t kGapsBefore = 2, kCellSize = 8;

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
  return usually((p[0].type != p[-1].type) | (p[0].type <= uint8_t(Shape::kNone)));
}

GapScorer::GapScorer(const Tensors& tensors)
    : alphabet(tensors),
      words_(tensors),
      rows_(tensors.matrix<int8_t>("text.gap_weights", Tensors::kAnySize, 2 * kCellSize)) {
  require(rows_.rows() > 0, "text.gap_weights is empty");
}

// No branch depends on whether the model has a feature, since that cannot be predicted.
uint64_t GapScorer::weights_of(Key key) const {
  uint64_t cells[2];
  std::memcpy(cells, rows_.row(key * uint64_t{rows_.rows()} >> 32), sizeof cells);
  const auto if_own = [&](uint64_t cell) { return cell & -uint64_t{cell >> 48 == uint16_t(key)}; };
  return if_own(cells[0]) | if_own(cells[1]);
}

std::vector<int16_t> GapScorer::score(const std::vector<Unit>& units) const {
  const GapFeatures features(units, words_);
  // The sums for gaps 0, 2 and 4 are the 16-bit lanes of one integer, and the others of another.
  constexpr uint64_t kBytes = 0x00FF'00FF'00FF, kSigns = 0x0080'0080'0080;
  uint64_t even = 0, odd = 0;
  std::vector<int16_t> scores(units.size());
  for (size_t unit = 0; unit < units.size() + kGapsBefore; ++unit) {
    if (unit < units.size()) {
      for (const Key key : features.at(unit)) {
        const uint64_t row = weights_of(key);
        even += ((row & kBytes) ^ kSigns) - kSigns;
        odd += ((row >> 8 & kBytes) ^ kSigns) - kSigns;
      }
    }
    // Gap 0 is now complete, and for the next unit, gap 1 is gap 0.
    const auto sum = int16_t(even);
    even = std::exchange(odd, uint64_t(int64_t(even - sum) >> 16));
    const size_t gap = unit - kGapsBefore;
    if (unit >= kGapsBefore) scores[gap] = int16_t(sum + features.prior(gap) * kScale);
  }
  return scores;
}

}  // namespace hinshi
