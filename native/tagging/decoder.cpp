#include "tagging/decoder.hpp"

#include <algorithm>
#include <cmath>

namespace hinshi {
namespace {

// A pair that is less likely than the best by e to this power counts as impossible.
constexpr int kNegligible = 10;
constexpr int kStepsInUnit = 64;

// A table gives the same bits everywhere, which the C library's `exp` does not.
constexpr auto kDecay = [] {
  std::array<float, kNegligible * kStepsInUnit + 1> decay{};
  double value = 1;
  for (float& cell : decay) {
    cell = static_cast<float>(value);
    value *= 0.9844964370054085;  // exp(-1 / kStepsInUnit)
  }
  return decay;
}();

}  // namespace

Decoder::Decoder(const Network& network, const Lexicon& lexicon)
    : network_(network), lexicon_(lexicon), pairs_of_upos_(network.tags.size(kUpos)) {
  const TagSet& tags = network.tags;
  for (Pair pair = 0; pair < tags.pair_count(); ++pair) {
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

float Decoder::confidence(Block& block, Slot slot, Pair best, float* distribution) const {
  const int16_t* scores = block.scores[slot];
  const float unit = network_.score_gain * network_.temperatures[block.looks[slot]];
  const float steps = kStepsInUnit / unit;
  const int32_t top = score_of(scores, best);
  const int32_t floor = top - static_cast<int32_t>(std::min(kNegligible * unit, 1e6f));

  float total = 0;
  const auto add = [&](const std::vector<Pair>& pairs) {
    for (const Pair pair : pairs) {
      const int32_t score = score_of(scores, pair);
      if (score < floor) continue;
      const float weight = kDecay[static_cast<size_t>((top - score) * steps + 0.5f)];
      total += weight;
      if (distribution) distribution[pair] = weight;
    }
  };
  if (const uint32_t constraint = block.constraint(slot)) {
    add(lexicon_.allowed[constraint]);
  } else {
    const int32_t upos_floor = floor - scores[pairs_of_upos_.size() + block.rankings[slot].xpos];
    for (size_t upos = 0; upos < pairs_of_upos_.size(); ++upos) {
      if (scores[upos] >= upos_floor) add(pairs_of_upos_[upos]);
    }
  }
  if (distribution) {
    for (size_t pair = 0; pair < places_.size(); ++pair) distribution[pair] /= total;
  }
  return 1 / total;
}

}  // namespace hinshi
