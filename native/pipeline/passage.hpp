// A stretch of text on its way through the pipeline: its words, then their tags and lemmas.
#pragma once

#include <string>
#include <string_view>

#include "core/utf8.hpp"
#include "segmenting/document.hpp"
#include "tagging/tagging.hpp"

namespace hinshi {

struct Passage {
  std::string text;
  Document document;
  Tagging tagging;
  Sentences lemmas;  // Numbered as the words are; not divided into sentences.

  const Sentences& words() const { return document.sentences; }

  // Empties the passage, for words that come already cut. They then make up its text.
  void clear() {
    text.clear();
    document.clear();
    lemmas.clear();
  }

  void add_word(std::string_view word, bool space_after = true) {
    document.sentences.add_word(word);
    document.spans.push_back({text.size(), text.size() + word.size()});
    document.continues_token.push_back(false);
    text += word;
    if (space_after) text += ' ';
  }

  void end_sentence() {
    document.sentences.end_sentence();
    document.starts_paragraph.push_back(false);
  }

  // Adds all of these words as one sentence.
  void add_sentence(const Sentences& given) {
    for (size_t word = 0; word < given.word_count(); ++word) add_word(given.word(word));
    end_sentence();
  }

  // How many words have been added since the last sentence ended.
  size_t open_words() const { return words().word_count() - words().begin(words().size()); }

  // One past the last word of the token that starts at this word.
  size_t token_end(size_t word) const {
    while (++word < document.spans.size() && document.continues_token[word]) continue;
    return word;
  }

  // Whether anything lies between the token that ends with this word and the next one.
  bool space_after(size_t word) const {
    const auto& spans = document.spans;
    return spans[word].end < (word + 1 < spans.size() ? spans[word + 1].start : text.size());
  }

  // The text of the words in [first, end).
  std::string_view slice(size_t first, size_t end) const {
    if (first == end) return {};
    const size_t start = document.spans[first].start;
    return std::string_view(text).substr(start, document.spans[end - 1].end - start);
  }
};

// Turns byte offsets into character offsets, quickly if each is near the one before.
class CharacterOffsets {
 public:
  explicit CharacterOffsets(std::string_view text) : text_(text) {}

  size_t operator()(size_t byte) {
    for (; byte_ < byte; ++byte_) characters_ += !is_continuation(text_[byte_]);
    while (byte_ > byte) characters_ -= !is_continuation(text_[--byte_]);
    return characters_;
  }

 private:
  std::string_view text_;
  size_t byte_ = 0, characters_ = 0;
};

}  // namespace hinshi
