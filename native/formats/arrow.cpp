#include "formats/arrow.hpp"

#include <algorithm>

#include "pipeline/text_batch.hpp"

namespace hinshi::arrow {
namespace {

constexpr size_t kBytesInRun = 1 << 18;
// Few enough that they stay in the cache between reading and tagging them.
constexpr size_t kWordsToTagAtOnce = 1 << 11;

Sentences packed_names(const TagSet& tags, Column column) {
  Sentences names;
  for (Analysis analysis = 0; analysis < tags.analysis_count(); ++analysis)
    names.add_word(tags.name(analysis, column));
  return names;
}

// The length of the well-formed character at `at`, or 0.
size_t character_length(std::string_view text, size_t at) {
  size_t end = at;
  const char32_t c = next_character(text, end);
  const size_t shortest = c < 0x80 ? 1 : c < 0x800 ? 2 : c < 0x10000 ? 3 : 4;
  return end - at == shortest && (c < 0xD800 || c > 0xDFFF) ? shortest : 0;
}

// The text, with U+FFFD for each byte that is not UTF-8. Spark and Parquet let such bytes through,
// and one bad row must neither end a job nor make its result invalid.
std::string_view well_formed(std::string_view text, std::string& buffer) {
  buffer.clear();
  size_t copied = 0;
  for (size_t at = 0; at < text.size();) {
    if (static_cast<uint8_t>(text[at]) < 0x80) {
      ++at;
    } else if (const size_t length = character_length(text, at)) {
      at += length;
    } else {
      append_character(buffer.append(text.substr(copied, at - copied)), 0xFFFD);
      copied = ++at;
    }
  }
  return copied ? buffer.append(text.substr(copied)) : text;
}

class TokenWriter {
 public:
  TokenWriter(const Pipeline& pipeline, TokenLists& out)
      : pipeline_(pipeline), out_(out), batch_(pipeline) {}

  void add_text(std::string_view text, bool sentence_per_line) {
    text = well_formed(text, buffer_);
    CharacterOffsets characters(text);
    size_t number = 0;
    const auto add_chunk = [&](std::string_view chunk, size_t start) {
      const Sentences& words = batch_.passage.words();
      size_t sentence = words.size();
      batch_.add_text(chunk, sentence_per_line, characters(start));
      for (; sentence < words.size(); ++sentence) {
        add_tokens(words.end(sentence) - words.begin(sentence), number++, false);
      }
      if (is_null_.size() >= kWordsToTagAtOnce) flush();
    };
    pipeline_.segmenter().for_each_chunk(text, true, sentence_per_line, add_chunk);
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
      add_tokens(1, 0, is_null);
    }
    batch_.passage.end_sentence();
    if (is_null_.size() >= kWordsToTagAtOnce) flush();
  }

  // Tags the words that are waiting, and writes their fields.
  void flush() {
    batch_.annotate();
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
  std::vector<uint8_t> is_null_;  // For each token that is waiting to be tagged.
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

size_t InputRows::cut(size_t begin) const {
  size_t row = begin;
  for (size_t total = 0; row < rows().size() && total < kBytesInRun; ++row) {
    const size_t bytes = bytes_in_row(*this, row);
    if (bytes > kLongestRow) break;
    total += bytes;
  }
  return row;
}

TagLists tags_of(const Engine& engine, const InputRows& source, size_t begin, size_t end,
                 Column tagset) {
  const StringsView strings = source.strings;  // A copy, which no store can alias.
  TagLists out;
  Sentences words;
  Tagging tagging;
  std::vector<size_t> nulls;  // For each null word, how many of `words` come before it.
  const Sentences names = packed_names(engine.tags(), tagset);
  // Enough for most runs. Growing step by step would copy them, and touch twice the memory.
  out.tags.offsets.reserve(std::min((end - begin) * 64, kBytesInRun / 3));
  out.tags.bytes.reserve(out.tags.offsets.capacity() * 5);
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
          words.add_word(strings[item]);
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
    const size_t first = words.begin(sentence), end = words.end(sentence);
    texts.add_word(block.slice(first, end));
    out.texts.add(texts.word(sentence));
    tokens.count_from(sentence);
    for (size_t word = first; word < end; ++word) out.tokens.add(tokens[word]);
    out.tokens.rows.end_item(end);
  }
  out.tokens.sentences.resize(words.word_count());
  return out;
}

}  // namespace hinshi::arrow
