#include "segmenting/unspaced/gap_scorer.hpp"

#include <cstring>

#include "core/prefetch.hpp"

namespace hinshi {
namespace {

constexpr size_t kReach = 6, kGapsBefore = 2;  // the gaps that a feature weighs on
constexpr size_t kCellSize = 8, kRowSize = 2 * kCellSize;
constexpr size_t kBatch = 32;  // units

// The cell of `row` that is the key's, or zeros. Which it is cannot be predicted, so nothing
// branches.
void copy_weights(const int8_t* row, Key key, int8_t* weights) {
  const auto is_own = [&](const int8_t* cell) {
    uint16_t check;
    std::memcpy(&check, cell + kReach, sizeof check);
    return check == uint16_t(key);
  };
  const int8_t* cell = row + kCellSize * is_own(row + kCellSize);
  uint64_t bytes;
  std::memcpy(&bytes, cell, sizeof bytes);
  bytes &= -uint64_t{is_own(cell)};
  std::memcpy(weights, &bytes, sizeof bytes);
}

}  // namespace

GapFeatures::GapFeatures(const std::vector<Unit>& units, const WordList& words)
    : cells_(units.size() + 2 * kPadding) {
  Cell* cells = &cells_[kPadding];
  for (size_t at = 0; at < units.size(); ++at) {
    cells[at].key = units[at].key;
    cells[at].type = units[at].type();
  }
  const auto note = [&](size_t first, size_t length, const Hash&, uint8_t rank) {
    Cell &start = cells[first], &end = cells[first + length - 1];
    if (length <= kShortWord) {
      start.starting.ranks[length - 1] = rank;
      end.ending.ranks[length - 1] = rank;
      return;
    }
    const auto rough_length = uint8_t(1 + bucket(length, 6, 8));
    start.starting.ranks[0] = std::max(start.starting.ranks[0], rough_length);
    end.ending.ranks[0] = std::max(end.ending.ranks[0], rough_length);
    for (Cell* inner = &start + 1; inner <= &end; ++inner) {
      inner->in_long_word = std::max(inner->in_long_word, uint8_t(rough_length << 4 | rank));
    }
  };
  const auto key_at = [&](size_t at) { return cells[at].key; };
  find_words(words, units.size(), key_at, note);
  // A word may seem to run past the end, when the list errs.
  for (size_t at = 0; at <= units.size(); ++at) {
    cells[at].starting.weigh();
    cells[at].ending.weigh();
  }
}

// A word is likely if it is long, or if it is often that word where its letters stand together.
// word_list.py sets a rank's two low bits to how often, and the next two to how common it is.
void GapFeatures::Words::weigh() {
  const uint32_t all = packed();
  const uint32_t is_long = all & 0x000000FF;
  const uint32_t is_often = all >> 1 & 0x01010100;
  const uint32_t is_in_text = (all >> 2 | all >> 3) & 0x01010100;
  confidence = (all != 0) + ((is_long | (is_often & is_in_text)) != 0);
}

int GapFeatures::prior(size_t unit) const {
  const Cell* p = &cells_[kPadding + unit];
  return usually((p[0].type != p[-1].type) | (p[0].type <= uint8_t(Shape::kNone)));
}

GapScorer::GapScorer(const Tensors& tensors)
    : alphabet(tensors),
      words_(tensors),
      rows_(tensors.matrix<int8_t>("text.gap_weights", Tensors::kAnySize, kRowSize)) {
  require(rows_.rows() > 0, "text.gap_weights is empty");
}

const int8_t* GapScorer::row_of(Key key) const {
  return rows_.begin() + (key * uint64_t{rows_.rows()} >> 32) * kRowSize;
}

// Each step is a loop of its own, so that the reads overlap and the sums are vectorised.
void GapScorer::sum_weights(const GapFeatures& features, size_t first, size_t count,
                            int16_t* sums) const {
  Key keys[kBatch][GapFeatures::kCount];
  const int8_t* rows[kBatch][GapFeatures::kCount];
  for (size_t unit = 0; unit < count; ++unit) {
    const auto own = features.at(first + unit);
    for (size_t i = 0; i < GapFeatures::kCount; ++i) {
      keys[unit][i] = own[i];
      rows[unit][i] = row_of(own[i]);
      prefetch(rows[unit][i]);
    }
  }
  int8_t weights[GapFeatures::kCount][kBatch * kCellSize];
  for (size_t unit = 0; unit < count; ++unit) {
    for (size_t i = 0; i < GapFeatures::kCount; ++i) {
      copy_weights(rows[unit][i], keys[unit][i], &weights[i][unit * kCellSize]);
    }
  }
  for (size_t at = 0; at < count * kCellSize; ++at) {
    int16_t sum = 0;
    for (size_t i = 0; i < GapFeatures::kCount; ++i) sum += weights[i][at];
    sums[at] = sum;
  }
}

std::vector<int16_t> GapScorer::score(const std::vector<Unit>& units) const {
  const GapFeatures features(units, words_);
  // A cell of sums for each unit, with empty ones on either side.
  constexpr size_t kUnitsBefore = kReach - 1 - kGapsBefore;
  std::vector<int16_t> sums((units.size() + kReach - 1) * kCellSize);
  for (size_t first = 0; first < units.size(); first += kBatch) {
    const size_t count = std::min(kBatch, units.size() - first);
    sum_weights(features, first, count, &sums[(kUnitsBefore + first) * kCellSize]);
  }
  std::vector<int16_t> scores(units.size() + 1);
  for (size_t gap = 0; gap < units.size(); ++gap) {
    int score = features.prior(gap) * kScale;
    // This is the last gap of the first unit that reaches it, and gap 0 of the last.
    for (size_t i = 0; i < kReach; ++i) score += sums[(gap + i) * kCellSize + kReach - 1 - i];
    scores[gap] = int16_t(score);
  }
  return scores;
}

}  // namespace hinshi
