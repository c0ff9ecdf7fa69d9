// Tokens as JSON. Python's parser reads the records that they are added to.
#include "formats/formats.hpp"

namespace hinshi {
namespace {

void put_string(std::string_view text, Output& out) {
  out.put('"');
  out.put(text, Escape::kJson);
  out.put('"');
}

// Four decimals, with no locale to change the point.
void put_probability(float probability, Output& out) {
  if (probability >= 0.99995f) return out.put("1.0");
  const int digits = probability > 0 ? static_cast<int>(probability * 1e4 + 0.5) : 0;
  out.put("0.");
  for (int place = 1000; place; place /= 10) out.put(static_cast<char>('0' + digits / place % 10));
}

// The sentences in [first, end), with offsets counted from the byte `origin` of the text.
void put_tokens(const FileBlock& block, size_t first, size_t end, size_t origin,
                const Labels& labels, Output& out) {
  const Sentences& words = block.words();
  CharacterOffsets offset(std::string_view(block.text).substr(origin));
  out.put('[');
  for (size_t sentence = first; sentence < end; ++sentence) {
    for (size_t word = words.begin(sentence); word < words.end(sentence); ++word) {
      if (word > words.begin(first)) out.put(',');
      out.put("{\"form\":");
      put_string(words.word(word), out);
      out.put(labels[block.tagging.analyses[word]]);
      out.put(",\"lemma\":");
      const std::string_view lemma = block.lemma(word);
      lemma.empty() && !block.lemmas.word_count() ? out.put("null") : put_string(lemma, out);
      out.put(",\"confidence\":");
      put_probability(block.tagging.confidence[word], out);
      out.put(",\"start\":");
      out.put_number(offset(block.document.spans[word].start - origin));
      out.put(",\"end\":");
      out.put_number(offset(block.document.spans[word].end - origin));
      out.put(",\"sentence\":");
      out.put_number(sentence - first);
      out.put('}');
    }
  }
  out.put(']');
}

}  // namespace

std::string json_label(PairNames names) {
  Output label;
  for (const Column column : {kUpos, kXpos}) {
    label.put(column == kUpos ? ",\"upos\":" : ",\"xpos\":");
    names[column].empty() ? label.put("null") : put_string(names[column], label);
  }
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
