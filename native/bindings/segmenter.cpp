#include "segmenting/segmenter.hpp"

#include <nanobind/stl/string.h>

#include "bindings/bindings.hpp"
#include "segmenting/characters.hpp"
#include "segmenting/steps.hpp"

namespace hinshi {
namespace {

// Answers from the treebank, and notes each question as a row of `3 + Features::kMost` numbers:
// the question, its answer, its prior and its features, padded with zeros.
struct ExampleRecorder final : Classifier {
  const char* text;
  std::string_view answers;  // for each byte of the text, a bit for each question
  uint8_t wanted;
  mutable std::vector<uint32_t> rows;

  bool decide(const Features& features, const char* place) const override {
    const auto question = uint32_t(features.question());
    const bool answer = answers[place - text] >> question & 1;
    if (wanted >> question & 1) {
      const size_t end = rows.size() + 3 + Features::kMost;
      rows.insert(rows.end(), {question, uint32_t(answer), uint32_t(features.prior())});
      rows.insert(rows.end(), features.begin(), features.end());
      rows.resize(end);
    }
    return answer;
  }
};

nb::bytes examples(const Tensors& tensors, const nb::bytes& text, const nb::bytes& answers,
                   uint8_t wanted) {
  if (answers.size() != text.size() || text.size() > UINT32_MAX) {
    throw nb::value_error("expected an answer for each byte, and under 4 GB");
  }
  ExampleRecorder recorder;
  recorder.text = text.c_str();
  recorder.answers = view_of(answers);
  recorder.wanted = wanted;
  Document document;
  segment_paragraphs({Vocabulary(tensors), recorder, UserWords(), GapScorer::of(tensors).get()},
                     view_of(text), 0, false, document);
  return bytes_of(recorder.rows);
}

nb::list segment(const Segmenter& segmenter, const nb::bytes& text, bool sentence_per_line) {
  Document document;
  segmenter.add_sentences(view_of(text), 0, sentence_per_line, document);
  nb::list sentences;
  for (size_t sentence = 0; sentence < document.sentences.size(); ++sentence) {
    nb::list words;
    for (size_t i = document.sentences.begin(sentence); i < document.sentences.end(sentence); ++i) {
      words.append(nb::make_tuple(str_of(document.sentences.word(i)), document.spans[i].start,
                                  document.spans[i].end, bool(document.continues_token[i])));
    }
    sentences.append(words);
  }
  return sentences;
}

const Binding binding([](nb::module_& module) {
  nb::class_<Segmenter>(module, "Segmenter")
      .def(nb::init<const Tensors&>())
      .def("segment", segment)
      .def("find_split",
           [](const Segmenter& segmenter, const nb::bytes& text, bool sentence_per_line) {
             const Segmenter::Cut cut = segmenter.cut(view_of(text), sentence_per_line);
             return nb::make_tuple(cut.end, cut.next);
           });

  module.attr("SEGMENTER_EXAMPLE_SIZE") = 3 + Features::kMost;
  module.def("segmenter_examples", examples);
  module.def("token_key", [](nb::str token) {
    std::string bytes, buffer;
    return token_key(NormalForm().of(utf8_of(token.ptr(), bytes), buffer));
  });
  module.def("fold_token", [](nb::str token) {
    std::string bytes, buffer, folded;
    const std::string_view text = NormalForm().of(utf8_of(token.ptr(), bytes), buffer);
    for (size_t at = 0; at < text.size();) {
      const char32_t c = next_character(text, at);
      if (!is_invisible(c)) append_character(folded, fold(c));
    }
    return str_of(folded);
  });
});

}  // namespace
}  // namespace hinshi
