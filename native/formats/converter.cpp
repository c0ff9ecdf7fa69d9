#include "formats/converter.hpp"

namespace hinshi {
namespace {

// Each thread reuses one, as fresh memory for every block would cost more than writing it does.
FileBlock& empty_block() {
  thread_local FileBlock block;
  block.clear();
  return block;
}

bool has_tags(Format format) { return format != Format::kText && format != Format::kTokens; }

auto label_maker(Format format) {
  return format == Format::kJsonl      ? json_label
         : format == Format::kVertical ? vertical_label
         : format == Format::kInline   ? inline_label
                                       : conllu_label;
}

}  // namespace

Converter::Converter(const Pipeline& pipeline, const Options& options)
    : pipeline_(pipeline), options_(options), labels_(pipeline.tags(), label_maker(options.to)) {}

Segmenter::Cut Converter::cut(std::string_view input) const {
  if (options_.from == Format::kText) {
    return pipeline_.segmenter().cut(input, options_.sentence_per_line);
  }
  const size_t end = options_.from == Format::kConllu     ? conllu_end(input)
                     : options_.from == Format::kVertical ? vertical_end(input, options_.layout)
                                                          : whole_lines(input).size();
  return {end, end};
}

void Converter::convert(std::string_view input, Output& out) const {
  FileBlock& block = empty_block();
  read(input, block);
  annotate(block);
  if (options_.from == Format::kConllu && options_.to == Format::kConllu) {
    rewrite_conllu(input, block, labels_, out);
  } else if (options_.from == Format::kVertical && options_.to == Format::kVertical) {
    rewrite_vertical(input, options_.layout, block, labels_, options_.column, out);
  } else {
    write(block, out);
  }
}

bool Converter::convert(const Record& record, Output& out) const {
  FileBlock& block = empty_block();
  if (record.text) {
    pipeline_.segment(*record.text, options_.sentence_per_line, block);
    block.text += '\n';  // The last token is not joined to the next record's first.
  } else if (record.words) {
    block.add_sentence(*record.words);
  }
  if (options_.to == Format::kConllu && !block.words().word_count()) return false;
  annotate(block);
  out.put(record.before);
  if (options_.to != Format::kJsonl) {
    write(block, out);
  } else if (record.text || record.words) {
    write_json_tokens(block, labels_, out);
  } else {
    out.put("null");
  }
  out.put(record.after);
  return true;
}

void Converter::read(std::string_view input, FileBlock& block) const {
  switch (options_.from) {
    case Format::kText:
      return pipeline_.segment(input, options_.sentence_per_line, block);
    case Format::kTokens:
      return read_items(input, 0, block);
    case Format::kInline:
      return read_items(input, options_.layout.separator, block);
    case Format::kConllu:
      return read_conllu(input, block);
    case Format::kVertical:
      return read_vertical(input, options_.layout, block);
    case Format::kJsonl:
      throw std::invalid_argument("JSON Lines are converted as records");
  }
}

void Converter::annotate(FileBlock& block) const {
  if (!has_tags(options_.to)) return;
  // A lemma may depend on every column, so only inline output can do with fewer.
  const bool has_lemmas = options_.to != Format::kInline;
  pipeline_.tag(block, {has_lemmas ? kFeats : options_.column,
                        options_.to == Format::kJsonl ? Detail::kConfidence : Detail::kTags});
  if (!has_lemmas) return;
  pipeline_.lemmatise(block);
  mark_stale_words(pipeline_.tags(), block);
}

void Converter::write(const FileBlock& block, Output& out) const {
  switch (options_.to) {
    case Format::kText:
      for (size_t sentence = 0; sentence < block.words().size(); ++sentence) {
        write_sentence_text(block, sentence, out);
        out.put('\n');
      }
      return;
    case Format::kTokens:
      return write_items(block, labels_, std::nullopt, out);
    case Format::kInline:
      return write_items(block, labels_, options_.column, out);
    case Format::kConllu:
      return write_conllu(block, labels_, out);
    case Format::kVertical:
      return write_vertical(block, labels_, options_.column, out);
    case Format::kJsonl:
      return write_json_sentences(block, labels_, out);
  }
}

}  // namespace hinshi
