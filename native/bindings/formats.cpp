// Binds the readers and writers of file formats.
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings/word_lists.hpp"
#include "formats/converter.hpp"

namespace hinshi {
namespace {

// CoNLL-U is about this many times as long as its raw text.
constexpr size_t kUsualGrowth = 12;
// With fewer bytes, getting the GIL back could take longer than copying them.
constexpr size_t kMinBytesToReleaseGil = 1 << 16;

// Copies the fields of the named tuple that hinshi.formats.layout returns. `given` may be None.
Layout layout_of(Format format, nb::handle given) {
  Layout layout;
  if (given.is_none()) return layout;
  const auto copy = [&](const char* name, auto& field) {
    using Field = std::decay_t<decltype(field)>;
    if constexpr (std::is_same_v<Field, StringSet>) {
      field.clear();
      for (const nb::handle item : given.attr(name)) field.insert(nb::cast<std::string>(item));
    } else {
      field = nb::cast<Field>(given.attr(name));
    }
  };
  if (format == Format::kConllu) {
    copy("columns", layout.conllu.columns);
    copy("is_plus", layout.conllu.is_plus);
  } else if (format == Format::kInline) {
    copy("separator", layout.items.separator);
    copy("wordlike_starts", layout.items.wordlike_starts);
    copy("tags", layout.items.tags);
    copy("word_a_line", layout.items.word_a_line);
    copy("full_stops", layout.items.full_stops);
  } else if (format == Format::kVertical) {
    copy("tabbed", layout.vertical.tabbed);
    copy("spaced", layout.vertical.spaced);
    copy("width", layout.vertical.width);
    copy("tags", layout.vertical.tags);
    copy("quotes_some", layout.vertical.quotes_some);
    copy("quotes_all", layout.vertical.quotes_all);
    copy("header", layout.vertical.header);
    copy("titles", layout.vertical.titles);
    copy("full_stops", layout.vertical.full_stops);
    copy("elements", layout.vertical.elements);
    copy("blank_lines_end", layout.vertical.blank_lines_end);
  }
  return layout;
}

Output convert(const Converter& converter, const nb::bytes& input, const nb::bytes& before,
               size_t offset) {
  const std::string_view bytes = view_of(input);
  const std::string_view prefix = view_of(before);
  const nb::gil_scoped_release released;
  Output out;
  out.reserve(kUsualGrowth * bytes.size());
  converter.convert(bytes, out, prefix, offset);
  return out;
}

// Each record is a tuple: the bytes before, a text or a list of words or None, and the bytes after.
// Returns the output, and the number of records that were left out.
std::pair<Output, size_t> convert_records(const Converter& converter, const nb::list& triples) {
  std::vector<InputRecord> records;
  std::string buffer;
  for (const nb::handle triple : triples) {
    InputRecord& record = records.emplace_back();
    record.before = view_of(nb::cast<nb::bytes>(triple[0]));
    record.after = view_of(nb::cast<nb::bytes>(triple[2]));
    const nb::object value = triple[1];
    if (PyUnicode_Check(value.ptr())) {
      record.text = utf8_of(value.ptr(), buffer);
    } else if (!value.is_none()) {
      add_sentence(value, record.words.emplace());
    }
  }
  const nb::gil_scoped_release released;
  Output out;
  size_t left_out = 0;
  for (const InputRecord& record : records) {
    if (!converter.convert(record, out)) ++left_out;
  }
  return {std::move(out), left_out};
}

nb::object numbered(const Output& output, size_t first) {
  PyObject* bytes = PyBytes_FromStringAndSize(nullptr, output.numbered_size(first));
  if (!bytes) throw nb::python_error();
  {
    std::optional<nb::gil_scoped_release> released;
    if (output.view().size() >= kMinBytesToReleaseGil) released.emplace();
    output.copy_numbered(first, PyBytes_AS_STRING(bytes));
  }
  return nb::steal(bytes);
}

// Reads the words of a tagged file. Python then parses their tags.
struct WordReader {
  Format format;
  Layout layout;

