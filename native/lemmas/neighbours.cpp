#include "lemmas/neighbours.hpp"

#include <algorithm>
#include <functional>

#include "lemmas/spelling.hpp"

namespace hinshi {
namespace {

constexpr size_t kMaxSkipped = 4;

// The default keys stand for a position outside the sentence.
struct Neighbour {
  Key word = kNoKey;
  Key coarse = kNoKey;
  Key fine = kNoKey;
};

}  // namespace

NeighbourTag::NeighbourTag(const std::string& upos, const std::string& xpos,
                           const std::string& feats)
    : coarse(text_key(upos == "_" ? xpos : upos)),
      fine(text_key(xpos == "_" ? upos + feats : xpos)),
      is_skipped(upos == "ADV" || upos == "PART") {}

NeighbourFeatures neighbour_features(const Occurrence& occurrence,
                                     const std::vector<NeighbourTag>& tags,
                                     const Orthography& orthography) {
  const auto neighbour = [&](size_t word) -> Neighbour {
    if (word < occurrence.first || word >= occurrence.end) return {};
    Spelling spelling;
    spelling.read(occurrence.words.word(word), orthography);
    const NeighbourTag& tag = tags[occurrence.analyses[word]];
    return {spelling.hash.finish(), tag.coarse, tag.fine};
  };
  size_t head_index = occurrence.word + 1;
  const size_t max_head_index = std::min(occurrence.end, head_index + kMaxSkipped);
  while (head_index < max_head_index && tags[occurrence.analyses[head_index]].is_skipped) {
    ++head_index;
  }
  // In "She's already paid the bill", these are "She", "already", "paid" and "the".
  const Neighbour before = neighbour(occurrence.word - 1);
  const Neighbour next = neighbour(occurrence.word + 1);
  const Neighbour head = neighbour(head_index);
  const Neighbour after = neighbour(head_index + 1);
  const auto key = [](int kind, Key one, Key other = kNoKey) {
    return Hash(kind).add(one).add(other).finish();
  };
  return {key(0, head.word),
          key(1, head.fine),
          key(2, head.coarse),
          key(3, head.fine, after.coarse),
          key(4, head.fine, after.fine),
          key(5, head.fine, after.word),
          key(6, head.fine, before.word),
          key(7, head.fine, next.word),
          key(8, head.word, after.coarse)};
}

AmbiguousWords::AmbiguousWords(const Tensors& tensors, const TagSet& tags)
    : orthography_(NormalForm(tensors, NormalForm::Rules::kFormat2Lemmas)),
      words_(tensors, "lemmas.ambiguous.keys"),
      starts_(tensors.vector<uint32_t>("lemmas.ambiguous.starts", words_.size() + 1)),
      lemmas_(tensors.strings("lemmas.ambiguous.lemmas")),
      biases_(tensors.vector<int16_t>("lemmas.ambiguous.biases", lemmas_.size())),
      features_(tensors, "lemmas.ambiguous.features"),
      weights_(tensors.vector<int16_t>("lemmas.ambiguous.weights", features_.size())) {
  const bool is_increasing =
      std::adjacent_find(starts_.begin(), starts_.end(), std::greater_equal<>()) == starts_.end();
  require(is_increasing && starts_[words_.size()] == lemmas_.size(),
          "lemmas.ambiguous.starts is out of range");
  require(std::count(lemmas_.begin(), lemmas_.end(), "") == 0,
          "lemmas.ambiguous.lemmas has an empty lemma");
  for (Analysis analysis = 0; analysis < tags.analysis_count(); ++analysis) {
    tags_.emplace_back(tags.name(analysis, kUpos), tags.name(analysis, kXpos),
                       tags.name(analysis, kFeats));
  }
}

const std::string& AmbiguousWords::lemma(uint32_t number, const Occurrence& occurrence) const {
  const NeighbourFeatures features = neighbour_features(occurrence, tags_, orthography_);
  uint32_t best = 0;
  int32_t best_score = INT32_MIN;
  for (uint32_t lemma = starts_[number]; lemma < starts_[number + 1]; ++lemma) {
    int32_t score = biases_[lemma];
    for (const Key feature : features) {
      const uint32_t found = features_.find(Hash(lemma).add(feature).finish());
      if (found != KeyIndex::kAbsent) score += weights_[found];
    }
    if (score > best_score) {
      best = lemma;
      best_score = score;
    }
  }
  return lemmas_[best];
}

}  // namespace hinshi
