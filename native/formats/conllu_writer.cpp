// Writes CoNLL-U afresh, or into the rows that it was read from.
#include "formats/conllu_rows.hpp"
#include "formats/conllu_tails.hpp"

namespace hinshi {
namespace {

// Writes new sentences. Nearly every word needs no escaping, and is copied without a check.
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
      const bool has_space = (end < last) & block_.space_after(end - 1);
      if (end > word + 1 || form.empty()) {
        out_.put(block_.slice(word, end), Escape::kCell);
        out_.put_if(has_space, " ");
        continue;
      }
      char* at = form.copy_to(out_.room_for(form.size() + PaddedText::kReadAhead));
      *at = ' ';
      out_.advance_to(at + has_space);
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
      out_.put_number(word - first + 1);
      out_.put('-');
      out_.put_number(end - first);
      out_.put('\t');
      out_.put(block_.slice(word, end), Escape::kCell);
      out_.put("\t_\t_\t_\t_\t_\t_\t_\t");
      out_.put(misc(is_joined));
      for (size_t part = word; part < end; ++part) write_row(part, part - first + 1, false);
    }
  }

 private:
  static PaddedText padded(const char (&text)[PaddedText::kReadAhead], size_t size) {
    return PaddedText({text, size});
  }

  static PaddedText misc(bool is_joined) {
    static constexpr char kCells[2][PaddedText::kReadAhead] = {"_\n", "SpaceAfter=No\n"};
    static constexpr size_t kSizes[2] = {2, 14};
    return padded(kCells[is_joined], kSizes[is_joined]);
  }

  void write_row(size_t word, size_t id, bool is_joined) {
    static constexpr char kNoLemma[PaddedText::kReadAhead] = "_";
    const PaddedText form = words_.word(word);
    const PaddedText lemma = lemmas_.size() ? lemmas_[word] : padded(kNoLemma, 1);
    const size_t room_after = tails_.max_size() + PaddedText::kReadAhead;
    out_.put_number(id);
    char* at;
    if (is_plain_ && !form.empty() && !lemma.empty()) {
      at = out_.room_for(form.size() + lemma.size() + 2 + room_after);
      *at++ = '\t';
      at = form.copy_to(at);
      *at++ = '\t';
      at = lemma.copy_to(at);
    } else {
      out_.put('\t');
      out_.put_word(form, Escape::kCell);
      out_.put('\t');
      out_.put_word(lemma, Escape::kCell);
      at = out_.room_for(room_after);
    }
    at = tails_.copy(block_.tagging.analyses[word], at);
    out_.advance_to(misc(is_joined).copy_to(at));
  }

  const FileBlock& block_;
  const Sentences& words_;
  const LemmaList& lemmas_;
  const ConlluTails& tails_;
  const bool is_plain_;
  Output& out_;
};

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
      out.put(OptionalText(block.lemma(word)).value_or(""), Escape::kCell);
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
