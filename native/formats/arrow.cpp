#include "formats/arrow.hpp"

#include <algorithm>

#include "pipeline/text_batch.hpp"

namespace hinshi::arrow {
namespace {

constexpr size_t kBytesPerBatch = 1 << 18;
// This many words stay in the CPU's cache between being read and being tagged.
constexpr size_t kWordsToTagAtOnce = 1 << 11;

// Returns each analysis's tag in this column, in a form that is quick to copy.
Sentences packed_names(const TagSet& tags, Column column) {
  Sentences names;
  for (Analysis analysis = 0; analysis < tags.analysis_count(); ++analysis) {
    names.add_word(tags.name(analysis, column));
  }
  return names;
}

// Returns the length of the character at `index`, or 0 if it is malformed, overlong or a surrogate.
size_t character_length(std::string_view text, size_t index) {
  size_t end = index;
  const char32_t c = next_character(text, end);
  char encoded[kMaxCharacterBytes];
  const size_t length = write_character(c, encoded) - encoded;
  const bool is_surrogate = c >= 0xD800 && c <= 0xDFFF;
  return end - index == length && !is_surrogate ? length : 0;
}

// Returns the text with U+FFFD for each byte that is not valid UTF-8. Spark and Parquet let such
// bytes through, and one bad row must neither end a job nor make its result invalid.
std::string_view well_formed(std::string_view text, std::string& buffer) {
  buffer.clear();
  size_t copied = 0;
  for (size_t index = 0; index < text.size();) {
    if (static_cast<uint8_t>(text[index]) < 0x80) {
      ++index;
    } else if (const size_t length = character_length(text, index)) {
      index += length;
    } else {
      buffer += text.substr(copied, index - copied);
      append_character(buffer, kReplacementCharacter);
      ++index;
      copied = index;
    }
  }
  return copied ? buffer.append(text.substr(copied)) : text;
}

// Collects rows into batches, tags them, and appends their tokens to a TokenLists.
class TokenWriter {
 public:
  TokenWriter(const Pipeline& pipeline, TokenLists& out)
      : pipeline_(pipeline), out_(out), batch_(pipeline) {}

  void add_text(std::string_view text, bool sentence_per_line) {
    text = well_formed(text, buffer_);
    CharacterOffsets characters(text);
    size_t sentence_in_row = 0;
    const auto add_chunk = [&](std::string_view chunk, size_t start) {
      const Sentences& words = batch_.passage.words();
      size_t sentence = words.size();
      batch_.add_text(chunk, sentence_per_line, characters(start));
      for (; sentence < words.size(); ++sentence) {
        add_tokens(words.end(sentence) - words.begin(sentence), sentence_in_row++,
                   /*is_null=*/false);
      }
      if (is_null_.size() >= kWordsToTagAtOnce) flush();
    };
    pipeline_.segmenter().for_each_chunk(text, /*is_whole=*/true, sentence_per_line, add_chunk);
  }

  void add_words(const StringsView& strings, ArrayView::Range range) {
    batch_.start_words();
    for (size_t item = range.begin; item < range.end; ++item) {
      const bool is_null = strings.items.is_null(item);
      if (is_null) {
        out_.null_tokens.set(out_.sentences.size());
      } else {
        batch_.passage.add_word(well_formed(strings[item], buffer_));
      }
      add_tokens(/*count=*/1, /*sentence=*/0, is_null);
    }
    batch_.passage.end_sentence();
    if (is_null_.size() >= kWordsToTagAtOnce) flush();
  }

  // Tags the pending words, and writes their fields.
  void flush() {
    batch_.tag_and_lemmatize();
    TextBatch::Tokens tokens(batch_);
    size_t word = 0;
    for (const uint8_t is_null : is_null_) out_.add(is_null ? TaggedWord{} : tokens[word++]);
    is_null_.clear();
    batch_.clear();
  }

 private:
  void add_tokens(size_t count, size_t sentence, bool is_null) {
    out_.sentences.resize(out_.sentences.size() + count, static_cast<uint32_t>(sentence));
    is_null_.resize(is_null_.size() + count, is_null);
  }

