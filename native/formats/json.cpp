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

// Writes an array with the tokens of the sentences [first, end). It numbers those sentences from 0.
void put_tokens(const Sentences& words, size_t first, size_t end, BlockTokens& tokens,
                const Labels& labels, Output& out) {
  const auto put_text = [&](OptionalText text) { put_string(text, out); };
  out.put('[');
  for (size_t sentence = first; sentence < end; ++sentence) {
    for (size_t word = words.begin(sentence); word < words.end(sentence); ++word) {
      if (word > words.begin(first)) out.put(',');
      out.put("{\"");
      for_each_field(tokens[word], [&](const auto& name, auto value) {
        out.put({name, sizeof name - 1});
        out.put("\":");
        put_field(value, labels, put_text, out);
        out.put(",\"");
      });
      out.put("sentence\":");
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
  BlockTokens tokens(block);
  put_tokens(block.words(), 0, block.words().size(), tokens, labels, out);
}

void write_json_sentences(const FileBlock& block, const Labels& labels, std::string_view members,
                          Output& out) {
  const Sentences& words = block.words();
  BlockTokens tokens(block);
  for (size_t sentence = 0; sentence < words.size(); ++sentence) {
    out.put('{');
    out.put(members);
    out.put("\"text\":");
    put_string(block.slice(words.begin(sentence), words.end(sentence)), out);
    out.put(",\"tokens\":");
    tokens.count_from_sentence(sentence);
    put_tokens(words, sentence, sentence + 1, tokens, labels, out);
    out.put("}\n");
  }
}

}  // namespace hinshi
