// A passage is the unit of work of the pipeline: some text, its words, and their tags and lemmas.
#pragma once

#include <string>
#include <string_view>

#include "pipeline/character_offsets.hpp"
#include "pipeline/token_fields.hpp"
#include "segmenting/document.hpp"
#include "tagging/tagging.hpp"

namespace hinshi {

struct Passage {
  std::string text;
  Document document;
  TaggingResult tagging;

  const Sentences& words() const { return document.sentences; }

  OptionalWord lemma(size_t word) const {
    return word < tagging.lemmas.size() ? OptionalWord(tagging.lemmas[word]) : std::nullopt;
  }

  void clear() {
    text.clear();
    document.clear();
    tagging.lemmas.reset(0);
  }

  // Adds a word of text that is already tokenized, and appends it to `text`.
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
  size_t pending_word_count() const { return words().word_count() - words().begin(words().size()); }

  // Returns the index after the last word of the token that starts with this word.
  size_t token_end(size_t word) const {
    size_t end = word + 1;
    while (end < document.spans.size() && document.continues_token[end]) ++end;
    return end;
  }

  // Whether there is any space after the token that ends with this word.
  bool space_after(size_t word) const {
    const auto& spans = document.spans;
    const size_t next_start = word + 1 < spans.size() ? spans[word + 1].start : text.size();
    return spans[word].end < next_start;
  }

  // The text of the words in [first, end).
  std::string_view slice(size_t first, size_t end) const {
    if (first == end) return {};
    const size_t start = document.spans[first].start;
    return std::string_view(text).substr(start, document.spans[end - 1].end - start);
  }
};

// Reads the tokens of a Passage or a FileBlock that has been tagged with confidences.
template <class Source>
class PassageTokens {
 public:
  // Offsets count the characters of the passage's text, which start at `first_offset`.
  explicit PassageTokens(const Source& source, size_t first_offset = 0)
      : source_(source), offset_(source.text) {
    count_from_byte(0, first_offset);
  }

  // Restarts the offsets, so that this byte of the text has this character offset.
  void count_from_byte(size_t byte, size_t offset) { offset_.count_from(byte, offset); }

  // Restarts the offsets at 0, at the start of this sentence.
  void count_from_sentence(size_t sentence) {
    const size_t first = source_.words().begin(sentence);
    if (first < source_.words().end(sentence)) count_from_byte(span(first).start, 0);
  }

  // Returns the word's start and end, in characters.
  Span offsets(size_t word) {
    const size_t start = offset_(span(word).start);
    return {start, offset_(span(word).end)};
  }

  TaggedWord operator[](size_t word) {
    const TaggingResult& tagging = source_.tagging;
    const auto [start, end] = offsets(word);
    return {source_.words().word(word),
            source_.lemma(word),
            tagging.analyses[word],
            tagging.confidence[word],
            start,
            end};
  }

 private:
  Span span(size_t word) const { return source_.document.spans[word]; }

  const Source& source_;
  CharacterOffsets offset_;
};

}  // namespace hinshi
