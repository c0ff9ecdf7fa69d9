#include "pipeline/pipeline.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "bindings/word_lists.hpp"

namespace hinshi {
namespace {

// A text is encoded this many characters at a time, so that a long one is never copied whole.
constexpr size_t kCharactersInRound = 1 << 17;
// For fewer, getting the GIL back can take longer than the tagging.
constexpr size_t kLeastBytesToReleaseGil = 1024;

nb::object owned(PyObject* object) {
  if (!object) throw nb::python_error();
  return nb::steal(object);
}

// Makes hinshi.tokens.Token tuples without running any Python code.
class TokenMaker {
 public:
  TokenMaker(const Pipeline& pipeline, nb::type_object type)
      : pipeline_(pipeline), type_(std::move(type)) {
    if (!PyType_IsSubtype(token_type(), &PyTuple_Type))
      throw nb::type_error("expected a tuple type");
    for (const Column column : kColumns) {
      for (const std::string& name : pipeline.tags().names(column)) {
        names_[column].push_back(pipeline.tags().has(column) ? nb::object(str_of(name))
                                                             : nb::none());
      }
    }
  }

  nb::list tag_text(const nb::str& text, bool sentence_per_line) const {
    const auto length = static_cast<size_t>(PyUnicode_GET_LENGTH(text.ptr()));
    nb::list sentences;
    Passage passage;
    std::string pending, buffer;
    size_t encoded = 0, origin = 0;  // Characters: put in `pending`, and done with.
    do {
      const size_t end = std::min(encoded + kCharactersInRound, length);
      pending += utf8_of(owned(PyUnicode_Substring(text.ptr(), encoded, end)).ptr(), buffer);
      encoded = end;
      std::string_view rest = pending;
      while (!rest.empty()) {
        const bool is_last = encoded == length && rest.size() <= kCharactersInRound;
        auto cut = is_last ? Segmenter::Cut{} : pipeline_.segmenter().cut(rest, sentence_per_line);
        if (!cut.end && encoded < length) break;
        if (!cut.end) cut = {rest.size(), rest.size()};
        {
          const auto released = release_gil(cut.end);
          pipeline_.segment(rest.substr(0, cut.end), sentence_per_line, passage);
          annotate(passage);
        }
        CharacterOffsets offset(rest);
        for (size_t sentence = 0; sentence < passage.words().size(); ++sentence) {
          const nb::object tokens = tokens_of(passage, sentence, origin, offset);
          PyObject_GC_UnTrack(tokens.ptr());  // Until the end, or each would be walked many times.
          sentences.append(tokens);
        }
        origin += offset(cut.next);
        rest.remove_prefix(cut.next);
        if (PyErr_CheckSignals()) throw nb::python_error();
      }
      pending.erase(0, pending.size() - rest.size());
    } while (encoded < length);
    for (const nb::handle tokens : sentences) PyObject_GC_Track(tokens.ptr());
    return sentences;
  }

  nb::object tag_words(nb::handle words) const {
    Sentences sentence;
    add_sentence(words, sentence);
    Passage passage;
    passage.add_sentence(sentence);
    {
      const auto released = release_gil(passage.text.size());
      annotate(passage);
    }
    CharacterOffsets offset(passage.text);
    return tokens_of(passage, 0, 0, offset);
  }

 private:
  static std::optional<nb::gil_scoped_release> release_gil(size_t bytes) {
    if (bytes < kLeastBytesToReleaseGil) return std::nullopt;
    return std::optional<nb::gil_scoped_release>(std::in_place);
  }

  PyTypeObject* token_type() const { return reinterpret_cast<PyTypeObject*>(type_.ptr()); }

  void annotate(Passage& passage) const {
    pipeline_.tag(passage, {kFeats, Detail::kConfidence});
    pipeline_.lemmatise(passage);
  }

  nb::object tokens_of(const Passage& passage, size_t sentence, size_t origin,
                       CharacterOffsets& offset) const {
    const size_t first = passage.words().begin(sentence), end = passage.words().end(sentence);
    nb::object tokens = owned(PyList_New(end - first));
    for (size_t word = first; word < end; ++word) {
      const Analysis analysis = passage.tagging.analyses[word];
      const Span span = passage.document.spans[word];
      nb::object form = str_of(passage.words().word(word)), lemma = nb::none();
      if (pipeline_.has_lemmas()) {
        const std::string_view bytes = passage.lemmas.word(word);
        lemma = bytes == passage.words().word(word) ? form : nb::object(str_of(bytes));
      }
      nb::object fields[] = {std::move(form),
                             names_[kUpos][pipeline_.tags().tag(analysis, kUpos)],
                             names_[kXpos][pipeline_.tags().tag(analysis, kXpos)],
                             std::move(lemma),
                             owned(PyFloat_FromDouble(passage.tagging.confidence[word])),
                             owned(PyLong_FromSize_t(origin + offset(span.start))),
                             owned(PyLong_FromSize_t(origin + offset(span.end))),
                             names_[kFeats][pipeline_.tags().tag(analysis, kFeats)]};
      PyList_SET_ITEM(tokens.ptr(), word - first, token_of(fields).release().ptr());
    }
    return tokens;
  }

  template <size_t size>
  nb::object token_of(nb::object (&fields)[size]) const {
    nb::object token = owned(token_type()->tp_alloc(token_type(), size));
    for (size_t i = 0; i < size; ++i) PyTuple_SET_ITEM(token.ptr(), i, fields[i].release().ptr());
#if PY_VERSION_HEX >= 0x030E0000
    reinterpret_cast<PyTupleObject*>(token.ptr())->ob_hash = -1;  // Not computed yet.
#endif
    // Strings and numbers form no cycle, and millions of tokens would keep the collector busy.
    PyObject_GC_UnTrack(token.ptr());
    return token;
  }

  const Pipeline& pipeline_;
  nb::type_object type_;
  std::array<std::vector<nb::object>, kColumnCount> names_;
};

const Binding binding([](nb::module_& module) {
  using namespace nb::literals;
  nb::class_<Pipeline>(module, "Pipeline")
      .def(nb::init<const Tensors&, const Engine&>(), nb::keep_alive<1, 3>())
      .def_prop_ro("can_segment",
                   [](const Pipeline& self) { return self.segmenter().can_segment(); });

  nb::class_<TokenMaker>(module, "TokenMaker")
      .def(nb::init<const Pipeline&, nb::type_object>(), nb::keep_alive<1, 2>())
      .def("tag_text", &TokenMaker::tag_text)
      .def("tag_words", &TokenMaker::tag_words, "words"_a.none());
});

}  // namespace
}  // namespace hinshi
