#include "formats/arrow.hpp"

#include <algorithm>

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

// Gathers the words of many rows, since the engine is slower on a few at a time.
class TokenWriter {
 public:
  TokenWriter(const Pipeline& pipeline, TokenLists& out)
      : pipeline_(pipeline),
        out_(out),
        names_{packed_names(pipeline.tags(), kUpos), packed_names(pipeline.tags(), kXpos)} {}

  void add_text(std::string_view text, bool sentence_per_line) {
    std::string_view rest = well_formed(text, buffer_);
    for (size_t origin = 0, sentence = 0; !rest.empty();) {
      auto cut = rest.size() <= kBytesInRun ? Segmenter::Cut{}
                                            : pipeline_.segmenter().cut(rest, sentence_per_line);
      if (!cut.end) cut = {rest.size(), rest.size()};
      pipeline_.segmenter().segment(rest.substr(0, cut.end), sentence_per_line, document_);
      const Sentences& found = document_.sentences;
      CharacterOffsets offset(rest);
      for (size_t i = 0; i < found.size(); ++i, ++sentence) {
        for (size_t word = found.begin(i); word < found.end(i); ++word) {
          const size_t start = origin + offset(document_.spans[word].start);
          words().add_word(found.word(word));
          add_token(start, origin + offset(document_.spans[word].end), sentence, false);
        }
        end_sentence();
      }
      origin += offset(cut.next);
      rest.remove_prefix(cut.next);
    }
  }

  // Offsets are into the words joined by spaces.
  void add_words(const StringsView& strings, ArrayView::Range range) {
    for (size_t item = range.begin, start = 0; item < range.end; ++item) {
      if (strings.items.is_null(item)) {
        add_token(0, 0, 0, true);
        continue;
      }
      const std::string_view word = well_formed(strings[item], buffer_);
      const size_t end = start + CharacterOffsets(word)(word.size());
      words().add_word(word);
      add_token(start, end, 0, false);
      start = end + 1;
    }
    end_sentence();
  }

  // Tags the words that are waiting, and writes the rest of their fields.
  void flush() {
    pipeline_.tag(passage_, {kFeats, Detail::kConfidence});
    pipeline_.lemmatise(passage_);
    size_t word = 0;
    for (const uint8_t is_null : waiting_) {
      if (is_null) {
        write_null();
      } else {
        write(word++);
      }
    }
    waiting_.clear();
    passage_.clear();
  }

 private:
  Sentences& words() { return passage_.document.sentences; }

  void add_token(size_t start, size_t end, size_t sentence, bool is_null) {
    out_.starts.push_back(static_cast<int32_t>(start));
    out_.ends.push_back(static_cast<int32_t>(end));
    out_.sentences.push_back(static_cast<int32_t>(sentence));
    waiting_.push_back(is_null);
  }

  void end_sentence() {
    words().end_sentence();
    if (waiting_.size() >= kWordsToTagAtOnce) flush();
  }

  void write(size_t word) {
    out_.forms.add(words(), word);
    const Analysis analysis = passage_.tagging.analyses[word];
    for (const Column column : {kUpos, kXpos}) {
      Strings& tags = column == kUpos ? out_.upos : out_.xpos;
      names_[column].word(analysis) == "_" ? tags.add_null() : tags.add(names_[column], analysis);
    }
    pipeline_.has_lemmas() ? out_.lemmas.add(passage_.lemmas, word) : out_.lemmas.add_null();
    out_.confidence.push_back(passage_.tagging.confidence[word]);
  }

  void write_null() {
    out_.null_tokens.set(out_.confidence.size());
    for (Strings* field : {&out_.forms, &out_.upos, &out_.xpos, &out_.lemmas}) field->add_null();
    out_.confidence.push_back(0);
  }

  const Pipeline& pipeline_;
  TokenLists& out_;
  const Sentences names_[2];
  Passage passage_;
  std::vector<uint8_t> waiting_;  // For each token that is not tagged yet, whether it is null.
  Document document_;
  std::string buffer_;
};

size_t bytes_in_row(const Source& source, size_t row) {
  if (source.rows().is_null(row)) return 0;
  if (!source.lists) return source.strings[row].size();
  const auto [begin, end] = source.words(row);
  if (begin == end) return 0;
  const StringsView& strings = source.strings;
  const char* last_byte = strings[end - 1].data() + strings[end - 1].size();
  return static_cast<size_t>(last_byte - strings[begin].data()) + (end - begin);
}

}  // namespace

size_t Source::cut(size_t begin) const {
  size_t row = begin;
  for (size_t total = 0; row < rows().size() && total < kBytesInRun; ++row) {
    const size_t bytes = bytes_in_row(*this, row);
    if (bytes > kLongestRow) break;
    total += bytes;
  }
  return row;
}

TagLists tags_of(const Engine& engine, const Source& source, size_t begin, size_t end,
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
    engine.tag(words, tagging, {kXpos});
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

TokenLists tokens_of(const Pipeline& pipeline, const Source& source, size_t begin, size_t end,
                     bool sentence_per_line) {
  TokenLists out;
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
    out.rows.end_item(out.starts.size());
  }
  writer.flush();
  return out;
}

}  // namespace hinshi::arrow
