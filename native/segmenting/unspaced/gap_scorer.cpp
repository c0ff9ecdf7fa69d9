#include "segmenting/unspaced/gap_scorer.hpp"

#include <cstring>

#include "core/prefetch.hpp"

namespace hinshi {
namespace {

// A feature has weights for this many gaps. The first kGapsBefore of them are before the gap that
// precedes its unit.
constexpr size_t kReach = 6;
constexpr size_t kGapsBefore = 2;
constexpr size_t kCellSize = 8;
constexpr size_t kRowSize = 2 * kCellSize;
constexpr size_t kBatch = 32;  // In units.

// Copies the key's cell of the row, or zeros if it has none. The CPU could not predict which case
// applies, so arithmetic selects the cell, and a mask clears it.
void copy_weights(const int8_t* row, Key key, int8_t* weights) {
  const auto matches = [&](const int8_t* cell) {
    uint16_t check;
    std::memcpy(&check, cell + kReach, sizeof check);
    return check == uint16_t(key);
  };
  const int8_t* cell = row + kCellSize * matches(row + kCellSize);
  uint64_t bytes;
  std::memcpy(&bytes, cell, sizeof bytes);
  bytes &= -uint64_t{matches(cell)};
  std::memcpy(weights, &bytes, sizeof bytes);
}

}  // namespace

GapFeatures::GapFeatures(const std::vector<Unit>& units, const WordList& words)
    : infos_(units.size() + 2 * kPadding) {
  UnitInfo* infos = &infos_[kPadding];
  for (size_t index = 0; index < units.size(); ++index) {
    infos[index].key = units[index].key;
    infos[index].type = units[index].type();
  }
  const auto note = [&](size_t first, size_t length, const Hash&, uint8_t rank) {
    UnitInfo& start = infos[first];
    UnitInfo& end = infos[first + length - 1];
    if (length <= kMaxShortWordUnits) {
      start.starting.ranks[length - 1] = rank;
      end.ending.ranks[length - 1] = rank;
      return;
    }
    const auto rough_length = uint8_t(1 + bucket(length, 6, 8));
    start.starting.ranks[0] = std::max(start.starting.ranks[0], rough_length);
    end.ending.ranks[0] = std::max(end.ending.ranks[0], rough_length);
    for (UnitInfo* inner = &start + 1; inner <= &end; ++inner) {
      inner->in_long_word = std::max(inner->in_long_word, uint8_t((rough_length << 4) | rank));
    }
  };
  const auto key_at = [&](size_t index) { return infos[index].key; };
  find_words(words, units.size(), key_at, note);
  // After a false positive of the word list, a word may run past the last unit.
  for (size_t index = 0; index <= units.size(); ++index) {
    infos[index].starting.update_confidence();
    infos[index].ending.update_confidence();
  }
}

// A word is likely if it is long, or if it occurred in the training text and its letters are
// usually that word. word_list.py sets a rank's two low bits by how usual that is, and the next two
// by the word's frequency. This tests all four ranks at once, with no branch.
void GapFeatures::WordMatches::update_confidence() {
  constexpr uint32_t kLongWordByte = 0x000000FF;
  constexpr uint32_t kShortWordBits = 0x01010100;  // The lowest bit of each other byte.
  const uint32_t all_ranks = packed();
  const uint32_t is_long = all_ranks & kLongWordByte;
  const uint32_t is_usual = (all_ranks >> 1) & kShortWordBits;
  const uint32_t is_in_text = ((all_ranks >> 2) | (all_ranks >> 3)) & kShortWordBits;
  const bool has_word = all_ranks != 0;
  const bool has_likely_word = (is_long | (is_usual & is_in_text)) != 0;
  confidence = has_word + has_likely_word;
}

// A boundary is usual everywhere but between two letters of the same script.
int GapFeatures::prior(size_t unit) const {
  const uint8_t type = infos_[kPadding + unit].type;
  const uint8_t previous_type = infos_[kPadding + unit - 1].type;
  const bool has_no_script = type <= uint8_t(Shape::kNone);
  return usually((type != previous_type) | has_no_script);  // `|` has no branch to mispredict.
}

GapScorer::GapScorer(const Tensors& tensors)
    : alphabet(tensors),
      words_(tensors),
      rows_(tensors.matrix<int8_t>("text.gap_weights", Tensors::kAnySize, kRowSize)) {
  require(rows_.rows() > 0, "text.gap_weights is empty");
}

const int8_t* GapScorer::row_of(Key key) const {
  // The product and the shift map the key's range onto the rows, without a division.
  const size_t row = (key * uint64_t{rows_.rows()}) >> 32;
  return rows_.begin() + row * kRowSize;
}

// Sums the cells of each unit's features. It uses three separate loops, so that the cache misses
// overlap and the sums are vectorized.
void GapScorer::sum_weights(const GapFeatures& features, size_t first, size_t count,
                            int16_t* sums) const {
  Key keys[kBatch][GapFeatures::kCount];
  const int8_t* rows[kBatch][GapFeatures::kCount];
  for (size_t unit = 0; unit < count; ++unit) {
    const auto unit_keys = features.at(first + unit);
    for (size_t i = 0; i < GapFeatures::kCount; ++i) {
      keys[unit][i] = unit_keys[i];
      rows[unit][i] = row_of(unit_keys[i]);
      prefetch(rows[unit][i]);
    }
  }
  int8_t weights[GapFeatures::kCount][kBatch * kCellSize];
  for (size_t unit = 0; unit < count; ++unit) {
    for (size_t i = 0; i < GapFeatures::kCount; ++i) {
      copy_weights(rows[unit][i], keys[unit][i], &weights[i][unit * kCellSize]);
    }
  }
  for (size_t index = 0; index < count * kCellSize; ++index) {
    int16_t sum = 0;
    for (size_t i = 0; i < GapFeatures::kCount; ++i) sum += weights[i][index];
    sums[index] = sum;
  }
}

std::vector<int16_t> GapScorer::score(const std::vector<Unit>& units) const {
  const GapFeatures features(units, words_);
  // Each unit has a cell of sums. There are empty cells at both ends.
  constexpr size_t kUnitsBefore = kReach - 1 - kGapsBefore;
  std::vector<int16_t> sums((units.size() + kReach - 1) * kCellSize);
  for (size_t first = 0; first < units.size(); first += kBatch) {
    const size_t count = std::min(kBatch, units.size() - first);
    sum_weights(features, first, count, &sums[(kUnitsBefore + first) * kCellSize]);
  }
  std::vector<int16_t> scores(units.size() + 1);
  for (size_t gap = 0; gap < units.size(); ++gap) {
    int score = features.prior(gap) * kScale;
    // Six units have a weight for this gap. It is gap 5 of the first of them, and gap 0 of the
    // last.
    for (size_t i = 0; i < kReach; ++i) score += sums[(gap + i) * kCellSize + kReach - 1 - i];
    scores[gap] = int16_t(score);
  }
  return scores;
}

}  // namespace hinshi
