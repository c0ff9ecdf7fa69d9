// Many texts or lists of words in one passage, since the engine is slower on a few words at a time.
#pragma once

#include "pipeline/pipeline.hpp"

namespace hinshi {

class TextBatch {
  struct Part {
    size_t first_word, first_byte, origin;
  };

 public:
  explicit TextBatch(const Pipeline& pipeline) : pipeline_(pipeline) {}

  // Adds the sentences of a text, or of a piece of one that starts at the character `origin`.
  void add_text(std::string_view text, bool sentence_per_line, size_t origin) {
    start_part(origin);
    pipeline_.segment(text, sentence_per_line, passage);
  }

  // Call it before adding words to the passage. Their offsets are into them, joined by spaces.
  void start_words() { start_part(0); }

  void annotate() { pipeline_.tag_and_lemmatise(passage, Detail::kConfidence); }

  void clear() {
    passage.clear();
    parts_.clear();
  }

  // Reads the words of a batch, in rising order. Offsets are in characters, into each one's text.
  class Tokens {
   public:
    explicit Tokens(const TextBatch& batch)
        : batch_(batch), tokens_(batch.passage), next_part_(batch.parts_.begin()) {}

    // After `annotate`.
    TaggedWord operator[](size_t word) {
      enter_part_of(word);
      return tokens_[word];
    }
    Span offsets(size_t word) {
      enter_part_of(word);
      return tokens_.offsets(word);
    }

   private:
    void enter_part_of(size_t word) {
      for (; next_part_ != batch_.parts_.end() && next_part_->first_word <= word; ++next_part_) {
        tokens_.count_from_byte(next_part_->first_byte, next_part_->origin);
      }
    }

    const TextBatch& batch_;
    PassageTokens<Passage> tokens_;
    std::vector<Part>::const_iterator next_part_;
  };

  Passage passage;

 private:
  void start_part(size_t origin) {
    parts_.push_back({passage.words().word_count(), passage.text.size(), origin});
  }

  const Pipeline& pipeline_;
  std::vector<Part> parts_;
};

}  // namespace hinshi
