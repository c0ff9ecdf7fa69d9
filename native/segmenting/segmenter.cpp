// Paragraphs are segmented independently, so a stream can be split at any blank line. A paragraph
// that is too long for a chunk is split at places that depend only on its own text. `add_sentences`
// uses the same splits as `find_split`, so streaming cannot change a result.
#include "segmenting/segmenter.hpp"

#include <algorithm>
#include <stdexcept>

#include "segmenting/characters.hpp"
#include "segmenting/logistic_classifier.hpp"
#include "segmenting/steps.hpp"

namespace hinshi {
namespace {

// A forced split is at least this many bytes before the end of the text, so that the segmenter has
// seen what follows it.
constexpr size_t kSplitMargin = 512;
// To force a split, the end of the text is segmented: first a little of it, and then more.
constexpr size_t kShortSearchBytes = 2048;
constexpr size_t kLongSearchBytes = 16384;
constexpr size_t kMinBytesToPrefetch = 1 << 14;
constexpr size_t kMaxReservedTokens = 1024;
constexpr int kBreaksInBlankLine = 2;

// Returns the start of the character that contains the byte at `position`.
size_t character_start(std::string_view text, size_t position) {
  for (size_t step = 1; step < kMaxCharacterBytes && is_continuation(text[position]); ++step) {
    --position;
  }
  return position;
}

// Returns the split at the blanks that end at `position`. Both sides get the first of them, if
// there is any.
Segmenter::Split split_before(std::string_view text, size_t position) {
  size_t end = position;
  while (position > 0) {
    size_t before = position;
    if (!is_blank(previous_character(text, before))) break;
    end = position;
    position = before;
  }
  return {end, position};
}

constexpr size_t kStretch = 32;  // In bytes.

// Whether a line break may end in the kStretch bytes from `stretch`. It also reads the byte before
// them. It has no branches, so that the compiler vectorizes it.
bool may_end_break(const char* stretch) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(stretch);
  const uint8_t* before = bytes - 1;
  uint8_t found = 0;
  for (size_t position = 0; position < kStretch; ++position) {
    // The last two bytes of U+0085, and of U+2028 or U+2029.
    const bool is_next_line = (before[position] == 0xC2) & (bytes[position] == 0x85);
    const bool is_separator = (before[position] == 0x80) & ((bytes[position] | 1) == 0xA9);
    found |= (bytes[position] < ' ') | is_next_line | is_separator;
  }
  return found;
}

// Moves back from `position`, staying after `start`, over text that certainly has no line break.
size_t skip_back_in_line(std::string_view text, size_t start, size_t position) {
  while (position > start + kStretch + 1 && !may_end_break(&text[position - kStretch]))
    position -= kStretch;
  while (position > start + 1 && text[position - 1] >= ' ' && text[position - 1] < 0x7F) --position;
  return position;
}

// Finds the last run of blanks after `start` that has `min_breaks` line breaks. Returns a position
// inside it, or 0 if there is none.
size_t find_last_break(std::string_view text, size_t start, int min_breaks) {
  int breaks = 0;
  char32_t next = 0;
  for (size_t position = text.size(); position > start;) {
    if (breaks == 0) {
      const size_t skipped_to = skip_back_in_line(text, start, position);
      if (skipped_to < position) next = ' ';  // Whatever it really is, it is not a line feed.
      position = skipped_to;
    }
    const size_t end = position;
    const char32_t c = previous_character(text, position);
    breaks = is_blank(c) ? breaks + line_breaks(c, next) : 0;
    if (breaks >= min_breaks) return end;
    next = c;
  }
  return 0;
}

// Does the same for a blank line, but skips any that is, or might be, part of a page break.
size_t find_last_paragraph_break(std::string_view text, size_t start) {
  while (const size_t position = find_last_break(text, start, kBreaksInBlankLine)) {
    const size_t first_blank = split_before(text, position).next;
    size_t end = position;
    skip_blanks(text, end);
    // If the text ends among the blanks, or inside one of their characters, a form feed may follow.
    const bool is_complete =
        end + kMaxCharacterBytes <= text.size() || (end < text.size() && uint8_t(text[end]) < 0x80);
    if (is_complete && !has_page_break(text.substr(first_blank, end - first_blank))) {
      return position;
    }
    text = text.substr(0, first_blank);
  }
  return 0;
}

}  // namespace

