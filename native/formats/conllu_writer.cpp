// Writes CoNLL-U: either new rows, or the rows of the input with new tags in them.
#include "formats/conllu_rows.hpp"
#include "formats/conllu_tails.hpp"

namespace hinshi {
namespace {

// Writes new sentences. In nearly every block no word needs escaping, so one check of the whole
// block lets the words be copied without any.
class SentenceWriter {
 public:
  SentenceWriter(const FileBlock& block, const ConlluTails& tails, Output& out)
      : block_(block),
        words_(block.words()),
        lemmas_(block.tagging.lemmas),
        tails_(tails),
        is_plain_(Output::is_plain(words_.bytes()) && Output::is_plain(lemmas_.bytes())),
        out_(out) {}

  void write_text(size_t sentence) {
    if (!is_plain_) return write_sentence_text(block_, sentence, out_);
    const size_t last = words_.end(sentence);
    for (size_t word = words_.begin(sentence), end; word < last; word = end) {
      end = block_.token_end(word);
      const PaddedText form = words_.word(word);
      const bool has_space = (end < last) & block_.space_after(end - 1);  // `&` has no branch.
      if (end > word + 1 || form.empty()) {
        out_.put(block_.slice(word, end), Escape::kCell);
        out_.put_if(has_space, " ");
        continue;
      }
      char* cursor = form.copy_to(out_.room_for(form.size() + PaddedText::kReadAhead));
      // Always write the space, and keep it only if needed: the CPU could not predict a branch.
      *cursor = ' ';
      out_.advance_to(cursor + has_space);
    }
  }

  void write_rows(size_t sentence) {
    const size_t first = words_.begin(sentence);
    for (size_t word = first, end; word < words_.end(sentence); word = end) {
      end = block_.token_end(word);
      const bool is_joined = !block_.space_after(end - 1);
      if (end == word + 1) {
        write_row(word, word - first + 1, is_joined);
        continue;
      }
      // A multiword token has a row of its own, before its words.
      out_.put_number(word - first + 1);
      out_.put('-');
      out_.put_number(end - first);
      out_.put('\t');
      out_.put(block_.slice(word, end), Escape::kCell);
      out_.put("\t_\t_\t_\t_\t_\t_\t_\t");
      out_.put(misc(is_joined));
      for (size_t part = word; part < end; ++part) {
        write_row(part, part - first + 1, /*is_joined=*/false);
      }
    }
  }

 private:
  static PaddedText padded(const char (&text)[PaddedText::kReadAhead], size_t size) {
    return PaddedText({text, size});
  }

  // Returns the MISC column and the line end. It uses a table, so that there is no branch.
  static PaddedText misc(bool is_joined) {
    static constexpr char kCells[2][PaddedText::kReadAhead] = {"_\n", "SpaceAfter=No\n"};
    static constexpr size_t kSizes[2] = {std::string_view(kCells[0]).size(),
                                         std::string_view(kCells[1]).size()};
    return padded(kCells[is_joined], kSizes[is_joined]);
  }

  void write_row(size_t word, size_t id, bool is_joined) {
    static constexpr char kNoLemma[PaddedText::kReadAhead] = "_";
    const PaddedText form = words_.word(word);
    const PaddedText lemma = lemmas_.size() ? lemmas_[word] : padded(kNoLemma, 1);
    const size_t room_after = tails_.max_size() + PaddedText::kReadAhead;
    out_.put_number(id);
    char* cursor;
    if (is_plain_ && !form.empty() && !lemma.empty()) {
      cursor = out_.room_for(form.size() + lemma.size() + 2 + room_after);
      *cursor++ = '\t';
      cursor = form.copy_to(cursor);
      *cursor++ = '\t';
      cursor = lemma.copy_to(cursor);
    } else {
      out_.put('\t');
      out_.put_word(form, Escape::kCell);
      out_.put('\t');
      out_.put_word(lemma, Escape::kCell);
      cursor = out_.room_for(room_after);
    }
    cursor = tails_.copy(block_.tagging.analyses[word], cursor);
    out_.advance_to(misc(is_joined).copy_to(cursor));
  }

