// Fuzzes the segmenter. For any bytes, the words must be in order and cover everything but blanks,
// and streaming must give the same result as segmenting the whole text.
#include "segmenting/segmenter.hpp"

#include <algorithm>
#include <tuple>

#include "fuzz.hpp"
#include "segmenting/characters.hpp"
#include "tagging/lexicon.hpp"

using namespace hinshi;

namespace {

// A word, its span, and whether it continues a token, starts a sentence and starts a paragraph.
using SegmentedWord = std::tuple<std::string, size_t, size_t, bool, bool, bool>;

void check(bool condition) {
  if (!condition) std::abort();
}

void check_blank(std::string_view text) {
  for (size_t position = 0; position < text.size();) {
    check(is_blank(next_character(text, position)));
  }
}

void append(const Document& document, size_t offset, std::vector<SegmentedWord>& words) {
  const Sentences& sentences = document.sentences;
  check(document.starts_paragraph.size() == sentences.size());
  for (size_t sentence = 0; sentence < sentences.size(); ++sentence) {
    check(sentences.begin(sentence) < sentences.end(sentence));
    for (size_t word = sentences.begin(sentence); word < sentences.end(sentence); ++word) {
      const Span span = document.spans[word];
      const bool is_first = word == sentences.begin(sentence);
      words.emplace_back(sentences.word(word), offset + span.start, offset + span.end,
                         document.continues_token[word], is_first,
                         is_first && document.starts_paragraph[sentence]);
    }
  }
}

void check_cover(std::string_view text, const std::vector<SegmentedWord>& words) {
  Span last{0, 0};
  for (const auto& [word, start, end, continues, is_first, starts_paragraph] : words) {
    check(!word.empty() && start < end && end <= text.size() && !(continues && is_first));
    check(word.find_first_of("\t\n\r") == word.npos);
    if (continues && start == last.start && end == last.end) continue;
    check(start >= last.end && !is_blank(peek(text, start)));
    check_blank(text.substr(last.end, start - last.end));
    last = {start, end};
  }
  check_blank(text.substr(last.end));
}

// Makes a lexicon with an entry for each line.
Lexicon lexicon_of(std::string_view lines) {
  EntryTable entries;
  for (size_t start = 0, end; start < lines.size(); start = end + 1) {
    end = std::min(lines.find('\n', start), lines.size());
    entries.add(lines.substr(start, end - start), 0, "");
  }
  return Lexicon(1, {}, std::move(entries));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const Lexicon usual =
      lexicon_of("IL-6\nNew York\nasst.\nO'Brien\na a\na.\n- -\né é\ncannot");
  static const Segmenter plain(fuzz_model());
  static const Segmenter with_entries(fuzz_model(), &usual);
  if (size < 2) return 0;
  const bool sentence_per_line = data[0] & 1;
  size_t step = 1 + data[1];
  std::string text(data + 2, data + size);
  // Now and then, repeat the input until it is long enough to force a split.
  if (!text.empty() && text_key(text) % 1024 == 0) {
    while (text.size() < 70'000) text += text;
    step *= 997;
  }

  // Sometimes the start of the text is its own lexicon.
  const bool is_own = text_key(text) % 32 == 1;
  const Lexicon own = lexicon_of(is_own ? text.substr(0, data[1]) : "");
  Segmenter segmenter = data[0] & 2 ? with_entries : plain;
  if (is_own) segmenter = Segmenter(fuzz_model(), &own);

  Document document;
  std::vector<SegmentedWord> whole;
  std::vector<SegmentedWord> streamed;
  segmenter.add_sentences(text, 0, sentence_per_line, document);
  append(document, 0, whole);
  check_cover(text, whole);

  for (size_t offset = 0, read = 0;;) {
    const std::string pending = text.substr(offset, read - offset);
    const Segmenter::Split split = segmenter.find_split(pending, sentence_per_line);
    if (split.next == 0 && read < text.size()) {
      read = std::min(read + step, text.size());
      continue;
    }
    document.clear();
    segmenter.add_sentences(split.next ? pending.substr(0, split.end) : pending, 0,
                            sentence_per_line, document);
    append(document, offset, streamed);
    if (split.next == 0) break;
    offset += split.next;
  }
  check(whole == streamed);
  return 0;
}
