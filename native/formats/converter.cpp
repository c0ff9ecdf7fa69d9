#include "formats/converter.hpp"

namespace hinshi {
namespace {

bool has_tags(Format format) { return format != Format::kText && format != Format::kTokens; }

bool is_table(Format format) { return format == Format::kCsv || format == Format::kTsv; }
char separator_of(Format table) { return table == Format::kCsv ? ',' : '\t'; }

std::string label(OptionalText tag, Format format) {
  switch (format) {
    case Format::kCsv:
    case Format::kTsv:
      return table_label(tag, separator_of(format));
    case Format::kJsonl:
      return json_label(tag);
    case Format::kVertical:
      return vertical_label(tag);
    case Format::kInline:
      return inline_label(tag);
    default:
      return conllu_label(tag);
  }
}

}  // namespace

Converter::Converter(const Pipeline& pipeline, const Options& options)
    : pipeline_(pipeline),
      options_(options),
      labels_(pipeline.tags(), [&](OptionalText tag) { return label(tag, options.to); }) {
  if (options.to == Format::kConllu) tails_.emplace(pipeline.tags(), labels_);
}

Segmenter::Split Converter::find_split(std::string_view input) const {
  if (options_.from == Format::kText) {
    return pipeline_.segmenter().find_split(input, options_.sentence_per_line);
  }
  const size_t end = sentences_end(options_.from, options_.layout, input);
  return {end, end};
}

void Converter::tag_tokens(std::string_view input, FileBlock& block) const {
  read(input, block);
  tag_for(block, Format::kJsonl);  // This format has every field.
}

void Converter::convert(std::string_view input, Output& out, std::string_view before,
                        size_t offset) const {
  const auto borrowed = blocks_.borrow();
  FileBlock& block = *borrowed;
  block.clear();
  read(input, block);
  tag_for(block, options_.to);
  const auto& [from, to, column, sentence_per_line, layout] = options_;
  if (from == Format::kConllu && to == from) {
    rewrite_conllu(input, layout.conllu, block, labels_, column, out);
  } else if (from == Format::kVertical && to == from) {
    rewrite_vertical(input, layout.vertical, block, labels_, column, pipeline_.has_lemmas(), out);
  } else {
    write(block, before, from == Format::kText ? std::optional(offset) : std::nullopt, out);
  }
  if (from == Format::kText && to == Format::kVertical) out.word_spans = block.document.spans;
}

bool Converter::convert(const InputRecord& record, Output& out) const {
  const auto borrowed = blocks_.borrow();
  FileBlock& block = *borrowed;
  block.clear();
  if (record.text) {
    pipeline_.segment(*record.text, options_.sentence_per_line, block);
    block.text += '\n';  // So that the last token is not marked SpaceAfter=No.
  } else if (record.words) {
    block.add_sentence(*record.words);
  }
  const bool needs_words = options_.to == Format::kConllu || is_table(options_.to);
  if (needs_words && !block.words().word_count()) return false;
  tag_for(block, options_.to);
  if (!is_table(options_.to)) out.put(record.before);
  if (options_.to != Format::kJsonl) {
    write(block, record.before, /*offset=*/0, out);
  } else if (record.text || record.words) {
    write_json_tokens(block, labels_, out);
  } else {
    out.put("null");
  }
  out.put(record.after);
  return true;
}

void Converter::read(std::string_view input, FileBlock& block) const {
  if (options_.from == Format::kText) {
    pipeline_.segment(input, options_.sentence_per_line, block);
  } else {
    read_sentences(options_.from, options_.layout, input, block);
  }
}

// Computes only the fields that the target format needs.
void Converter::tag_for(FileBlock& block, Format target) const {
  if (!has_tags(target)) return;
  // Only the inline format can do with one column. The others have lemmas, which depend on all.
  if (target == Format::kInline) return pipeline_.tag(block, {options_.column});
  const bool has_confidence = target == Format::kJsonl || is_table(target);
  pipeline_.tag_and_lemmatize(block, has_confidence ? Detail::kConfidence : Detail::kTags);
  mark_stale_words(pipeline_.tags(), block);
}

void Converter::write(const FileBlock& block, std::string_view before, std::optional<size_t> offset,
                      Output& out) const {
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
      return write_conllu(block, *tails_, out);
    case Format::kVertical:
      return write_vertical(block, labels_, options_.column, out);
    case Format::kJsonl:
      return write_json_sentences(block, labels_, before, out);
    case Format::kCsv:
    case Format::kTsv:
      return write_table(block, labels_, separator_of(options_.to), before, offset, out);
  }
}

}  // namespace hinshi
