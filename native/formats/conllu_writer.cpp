// Writes CoNLL-U afresh, or into the rows that it was read from.
#include "formats/conllu_rows.hpp"

namespace hinshi {
namespace {

void put_misc(bool joined, Output& out) {
  out.put_if(joined, "SpaceAfter=No\n");
  out.put_if(!joined, "_\n");
}

void write_token(const FileBlock& block, size_t first, size_t end, size_t id, const Labels& labels,
                 Output& out) {
  const bool joined = !block.space_after(end - 1), multiword = end > first + 1;
  if (multiword) {
    out.put_number(id);
    out.put('-');
    out.put_number(id + end - first - 1);
    out.put('\t');
    out.put(block.slice(first, end), Escape::kCell);
    out.put("\t_\t_\t_\t_\t_\t_\t_\t");
    put_misc(joined, out);
  }
  for (size_t word = first; word < end; ++word) {
    out.put_number(id++);
    out.put('\t');
    out.put_word(block.words(), word, Escape::kCell);
    out.put('\t');
    block.lemmas.word_count() ? out.put_word(block.lemmas, word, Escape::kCell) : out.put('_');
    for (const Column column : kColumns) {
      out.put('\t');
      out.put(labels[block.tag(word, column)]);
    }
    out.put("\t_\t_\t_\t");
    put_misc(joined && !multiword, out);
  }
}

// The columns that the output has after those of the input.
std::vector<ConlluRow::Cell> added_cells(const ConlluLayout& layout, const ConlluRow& row,
                                         Column column) {
  std::vector<ConlluRow::Cell> added;
  for (size_t at = 0; at < ConlluRow::kCellCount; ++at) {
    const auto cell = static_cast<ConlluRow::Cell>(at);
    const bool is_wanted = !layout.is_plus || cell == ConlluRow::cell_of(column);
    if (is_wanted && row.place(cell) == ConlluRow::kAbsent) added.push_back(cell);
  }
  return added;
}

// Copies a word's row, with what the model gives in place of what was there.
void rewrite_row(ConlluRow& row, const FileBlock& block, size_t word, const Labels& labels,
                 Output& out) {
  for (const Column column : kColumns) {
    const size_t place = row.place(ConlluRow::cell_of(column));
    const bool is_new = labels.has(column) || (column == kFeats && block.given[word].is_stale);
    if (is_new && place != ConlluRow::kAbsent) row.cells[place] = labels[block.tag(word, column)];
  }
  const bool had_lemma = !row.value(ConlluRow::kLemma).empty();
  // The later parts of a word that was written apart have no lemma.
  const bool keeps_lemma =
      had_lemma ? !block.given[word].is_stale : row.value(ConlluRow::kRelation) == "goeswith";
  for (size_t place = 0; place < row.cells.size(); ++place) {
    if (place) out.put('\t');
    if (place == row.place(ConlluRow::kLemma) && !keeps_lemma) {
      out.put(block.lemma(word).value_or(""), Escape::kCell);
    } else {
      out.put(row.cells[place]);
    }
  }
}

}  // namespace

std::string conllu_label(OptionalText tag) {
  Output label;
  label.put(tag.value_or(""), Escape::kCell);
  return std::string(label.view());
}

void write_conllu(const FileBlock& block, const Labels& labels, Output& out) {
  const Sentences& words = block.words();
  auto markup = block.markup.begin();
  for (size_t sentence = 0; sentence < words.size(); ++sentence) {
    const size_t first = words.begin(sentence);
    if (first == words.end(sentence)) continue;
    for (; markup != block.markup.end() && markup->sentence == sentence; ++markup) {
      out.put("# markup = ");
      out.put(markup->line, Escape::kCell);
      out.put('\n');
    }
    if (block.document.starts_paragraph[sentence]) out.put("# newpar\n");
    out.put("# sent_id = ");
    out.put_sentence_number();
    out.put("\n# text = ");
    write_sentence_text(block, sentence, out);
    out.put('\n');
    for (size_t word = first, end; word < words.end(sentence); word = end) {
      end = block.token_end(word);
      write_token(block, word, end, word - first + 1, labels, out);
    }
    out.put('\n');
  }
}

void mark_stale_words(const TagSet& tags, FileBlock& block) {
  const auto& known = tags.names(kXpos);
  for (size_t word = 0; word < block.given.size(); ++word) {
    FileBlock::Given& given = block.given[word];
    const auto differs = [&](std::string_view tag, Column column) {
      return !tag.empty() && tags.has(column) &&
             tag != tags.name(block.tagging.analyses[word], column);
    };
    // An XPOS tag of another tag set may well mean the same as the model's.
    given.is_stale = differs(given.upos, kUpos) ||
                     (differs(given.xpos, kXpos) &&
                      std::find(known.begin(), known.end(), given.xpos) != known.end());
  }
}

void rewrite_conllu(std::string_view input, const ConlluLayout& layout, const FileBlock& block,
                    const Labels& labels, Column column, Output& out) {
  ConlluRow row(layout);
  const auto added = added_cells(layout, row, column);
  bool is_open = false;
  for (size_t word = 0; !input.empty(); out.put('\n')) {
    const std::string_view line = take(input, '\n');
    is_open = !trimmed(line).empty();
    if (!is_open || row.is_comment(line)) {
      out.put(line);
      if (layout.is_plus && !added.empty() && starts_with(line, ConlluRow::kPlusComment)) {
        out.put(' ' + ConlluLayout().columns[added[0]]);
      }
      continue;
    }
    row.split(line);
    const bool is_word = word < block.rows.size() && block.rows[word].data() == line.data();
    if (is_word) {
      rewrite_row(row, block, word, labels, out);
    } else {
      out.put(line.substr(0, row.cells.back().data() + row.cells.back().size() - line.data()));
    }
    for (const ConlluRow::Cell cell : added) {
      out.put('\t');
      out.put(is_word && cell == ConlluRow::cell_of(column)
                  ? std::string_view(labels[block.tag(word, column)])
                  : "_");
    }
    word += is_word;
  }
  if (is_open) out.put('\n');  // A file may lack its last blank line, and another may follow.
}

}  // namespace hinshi
