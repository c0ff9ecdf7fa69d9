// The words of many texts, tagged together, since the engine is slower on a few at a time.
#pragma once

#include <functional>
#include <numeric>

#include "formats/token_fields.hpp"
#include "pipeline/pipeline.hpp"

namespace hinshi {

class TokenBatch {
 public:
  explicit TokenBatch(const Pipeline& pipeline) : pipeline_(pipeline) {}

  const Sentences& words() const { return passage_.words(); }
  const Document& last_text() const { return segmented_; }

  // Adds the sentences of a text, or of a piece of one that starts at the character `origin`.
  void add_text(std::string_view text, bool sentence_per_line, size_t origin) {
    pipeline_.segmenter().segment(text, sentence_per_line, segmented_);
    const Sentences& found = segmented_.sentences;
    CharacterOffsets characters(text);
    const bool is_ascii =
        std::accumulate(text.begin(), text.end(), uint8_t{0}, std::bit_or<>()) < 0x80;
    const auto offset = [&](size_t byte) { return is_ascii ? byte : characters(byte); };
    for (size_t sentence = 0; sentence < found.size(); ++sentence) {
      for (size_t word = found.begin(sentence); word < found.end(sentence); ++word) {
        const size_t start = origin + offset(segmented_.spans[word].start);
        passage_.document.sentences.add_word(found.word(word));
        offsets_.push_back({start, origin + offset(segmented_.spans[word].end)});
      }
      end_sentence();
    }
  }

  // For words that come already cut. Their offsets are into the sentence joined by spaces.
  void add_word(std::string_view word) {
    const size_t start = passage_.open_words() ? offsets_.back().end + 1 : 0;
    passage_.document.sentences.add_word(word);
    offsets_.push_back({start, start + CharacterOffsets(word)(word.size())});
  }

  void end_sentence() { passage_.document.sentences.end_sentence(); }

  void tag(Request request) { pipeline_.tag(passage_, request); }

  // Gives the words every field of a token.
  void annotate() {
    tag({kFeats, Detail::kConfidence});
    pipeline_.lemmatise(passage_);
  }

  Span offsets(size_t word) const { return offsets_[word]; }
  Analysis analysis(size_t word) const { return passage_.tagging.analyses[word]; }

  // After `annotate`. The form and the lemma may be read past their ends, as in `Sentences`.
  TaggedWord operator[](size_t word) const {
    const auto [start, end] = offsets(word);
    const auto lemma =
        pipeline_.has_lemmas() ? OptionalText(passage_.lemmas.word(word)) : std::nullopt;
    return {
        words().word(word), lemma, analysis(word), passage_.tagging.confidence[word], start, end};
  }

  void clear() {
    passage_.clear();
    offsets_.clear();
  }

 private:
  const Pipeline& pipeline_;
  Passage passage_;
  std::vector<Span> offsets_;  // In characters.
  Document segmented_;
};

}  // namespace hinshi
