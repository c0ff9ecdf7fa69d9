// Binds the segmenter, and what training needs to learn its classifier.
#include "segmenting/segmenter.hpp"

#include <nanobind/stl/string.h>

#include "bindings/bindings.hpp"
#include "segmenting/characters.hpp"
#include "segmenting/steps.hpp"

namespace hinshi {
namespace {

// The number of 32-bit values in a row of ExampleRecorder.
constexpr size_t kExampleSize = 3 + Features::kMaxCount;

// A classifier for training. It gives the treebank's answers, and records a row for each question:
// its kind, its answer, its prior and its features, padded with zeros.
struct ExampleRecorder final : Classifier {
  const char* text;
  std::string_view answers;  // For each byte of the text, a bit for each Question.
  uint8_t wanted;            // A bit for each Question that should be recorded.
  mutable std::vector<uint32_t> rows;

  bool decide(const Features& features, const char* position) const override {
    const auto question = uint32_t(features.question());
    const bool answer = (answers[position - text] >> question) & 1;
    if ((wanted >> question) & 1) {
      const size_t end = rows.size() + kExampleSize;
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
                     view_of(text), /*offset=*/0, /*sentence_per_line=*/false, document);
  return bytes_of(recorder.rows);
}

nb::list segment(const Segmenter& segmenter, const nb::bytes& text, bool sentence_per_line) {
  Document document;
  segmenter.add_sentences(view_of(text), /*offset=*/0, sentence_per_line, document);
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
             const Segmenter::Split split = segmenter.find_split(view_of(text), sentence_per_line);
             return nb::make_tuple(split.end, split.next);
           });

  module.attr("SEGMENTER_EXAMPLE_SIZE") = kExampleSize;
  module.def("segmenter_examples", examples);
  module.def("token_key", [](nb::str token) {
    std::string bytes;
    std::string buffer;
    return token_key(NormalForm().of(utf8_of(token.ptr(), bytes), buffer));
  });
  module.def("fold_token", [](nb::str token) {
    std::string bytes;
    std::string buffer;
    std::string folded;
    const std::string_view text = NormalForm().of(utf8_of(token.ptr(), bytes), buffer);
    for (size_t position = 0; position < text.size();) {
      const char32_t c = next_character(text, position);
      if (!is_invisible(c)) append_character(folded, fold(c));
    }
    return str_of(folded);
  });
});

}  // namespace
}  // namespace hinshi
