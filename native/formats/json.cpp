// Tokens as JSON. Python's parser reads the records that they are added to.
#include "formats/formats.hpp"

namespace hinshi {
namespace {

void put_string(OptionalText text, Output& out) {
  if (!text) return out.put("null");
  out.put('"');
  out.put(*text, Escape::kJson);
  out.put('"');
}

class ValueWriter {
 public:
  ValueWriter(const Labels& labels, Output& out) : labels_(labels), out_(out) {}

  void operator()(OptionalText text) { put_string(text, out_); }
  void operator()(Tag tag) { out_.put(labels_[tag]); }
  void operator()(size_t number) { out_.put_number(number); }
  void operator()(float probability) { out_.put_probability(probability); }

 private:
  const Labels& labels_;
  Output& out_;
};

// The sentences in [first, end), with offsets counted from the byte `origin` of the text.
void put_tokens(const FileBlock& block, size_t first, size_t end, size_t origin,
                const Labels& labels, Output& out) {
  const Sentences& words = block.words();
  CharacterOffsets offset(std::string_view(block.text).substr(origin));
  ValueWriter put_value(labels, out);
  out.put('[');
  for (size_t sentence = first; sentence < end; ++sentence) {
    for (size_t word = words.begin(sentence); word < words.end(sentence); ++word) {
      if (word > words.begin(first)) out.put(',');
      const Span span = block.document.spans[word];
      const size_t start = offset(span.start - origin);
      out.put('{');
      for_each_field({words.word(word), block.lemma(word), block.tagging.analyses[word],
                      block.tagging.confidence[word], start, offset(span.end - origin)},
                     [&](std::string_view name, auto value) {
                       out.put('"');
                       out.put(name);
                       out.put("\":");
                       put_value(value);
                       out.put(',');
                     });
      out.put("\"sentence\":");
      out.put_number(sentence - first);
      out.put('}');
    }
  }
  out.put(']');
}

}  // namespace

std::string json_label(OptionalText tag) {
  Output label;
  put_string(tag, label);
  return std::string(label.view());
}

void write_json_tokens(const FileBlock& block, const Labels& labels, Output& out) {
  put_tokens(block, 0, block.words().size(), 0, labels, out);
}

void write_json_sentences(const FileBlock& block, const Labels& labels, Output& out) {
  for (size_t sentence = 0; sentence < block.words().size(); ++sentence) {
    const size_t first = block.words().begin(sentence), end = block.words().end(sentence);
    out.put("{\"text\":");
    put_string(block.slice(first, end), out);
    out.put(",\"tokens\":");
    const size_t origin = first < end ? block.document.spans[first].start : 0;
    put_tokens(block, sentence, sentence + 1, origin, labels, out);
    out.put("}\n");
  }
}

}  // namespace hinshi
