// Paragraphs are segmented independently. One that is too long is first cut at places that depend
// on it alone, and `add_sentences` makes the same cuts as `cut`, so streaming cannot change a
// result.
#include "segmenting/segmenter.hpp"

#include <algorithm>
#include <stdexcept>

#include "segmenting/characters.hpp"
#include "segmenting/logistic_classifier.hpp"
#include "segmenting/steps.hpp"

namespace hinshi {
namespace {

// A forced cut lies at least this far inside its chunk, so that what follows it has been read.
constexpr size_t kMargin = 512;
constexpr size_t kMinBytesToPrefetch = 1 << 14;

size_t character_start(std::string_view text, size_t at) {
  for (int step = 0; step < 3 && is_continuation(text[at]); ++step) --at;
  return at;
}

// The cut before the blanks, if any, that end at `at`.
Segmenter::Cut cut_before(std::string_view text, size_t at) {
  size_t end = at;
  for (size_t before = at; at > 0 && is_blank(previous_character(text, before)); at = before) {
    end = at;
  }
  return {end, at};
}

constexpr size_t kStretch = 32;

// Whether a line break may end in this stretch, which is not the text's start. It has no branch, so
// that the compiler vectorises it.
bool may_end_break(const char* stretch) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(stretch);
  const uint8_t* before = bytes - 1;
  uint8_t found = 0;
  for (size_t at = 0; at < kStretch; ++at) {
    const bool is_next_line = (before[at] == 0xC2) & (bytes[at] == 0x85);
    const bool is_separator = (before[at] == 0x80) & ((bytes[at] | 1) == 0xA9);
    found |= (bytes[at] < ' ') | is_next_line | is_separator;
  }
  return found;
}

// The last place after `start` where blanks hold this many line breaks, or 0.
size_t find_last_break(std::string_view text, size_t start, int wanted) {
  int breaks = 0;
  char32_t next = 0;
  for (size_t at = text.size(); at > start;) {
    // Most of the text is far from any line break.
    if (breaks == 0) {
      for (; at > start + kStretch + 1 && !may_end_break(&text[at - kStretch]); at -= kStretch)
        next = ' ';
      for (; at > start + 1 && text[at - 1] >= ' ' && text[at - 1] < 0x7F; --at) next = ' ';
    }
    const size_t end = at;
    const char32_t c = previous_character(text, at);
    breaks = is_blank(c) ? breaks + line_breaks(c, next) : 0;
    if (breaks >= wanted) return end;
    next = c;
  }
  return 0;
}

// The same for a blank line that is known to be no part of a page break.
size_t find_last_paragraph_break(std::string_view text, size_t start) {
  while (const size_t at = find_last_break(text, start, 2)) {
    const size_t first_blank = cut_before(text, at).next;
    size_t end = at;
    skip_blanks(text, end);
    // The text may stop among the blanks, even inside one of their characters.
    const bool is_complete =
        end + 4 <= text.size() || (end < text.size() && uint8_t(text[end]) < 0x80);
    if (is_complete && !has_page_break(text.substr(first_blank, end - first_blank))) return at;
    text = text.substr(0, first_blank);
  }
  return 0;
}

}  // namespace

void segment_paragraphs(const Knowledge& knowledge, std::string_view text, size_t offset,
                        bool sentence_per_line, Document& out) {
  Paragraph paragraph{knowledge, text, {}, {}, {}, {}};
  const size_t room = std::min<size_t>(text.size() / 3 + 4, 1024);
  knowledge.is_unspaced() ? paragraph.units.reserve(room) : paragraph.pieces.reserve(room);
  paragraph.tokens.reserve(room);
  for (size_t at = 0;;) {
    const size_t breaks = skip_blanks(text, at);
    if (at == text.size()) return;
    const size_t most_breaks = sentence_per_line ? 1 : 2;
    if (knowledge.is_unspaced()) {
      paragraph.units.clear();
      paragraph.wraps.clear();
      knowledge.gaps->alphabet.read(text, at, most_breaks, paragraph.units);
      cut_words(paragraph);
    } else {
      scan_pieces(paragraph, at, most_breaks);
      if (knowledge.vocabulary.rules_version() >= 2) find_footnote_marks(paragraph);
      undo_hyphenation(paragraph);
      join_entries(paragraph);
      join_pieces(paragraph);
    }
    if (!sentence_per_line) {
      std::vector<size_t> line_ends = find_line_ends(paragraph);
      if (knowledge.is_unspaced()) {
        mend_wrapped_words(paragraph, line_ends);
        split_dialogue(paragraph);
      }
      find_sentence_ends(paragraph, line_ends);
    }
    write_words(paragraph, offset, breaks >= 2, out);
  }
}

