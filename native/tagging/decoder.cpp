#include "tagging/decoder.hpp"

#include <algorithm>
#include <cmath>

namespace hinshi {
namespace {

// A pair that is less likely than the best by e to this power counts as impossible.
constexpr int kNegligible = 8;
constexpr int kStepsInUnit = 64;

// A table gives the same bits everywhere, which the C library's `exp` does not.
constexpr auto kDecay = [] {
  std::array<float, kNegligible * kStepsInUnit + 1> decay{};
  double value = 1;
  for (float& cell : decay) {
    cell = static_cast<float>(value);
    value *= 0.9844964370054085;  // exp(-1 / kStepsInUnit)
  }
  decay.back() = 0;
  return decay;
}();

}  // namespace

Decoder::Decoder(const Network& network, const Lexicon& lexicon)
    : network_(network),
      lexicon_(lexicon),
      pairs_of_upos_(network.tags.size(kUpos)),
      rivals_(pairs_of_upos_.size()) {
  const TagSet& tags = network.tags;
  for (Pair pair = 0; pair < tags.analysis_count(); ++pair) {
    places_.push_back({static_cast<uint16_t>(tags.tag(pair, kUpos)),
                       static_cast<uint16_t>(tags.size(kUpos) + tags.tag(pair, kXpos))});
    pairs_of_upos_[tags.tag(pair, kUpos)].push_back(pair);
  }
}

Pair Decoder::search(const int16_t* scores, const std::vector<Pair>& allowed) const {
  return *std::max_element(allowed.begin(), allowed.end(), [&](Pair a, Pair b) {
    return score_of(scores, a) < score_of(scores, b);
  });
}

float Decoder::confidence(Block& block, Slot slot, Pair best, std::vector<Likely>* distribution) {
  const int16_t* scores = block.scores[slot];
  const float unit = network_.score_gain * network_.temperatures[block.looks[slot]];
  const auto cutoff = static_cast<int32_t>(std::min(kNegligible * unit, 1e6f)) + 1;
  const int64_t steps = static_cast<int64_t>(kStepsInUnit * 65536.0 / unit) + 1;
  const int32_t top = score_of(scores, best);

  // Which pairs count is a coin toss, so there is no branch on it.
  float total = 0;
  const auto add = [&](const std::vector<Pair>& pairs) {
    for (const Pair pair : pairs) {
      const int64_t place = (top - score_of(scores, pair)) * steps >> 16;
      const float weight = kDecay[std::min<size_t>(place, kDecay.size() - 1)];
      total += weight;
      if (distribution && weight > 0) {
        distribution->insert(pair == best ? distribution->begin() : distribution->end(),
                             {pair, weight});
      }
    }
  };
  if (const uint32_t constraint = block.head(slot).constraint) {
    add(lexicon_.allowed[constraint]);
  } else {
    const size_t upos_count = pairs_of_upos_.size();
    const int32_t floor = top - cutoff - scores[upos_count + block.rankings[slot].xpos];
    size_t count = 0;
    for (size_t upos = 0; upos < upos_count; ++upos) {
      rivals_[count] = static_cast<uint16_t>(upos);
      count += scores[upos] >= floor;
    }
    for (size_t i = 0; i < count; ++i) add(pairs_of_upos_[rivals_[i]]);
  }
  if (distribution) {
    for (Likely& likely : *distribution) likely.probability /= total;
  }
  return 1 / total;
}

}  // namespace hinshi