void segment_paragraphs(const SegmenterTables& tables, std::string_view text, size_t offset,
                        bool sentence_per_line, Document& out) {
  Paragraph paragraph{tables, text, {}, {}, {}, {}};
  const size_t expected_tokens = std::min<size_t>(text.size() / 3 + 4, kMaxReservedTokens);
  if (tables.is_unspaced()) {
    paragraph.units.reserve(expected_tokens);
  } else {
    paragraph.pieces.reserve(expected_tokens);
  }
  paragraph.tokens.reserve(expected_tokens);
  const size_t max_breaks = sentence_per_line ? 1 : kBreaksInBlankLine;
  size_t position = 0;
  while (true) {
    const bool follows_blank_line = skip_blanks(text, position) >= kBreaksInBlankLine;
    if (position == text.size()) return;
    if (tables.is_unspaced()) {
      paragraph.units.clear();
      paragraph.wraps.clear();
      tables.gaps->alphabet.read(text, position, max_breaks, paragraph.units);
      find_word_boundaries(paragraph);
    } else {
      scan_pieces(paragraph, position, max_breaks);
      if (tables.vocabulary.has_version_2_rules()) find_footnote_marks(paragraph);
      undo_hyphenation(paragraph);
      join_entries(paragraph);
      join_pieces(paragraph);
    }
    if (!sentence_per_line) {
      std::vector<size_t> line_ends = find_line_ends(paragraph);
      if (tables.is_unspaced()) {
        mend_wrapped_words(paragraph, line_ends);
        split_dialogue(paragraph);
      }
      find_sentence_ends(paragraph, line_ends);
    }
    write_words(paragraph, offset, follows_blank_line, out);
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

  SegmenterTables tables() const { return {vocabulary, classifier, user_words, gaps.get()}; }

  // Finds the best place to split a full chunk that has no blank line after `start`. It prefers the
  // start of a sentence, then the start of a token, and then any blank.
  size_t forced_split(std::string_view text, size_t start) const {
    const size_t latest = text.size() - kSplitMargin;
    Document document;
    for (const size_t search_bytes : {kShortSearchBytes, kLongSearchBytes}) {
      const size_t from = character_start(text, text.size() - search_bytes);
      document.clear();
      segment_paragraphs(tables(), text.substr(from), from, /*sentence_per_line=*/false, document);
      // Half of a wrapped line would look like a title, so the start of a line is best.
      const bool has_lines = find_last_break(text, from, 1) != 0;
      size_t inside_line = 0;  // The last sentence start that is not also the start of a line.
      for (size_t sentence = document.sentences.size(); sentence-- > 1;) {
        const size_t word = document.sentences.begin(sentence);
        const size_t position = document.spans[word].start;
        if (position > latest) continue;
        size_t previous_end = document.spans[word - 1].end;
        const bool starts_line = skip_blanks(text, previous_end) > 0;
        if (!has_lines || starts_line) return position;
        inside_line = std::max(inside_line, position);
      }
      if (inside_line && search_bytes == kLongSearchBytes) return inside_line;
    }
    for (size_t word = document.spans.size(); word-- > 1;) {
      const size_t position = document.spans[word].start;
      if (position <= latest && !document.continues_token[word]) return position;
    }
    for (size_t position = character_start(text, latest); position > start + 1;) {
      const size_t end = position;
      if (is_blank(previous_character(text, position))) return end;
    }
    return character_start(text, latest);
  }
};

Segmenter::Segmenter(const Tensors& tensors, const Lexicon* lexicon) {
  if (tensors.has("text.weights")) model_ = std::make_shared<Model>(tensors, lexicon);
}

Segmenter::Split Segmenter::find_split(std::string_view text, bool sentence_per_line) const {
  if (!model_) throw std::logic_error("this model cannot segment raw text");
  size_t start = 0;
  skip_blanks(text.substr(0, kMaxChunkBytes + kMaxCharacterBytes), start);
  if (start >= kMaxChunkBytes) {  // There is nothing but blanks, so any split will do.
    const size_t half = character_start(text, kMaxChunkBytes / 2);
    return {half, half};
  }
  text = text.substr(0, start + kMaxChunkBytes);
  size_t position = 0;
  if (sentence_per_line) {
    position = find_last_break(text, start, 1);
  } else if (model_->vocabulary.has_version_2_rules()) {
    position = find_last_paragraph_break(text, start);
  } else {
    position = find_last_break(text, start, kBreaksInBlankLine);
  }
  if (position == 0 && text.size() == start + kMaxChunkBytes) {
    position = model_->forced_split(text, start);
  }
  return split_before(text, position);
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
  const auto segment_chunk = [&](std::string_view chunk, size_t start) {
    segment_paragraphs(model_->tables(), chunk, offset + start, sentence_per_line, out);
  };
  for_each_chunk(text, /*is_whole=*/true, sentence_per_line, segment_chunk);
}

}  // namespace hinshi