struct Segmenter::Model {
  Vocabulary vocabulary;
  LogisticClassifier classifier;
  std::unique_ptr<const GapScorer> gaps;
  UserWords user_words;

  Model(const Tensors& tensors, const Lexicon* lexicon)
      : vocabulary(tensors),
        classifier(tensors),
        gaps(GapScorer::of(tensors)),
        user_words(lexicon, gaps ? &gaps->alphabet : nullptr) {}

  Knowledge knowledge() const { return {vocabulary, classifier, user_words, gaps.get()}; }

  // The best place to cut `text`, which has no blank line and is full from `start` on.
  size_t forced_cut(std::string_view text, size_t start) const {
    const size_t latest = text.size() - kMargin;
    Document document;
    for (const size_t reach : {2048, 16384}) {
      const size_t from = character_start(text, text.size() - reach);
      document.clear();
      segment_paragraphs(knowledge(), text.substr(from), from, false, document);
      // Half of a wrapped line would look like a title, so the start of a line is best.
      const bool has_lines = find_last_break(text, from, 1) != 0;
      size_t inside_line = 0;
      for (size_t sentence = document.sentences.size(); sentence-- > 1;) {
        const size_t word = document.sentences.begin(sentence);
        const size_t at = document.spans[word].start;
        size_t gap = document.spans[word - 1].end;
        if (at > latest) continue;
        if (!has_lines || skip_blanks(text, gap) > 0) return at;
        inside_line = std::max(inside_line, at);
      }
      if (inside_line && reach > 2048) return inside_line;
    }
    for (size_t word = document.spans.size(); word-- > 1;) {
      const size_t at = document.spans[word].start;
      if (at <= latest && !document.continues_token[word]) return at;
    }
    for (size_t at = character_start(text, latest); at > start + 1;) {
      const size_t end = at;
      if (is_blank(previous_character(text, at))) return end;
    }
    return character_start(text, latest);
  }
};

Segmenter::Segmenter(const Tensors& tensors, const Lexicon* lexicon) {
  if (tensors.has("text.weights")) model_ = std::make_shared<Model>(tensors, lexicon);
}

Segmenter::Cut Segmenter::cut(std::string_view text, bool sentence_per_line) const {
  if (!model_) throw std::logic_error("this model cannot segment raw text");
  size_t start = 0;
  skip_blanks(text.substr(0, kLongestChunk + 4), start);
  if (start >= kLongestChunk) {
    const size_t half = character_start(text, kLongestChunk / 2);
    return {half, half};
  }
  text = text.substr(0, start + kLongestChunk);
  size_t at = 0;
  if (sentence_per_line) {
    at = find_last_break(text, start, 1);
  } else if (model_->vocabulary.rules_version() >= 2) {
    at = find_last_paragraph_break(text, start);
  } else {
    at = find_last_break(text, start, 2);
  }
  if (at == 0 && text.size() == start + kLongestChunk) at = model_->forced_cut(text, start);
  return cut_before(text, at);
}

void Segmenter::prefetch_tables(size_t bytes) const {
  if (!model_ || bytes < kMinBytesToPrefetch) return;
  model_->vocabulary.prefetch_tables();
  model_->classifier.prefetch_table();
}

void Segmenter::add_sentences(std::string_view text, size_t offset, bool sentence_per_line,
                              Document& out) const {
  if (!model_) throw std::logic_error("this model cannot segment raw text");
  prefetch_tables(text.size());
  for_each_chunk(text, true, sentence_per_line, [&](std::string_view chunk, size_t start) {
    segment_paragraphs(model_->knowledge(), chunk, offset + start, sentence_per_line, out);
  });
}

}  // namespace hinshi