  // Returns the fields of `ParsedBlock` in hinshi.formats.words.
  nb::tuple read(const nb::bytes& bytes, size_t first_line) const {
    const std::string_view input = view_of(bytes);
    FileBlock block;
    read_sentences(format, layout, input, block);
    nb::list forms;
    nb::list rows;
    nb::list lines;
    nb::list ends;
    nb::list other_lines;
    size_t word = 0;
    size_t line_number = first_line;
    for (std::string_view rest = input; !rest.empty(); ++line_number) {
      const std::string_view line = take_until(rest, '\n');
      const size_t first = word;
      const char* line_end = line.data() + line.size();
      for (; word < block.rows.size() && block.rows[word].data() <= line_end; ++word) {
        forms.append(str_of(block.words().word(word)));
        rows.append(str_of(block.rows[word]));
        lines.append(line_number);
      }
      if (word == first && !trimmed(line).empty()) {
        other_lines.append(nb::make_tuple(word, line_number, str_of(line)));
      }
    }
    for (size_t sentence = 0; sentence < block.words().size(); ++sentence) {
      const size_t end = block.words().end(sentence);
      if (end > block.words().begin(sentence)) ends.append(end);
    }
    return nb::make_tuple(forms, rows, lines, ends, other_lines);
  }
};

// Turns a FormatError into the Python exception `type(line, message)`.
void translate(const std::exception_ptr& thrown, void* type) {
  try {
    std::rethrow_exception(thrown);
  } catch (const FormatError& error) {
    const nb::object message = nb::bytes(error.what()).attr("decode")("utf-8", "replace");
    PyErr_SetObject(static_cast<PyObject*>(type), nb::make_tuple(error.line, message).ptr());
  }
}

const Binding binding([](nb::module_& module) {
  using namespace nb::literals;
  PyObject* error = PyErr_NewException("hinshi._native.FormatError", PyExc_ValueError, nullptr);
  module.attr("FormatError") = nb::handle(error);
  nb::register_exception_translator(translate, error);

  nb::enum_<Format>(module, "Format")
      .value("text", Format::kText)
      .value("tokens", Format::kTokens)
      .value("conllu", Format::kConllu)
      .value("inline", Format::kInline)
      .value("vertical", Format::kVertical)
      .value("jsonl", Format::kJsonl)
      .value("csv", Format::kCsv)
      .value("tsv", Format::kTsv);

  nb::class_<Output>(module, "Output")
      .def_prop_ro("sentence_numbers", &Output::sentence_numbers)
      .def_prop_ro("word_spans",
                   [](const Output& self) {
                     std::pair<std::vector<size_t>, std::vector<size_t>> starts_and_ends;
                     for (const Span span : self.word_spans) {
                       starts_and_ends.first.push_back(span.start);
                       starts_and_ends.second.push_back(span.end);
                     }
                     return starts_and_ends;
                   })
      .def("numbered", numbered);

  nb::class_<WordReader>(module, "WordReader")
      .def(
          "__init__",
          [](WordReader* self, Format format, nb::handle layout) {
            new (self) WordReader{format, layout_of(format, layout)};
          },
          "format"_a, "layout"_a.none())
      .def("find_split",
           [](const WordReader& self, const nb::bytearray& input) {
             return sentences_end(self.format, self.layout, view_of(input));
           })
      .def("read", &WordReader::read)
      .def("cells", [](const WordReader& self, const std::string& rest) {
        return vertical_cells(rest, self.layout.vertical);
      });

  nb::class_<Converter>(module, "Converter")
      .def(
          "__init__",
          [](Converter* self, const Pipeline& pipeline, Format from, Format to, Column column,
             bool sentence_per_line, nb::handle layout) {
            new (self)
                Converter(pipeline, {from, to, column, sentence_per_line, layout_of(from, layout)});
          },
          "pipeline"_a, "source"_a, "target"_a, "column"_a, "sentence_per_line"_a,
          "layout"_a = nb::none(), nb::keep_alive<1, 2>())
      .def("find_split",
           [](const Converter& self, const nb::bytearray& input) {
             const std::string_view bytes = view_of(input);
             const nb::gil_scoped_release released;
             const auto split = self.find_split(bytes);
             return std::pair(split.end, split.next);
           })
      .def("convert", convert, "input"_a, "before"_a = nb::bytes(""), "offset"_a = 0)
      .def("convert_records", convert_records);
});

}  // namespace
}  // namespace hinshi