  const Pipeline& pipeline_;
  TokenLists& out_;
  TextBatch batch_;
  std::vector<uint8_t> is_null_;  // One flag for each pending token.
  std::string buffer_;
};

size_t bytes_in_row(const InputRows& source, size_t row) {
  if (source.rows().is_null(row)) return 0;
  if (!source.lists) return source.strings[row].size();
  const auto [begin, end] = source.words(row);
  if (begin == end) return 0;
  const StringsView& strings = source.strings;
  const char* last_byte = strings[end - 1].data() + strings[end - 1].size();
  return static_cast<size_t>(last_byte - strings[begin].data()) + (end - begin);
}

}  // namespace

size_t InputRows::find_split(size_t begin) const {
  size_t row = begin;
  for (size_t total = 0; row < rows().size() && total < kBytesPerBatch; ++row) {
    const size_t bytes = bytes_in_row(*this, row);
    if (bytes > kMaxRowBytes) break;
    total += bytes;
  }
  return row;
}

TagLists tags_of(const Engine& engine, const InputRows& source, size_t begin, size_t end,
                 Column tagset) {
  const StringsView strings = source.strings;  // A local copy can stay in registers.
  TagLists out;
  Sentences words;
  std::string buffer;
  TaggingResult tagging;
  std::vector<size_t> nulls;  // For each null word, the number of `words` before it.
  const Sentences names = packed_names(engine.tags(), tagset);
  // Reserve enough for most batches. Growing gradually would copy the buffers, and touch twice the
  // memory.
  constexpr size_t kWordsPerRow = 64;
  constexpr size_t kMinBytesPerWord = 3;
  constexpr size_t kBytesPerTag = 5;
  out.tags.offsets.reserve(
      std::min((end - begin) * kWordsPerRow, kBytesPerBatch / kMinBytesPerWord));
  out.tags.bytes.reserve(out.tags.offsets.capacity() * kBytesPerTag);
  for (size_t row = begin; row < end;) {
    for (; row < end && words.word_count() < kWordsToTagAtOnce; ++row) {
      if (source.rows().is_null(row)) {
        out.rows.add_null();
        continue;
      }
      const auto range = source.words(row);
      for (size_t item = range.begin; item < range.end; ++item) {
        if (strings.items.is_null(item)) {
          nulls.push_back(words.word_count());
        } else {
          words.add_word(well_formed(strings[item], buffer));
        }
      }
      words.end_sentence();
      out.rows.end_item(out.tags.size() + words.word_count() + nulls.size());
    }
    engine.tag(words, tagging, {tagset});
    size_t done = 0;
    for (const size_t before : nulls) {
      out.tags.add_each(names, tagging.analyses.data() + done, before - done);
      out.tags.add_null();
      done = before;
    }
    out.tags.add_each(names, tagging.analyses.data() + done, words.word_count() - done);
    words.clear();
    nulls.clear();
  }
  return out;
}

TokenLists tokens_of(const Pipeline& pipeline, const InputRows& source, size_t begin, size_t end,
                     bool sentence_per_line) {
  TokenLists out(pipeline.tags());
  TokenWriter writer(pipeline, out);
  for (size_t row = begin; row < end; ++row) {
    if (source.rows().is_null(row)) {
      out.rows.add_null();
      continue;
    }
    if (source.lists) {
      writer.add_words(source.strings, source.words(row));
    } else {
      writer.add_text(source.strings[row], sentence_per_line);
    }
    out.rows.end_item(out.sentences.size());
  }
  writer.flush();
  return out;
}

SentenceRows sentences_of(const Converter& converter, std::string_view input) {
  FileBlock block;
  converter.tag_tokens(input, block);
  const Sentences& words = block.words();
  BlockTokens tokens(block);
  SentenceRows out{{}, TokenLists(converter.pipeline().tags())};
  Sentences texts;
  for (size_t sentence = 0; sentence < words.size(); ++sentence) {
    const size_t first = words.begin(sentence);
    const size_t end = words.end(sentence);
    texts.add_word(block.slice(first, end));
    out.texts.add(texts.word(sentence));
    tokens.count_from_sentence(sentence);
    for (size_t word = first; word < end; ++word) out.tokens.add(tokens[word]);
    out.tokens.rows.end_item(end);
  }
  out.tokens.sentences.resize(words.word_count());
  return out;
}

}  // namespace hinshi::arrow
