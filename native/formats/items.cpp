// The formats with a sentence on each line: tokens, inline and text.
#include "formats/formats.hpp"

namespace hinshi {

// An empty line is an empty sentence, so that the lines of a parallel corpus stay aligned.
void read_items(std::string_view input, char separator, FileBlock& block) {
  while (!input.empty()) {
    std::string_view line = take(input, '\n');
    for (std::string_view item; !(item = take_item(line)).empty();) {
      const size_t tag = separator ? item.rfind(separator) : 0;
      block.add_word(tag ? item.substr(0, tag) : item);
    }
    block.end_sentence();
  }
}

// Readers split at the last slash, so a word may hold one, but a tag may not.
std::string inline_label(OptionalText tag) {
  Output escaped;
  escaped.put(tag.value_or(""), Escape::kItem);
  std::string label(escaped.view());
  std::replace(label.begin(), label.end(), '/', '_');
  return '/' + label;
}

void write_items(const FileBlock& block, const Labels& labels, std::optional<Column> column,
                 Output& out) {
  const Sentences& words = block.words();
  for (size_t sentence = 0; sentence < words.size(); ++sentence) {
    for (size_t word = words.begin(sentence); word < words.end(sentence); ++word) {
      if (word > words.begin(sentence)) out.put(' ');
      out.put_word(words, word, Escape::kItem);
      if (column) out.put(labels[block.tag(word, *column)]);
    }
    out.put('\n');
  }
}

void write_sentence_text(const FileBlock& block, size_t sentence, Output& out) {
  const size_t last = block.words().end(sentence);
  for (size_t word = block.words().begin(sentence), end; word < last; word = end) {
    end = block.token_end(word);
    if (end == word + 1) {
      out.put_word(block.words(), word, Escape::kCell);
    } else {
      out.put(block.slice(word, end), Escape::kCell);
    }
    if (end < last) out.put_if(block.space_after(end - 1), " ");
  }
}

}  // namespace hinshi
