// Binds the tagging of Arrow columns. hinshi.arrow passes the buffers, and builds the results.
#include "formats/arrow.hpp"

#include <memory>

#include "bindings/bindings.hpp"

namespace hinshi::arrow {
namespace {

nb::object validity_of(ValidityBuilder& nulls, size_t items) {
  const auto& bitmap = nulls.bitmap(items);
  return bitmap.empty() ? nb::none() : nb::object(bytes_of(bitmap));
}

// Each `layout_of` returns (length, buffers, children), as pyarrow.Array.from_buffers takes them.
nb::tuple layout_of(StringsBuilder& strings) {
  const auto buffers = nb::make_tuple(validity_of(strings.nulls, strings.size()),
                                      bytes_of(strings.offsets), bytes_of(strings.used_bytes()));
  return nb::make_tuple(strings.size(), buffers, nb::tuple());
}

nb::tuple layout_of(const std::vector<uint32_t>& numbers) {
  return nb::make_tuple(numbers.size(), nb::make_tuple(nb::none(), bytes_of(numbers)), nb::tuple());
}

nb::tuple layout_of(OffsetsBuilder& rows, const nb::tuple& values) {
  const auto buffers = nb::make_tuple(validity_of(rows.nulls, rows.size()), bytes_of(rows.offsets));
  return nb::make_tuple(rows.size(), buffers, nb::make_tuple(values));
}

nb::tuple layout_of(TokenLists& lists) {
  nb::list fields;
  for (FieldBuilder& field : lists.fields) {
    fields.append(field.is_numeric ? layout_of(field.numbers) : layout_of(field.strings));
  }
  fields.append(layout_of(lists.sentences));
  const size_t count = lists.sentences.size();
  const auto buffers = nb::make_tuple(validity_of(lists.null_tokens, count));
  return layout_of(lists.rows, nb::make_tuple(count, buffers, fields));
}

nb::tuple sentence_columns(const Converter& converter, const nb::bytes& input) {
  const std::string_view bytes = view_of(input);
  SentenceRows rows = [&] {
    const nb::gil_scoped_release released;
    return sentences_of(converter, bytes);
  }();
  return nb::make_tuple(layout_of(rows.texts), layout_of(rows.tokens));
}

// InputRows, together with references that keep their Python buffers alive.
class HeldRows {
  // The items of the tuples that describe the arrays. Only the strings have kBytes.
  enum ArrayItem { kOffset, kLength, kHasWideOffsets, kValidity, kOffsets, kBytes };

 public:
  HeldRows(const nb::tuple& strings, const nb::tuple& lists, size_t first_string)
      : source_{{view_of(strings), hold(strings[size_t{kBytes}])}, std::nullopt, first_string} {
    if (lists.size()) source_.lists = view_of(lists);
  }
  HeldRows(const HeldRows&) = delete;

  size_t find_split(size_t begin) const { return source_.find_split(begin); }

  nb::tuple tags(const Engine& engine, size_t begin, size_t end, Column column) const {
    TagLists lists = without_gil(end, [&] { return tags_of(engine, source_, begin, end, column); });
    return layout_of(lists.rows, layout_of(lists.tags));
  }

  nb::tuple tokens(const Pipeline& pipeline, size_t begin, size_t end,
                   bool sentence_per_line) const {
    TokenLists lists = without_gil(
        end, [&] { return tokens_of(pipeline, source_, begin, end, sentence_per_line); });
    return layout_of(lists);
  }

 private:
  template <class Work>
  auto without_gil(size_t end, Work work) const -> decltype(work()) {
    if (end > source_.rows().size()) throw nb::index_error("there is no such row");
    const nb::gil_scoped_release released;
    return work();
  }

  std::string_view hold(nb::handle owner) {
    if (owner.is_none()) return {};
    return buffers_.emplace_back(std::make_unique<HeldBuffer>(owner))->bytes;
  }

  ArrayView view_of(const nb::tuple& array) {
    const auto item = [&](ArrayItem index) { return array[size_t{index}]; };
    return {nb::cast<size_t>(item(kOffset)), nb::cast<size_t>(item(kLength)), hold(item(kValidity)),
            hold(item(kOffsets)), nb::cast<bool>(item(kHasWideOffsets))};
  }

  std::vector<std::unique_ptr<HeldBuffer>> buffers_;
  InputRows source_;
};

const Binding binding([](nb::module_& module) {
  module.attr("MAX_ARROW_ROW_BYTES") = InputRows::kMaxRowBytes;
  module.def("sentence_columns", sentence_columns);
  nb::class_<HeldRows>(module, "ArrowRows")
      .def(nb::init<const nb::tuple&, const nb::tuple&, size_t>())
      .def("find_split", &HeldRows::find_split)
      .def("tags", &HeldRows::tags)
      .def("tokens", &HeldRows::tokens);
});

}  // namespace
}  // namespace hinshi::arrow
