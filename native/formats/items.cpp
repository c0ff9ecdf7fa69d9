// The formats with a sentence on each line: tokens ("Dogs bark"), inline ("Dogs/NOUN bark/VERB")
// and text. An "item" is a run of characters between spaces.
#include "formats/formats.hpp"

namespace hinshi {
namespace {

std::string_view without_tag(std::string_view item, const InlineLayout& layout) {
  const size_t position = item.rfind(layout.separator);
  if (position == 0 || position == item.npos) return item;
  const std::string_view tag = item.substr(position + 1);
  const bool is_tag =
      layout.wordlike_starts.find(tag.substr(0, 1)) == item.npos || layout.tags.count(tag);
  return is_tag ? item.substr(0, position) : item;
}

// Returns a trimmed line, or an empty string if it is a comment or an XML tag.
std::string_view items_of(std::string_view line, const InlineLayout& layout) {
  const bool is_comment = starts_with(line, "# ") && line.find(layout.separator) == line.npos;
  const bool is_xml_tag = element_name(line) && line.find('>') + 1 == line.size();
  return is_comment || is_xml_tag ? "" : line;
}

bool ends_inline_sentence(std::string_view line, const InlineLayout& layout) {
  if (!layout.word_a_line) return true;
  line = items_of(line, layout);
  const std::string_view last = line.substr(line.find_last_of(" \t\v\f") + 1);
  return line.empty() || layout.full_stops.count(without_tag(last, layout));
}

}  // namespace

// An empty line is an empty sentence, so that the lines of a parallel corpus stay aligned.
void read_tokens(std::string_view input, FileBlock& block) {
  while (!input.empty()) {
    std::string_view line = take_until(input, '\n');
    for (auto word = take_item(line); !word.empty(); word = take_item(line)) block.add_word(word);
    block.end_sentence();
  }
}

size_t inline_end(std::string_view input, const InlineLayout& layout) {
  return last_sentence_end(input, [&](auto line) { return ends_inline_sentence(line, layout); });
}

void read_inline(std::string_view input, const InlineLayout& layout, FileBlock& block) {
  while (!input.empty()) {
    const std::string_view line = trimmed(take_until(input, '\n'));
    std::string_view rest = items_of(line, layout);
    for (auto item = take_item(rest); !item.empty(); item = take_item(rest)) {
      const std::string_view word = without_tag(item, layout);
      block.add_word(word);
      block.rows.push_back(item.substr(word.size()));
    }
    if (ends_inline_sentence(line, layout) && (block.pending_word_count() || !layout.word_a_line)) {
      block.end_sentence();
    }
  }
  if (block.pending_word_count()) block.end_sentence();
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
      out.put_word(words.word(word), Escape::kItem);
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
      out.put_word(block.words().word(word), Escape::kCell);
    } else {
      out.put(block.slice(word, end), Escape::kCell);
    }
    if (end < last) out.put_if(block.space_after(end - 1), " ");
  }
}

}  // namespace hinshi