  const FileBlock& block_;
  const Sentences& words_;
  const LemmaList& lemmas_;
  const ConlluTails& tails_;
  const bool is_plain_;
  Output& out_;
};

// Returns the columns to append to those of the input. CoNLL-U Plus gains only the requested one.
std::vector<ConlluRow::Cell> added_cells(const ConlluLayout& layout, const ConlluRow& row,
                                         Column column) {
  std::vector<ConlluRow::Cell> added;
  for (size_t index = 0; index < ConlluRow::kCellCount; ++index) {
    const auto cell = static_cast<ConlluRow::Cell>(index);
    const bool is_wanted = !layout.is_plus || cell == ConlluRow::cell_of(column);
    if (is_wanted && row.position(cell) == ConlluRow::kAbsent) added.push_back(cell);
  }
  return added;
}

// Copies a word's row, replacing its tags with the model's.
void rewrite_row(ConlluRow& row, const FileBlock& block, size_t word, const Labels& labels,
                 Output& out) {
  for (const Column column : kColumns) {
    const size_t position = row.position(ConlluRow::cell_of(column));
    const bool is_new = labels.has(column) || (column == kFeats && block.given[word].is_stale);
    if (is_new && position != ConlluRow::kAbsent) {
      row.cells[position] = labels[block.tag(word, column)];
    }
  }
  const bool had_lemma = !row.value(ConlluRow::kLemma).empty();
  // A lemma from the input is kept, unless the tags have changed. An empty one is kept for the
  // later parts of a word that was wrongly split, which have no lemma in Universal Dependencies.
  const bool is_later_part = !had_lemma && row.value(ConlluRow::kRelation) == "goeswith";
  const bool keeps_lemma = (had_lemma && !block.given[word].is_stale) || is_later_part;
  for (size_t position = 0; position < row.cells.size(); ++position) {
    if (position) out.put('\t');
    if (position == row.position(ConlluRow::kLemma) && !keeps_lemma) {
      out.put(OptionalText(block.lemma(word)).value_or(""), Escape::kCell);
    } else {
      out.put(row.cells[position]);
    }
  }
}

}  // namespace

std::string conllu_label(OptionalText tag) {
  Output label;
  label.put(tag.value_or(""), Escape::kCell);
  return std::string(label.view());
}

void write_conllu(const FileBlock& block, const ConlluTails& tails, Output& out) {
  SentenceWriter writer(block, tails, out);
  const Sentences& words = block.words();
  auto markup = block.markup.begin();
  for (size_t sentence = 0; sentence < words.size(); ++sentence) {
    if (words.begin(sentence) == words.end(sentence)) continue;
    for (; markup != block.markup.end() && markup->sentence == sentence; ++markup) {
      out.put("# markup = ");
      out.put(markup->line, Escape::kCell);
      out.put('\n');
    }
    if (block.document.starts_paragraph[sentence]) out.put("# newpar\n");
    out.put("# sent_id = ");
    out.put_sentence_number();
    out.put("\n# text = ");
    writer.write_text(sentence);
    out.put('\n');
    writer.write_rows(sentence);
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
    // An XPOS tag from another tag set may mean the same as the model's, so it does not count.
    const auto is_known = [&](std::string_view tag) {
      return std::find(known.begin(), known.end(), tag) != known.end();
    };
    given.is_stale =
        differs(given.upos, kUpos) || (differs(given.xpos, kXpos) && is_known(given.xpos));
  }
}

void rewrite_conllu(std::string_view input, const ConlluLayout& layout, const FileBlock& block,
                    const Labels& labels, Column column, Output& out) {
  ConlluRow row(layout);
  const auto added = added_cells(layout, row, column);
  bool in_sentence = false;
  size_t word = 0;
  while (!input.empty()) {
    const std::string_view line = take_until(input, '\n');
    in_sentence = !trimmed(line).empty();
    if (!in_sentence || row.is_comment(line)) {
      out.put(line);
      out.put('\n');
      continue;
    }
    row.split(line);
    const bool is_word = word < block.rows.size() && block.rows[word].data() == line.data();
    if (is_word) {
      rewrite_row(row, block, word, labels, out);
    } else {
      // A multiword token or an empty node is copied, without any blank cells after its last
      // column.
      const std::string_view last_cell = row.cells.back();
      out.put(line.substr(0, last_cell.data() + last_cell.size() - line.data()));
    }
    for (const ConlluRow::Cell cell : added) {
      const bool has_tag = is_word && cell == ConlluRow::cell_of(column);
      out.put('\t');
      out.put(has_tag ? std::string_view(labels[block.tag(word, column)]) : "_");
    }
    out.put('\n');
    if (is_word) ++word;
  }
  // The file may lack its last blank line, and the output of another file may follow.
  if (in_sentence) out.put('\n');
}

}  // namespace hinshi
