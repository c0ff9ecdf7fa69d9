// Collects many texts, or lists of words, in one passage. The engine is much faster on a large
// batch than on a few words at a time.
#pragma once

#include "pipeline/pipeline.hpp"

namespace hinshi {

class TextBatch {
  // Where one text starts in the passage, and the character offset that it starts with.
  struct TextStart {
    size_t first_word;
    size_t first_byte;
    size_t origin;
  };

 public:
  explicit TextBatch(const Pipeline& pipeline) : pipeline_(pipeline) {}

  // Adds the sentences of a text, or of a piece of one that starts at the character `origin`.
  void add_text(std::string_view text, bool sentence_per_line, size_t origin) {
    start_text(origin);
    pipeline_.segment(text, sentence_per_line, passage);
  }

  // Call this before adding a list of words to the passage. Their offsets will refer to the words
  // joined by spaces.
  void start_words() { start_text(0); }

  void tag_and_lemmatize() { pipeline_.tag_and_lemmatize(passage, Detail::kConfidence); }

  void clear() {
    passage.clear();
    text_starts_.clear();
  }

  // Reads the tokens of a batch, in ascending order. Each token's offsets refer to its own text.
  class Tokens {
   public:
    explicit Tokens(const TextBatch& batch)
        : batch_(batch), tokens_(batch.passage), next_start_(batch.text_starts_.begin()) {}

    // The batch must have been tagged.
    TaggedWord operator[](size_t word) {
      enter_text_of(word);
      return tokens_[word];
    }
    Span offsets(size_t word) {
      enter_text_of(word);
      return tokens_.offsets(word);
    }

   private:
    void enter_text_of(size_t word) {
      for (; next_start_ != batch_.text_starts_.end() && next_start_->first_word <= word;
           ++next_start_) {
        tokens_.count_from_byte(next_start_->first_byte, next_start_->origin);
      }
    }

    const TextBatch& batch_;
    PassageTokens<Passage> tokens_;
    std::vector<TextStart>::const_iterator next_start_;
  };

  Passage passage;

 private:
  void start_text(size_t origin) {
    text_starts_.push_back({passage.words().word_count(), passage.text.size(), origin});
  }

  const Pipeline& pipeline_;
  std::vector<TextStart> text_starts_;
};

}  // namespace hinshi
