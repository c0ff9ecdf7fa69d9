// Binds the pipeline, and builds Python tokens from its results.
#include "pipeline/pipeline.hpp"

#include <algorithm>
#include <optional>

#include "bindings/token_objects.hpp"
#include "bindings/word_lists.hpp"
#include "formats/converter.hpp"
#include "pipeline/text_batch.hpp"

namespace hinshi {
namespace {

// Text is encoded and tagged in rounds of about this size, so that a long text is never copied
// whole.
constexpr size_t kRoundSize = 1 << 18;
// With fewer bytes, getting the GIL back could take longer than the tagging.
constexpr size_t kMinBytesToReleaseGil = 1024;
constexpr size_t kBytesInWord = 5;  // On average.

std::optional<nb::gil_scoped_release> release_gil(size_t bytes) {
  if (bytes < kMinBytesToReleaseGil) return std::nullopt;
  return std::optional<nb::gil_scoped_release>(std::in_place);
}

// Calls `use(piece, origin)` with the UTF-8 of a text. A long text is split between sentences into
// several pieces. `origin` is the number of characters before the piece.
template <class Use>
void for_each_piece(nb::handle text, const Segmenter& segmenter, bool sentence_per_line, Use use) {
  const auto length = static_cast<size_t>(PyUnicode_GET_LENGTH(text.ptr()));
  std::string pending;
  std::string buffer;
  if (length <= kRoundSize) return use(utf8_of(text.ptr(), buffer), 0);
  for (size_t encoded = 0, origin = 0; encoded < length;) {
    const size_t end = std::min(encoded + kRoundSize, length);
    pending += utf8_of(owned(PyUnicode_Substring(text.ptr(), encoded, end)).ptr(), buffer);
    encoded = end;
    CharacterOffsets characters(pending);
    const size_t used = segmenter.for_each_chunk(
        pending, encoded == length, sentence_per_line,
        [&](std::string_view chunk, size_t start) { use(chunk, origin + characters(start)); });
    origin += characters(used);
    pending.erase(0, used);
  }
}

// Appends a tuple for each multiword token: the index of its first word, and its words' forms.
void add_multiwords(const Document& document, size_t words_before, nb::list& multiwords) {
  const auto& continues = document.continues_token;
  for (size_t word = 0; word + 1 < continues.size(); ++word) {
    if (!continues[word + 1]) continue;
    nb::list forms;
    multiwords.append(nb::make_tuple(words_before + word, forms));
    forms.append(str_of(document.sentences.word(word)));
    while (word + 1 < continues.size() && continues[word + 1]) {
      forms.append(str_of(document.sentences.word(++word)));
    }
  }
}

// Runs the pipeline, and returns its results as Python objects.
class TokenMaker {
 public:
  TokenMaker(const Pipeline& pipeline, nb::type_object token_type, nb::type_object text_type)
      : pipeline_(pipeline),
        text_type_(std::move(text_type)),
        objects_(pipeline.tags(), std::move(token_type)) {}

  // Returns a list of sentences for each text.
  nb::list tag_texts(const nb::list& texts, bool sentence_per_line) {
    const auto batch = batches_.borrow(pipeline_);
    Round round;
    nb::list results;
    // The garbage collector would walk each sentence many times, so it is told of them at the end.
    nb::list untracked_sentences;
    for (const nb::handle text : texts) {
      if (!PyUnicode_Check(text.ptr())) throw nb::type_error("expected a str");
      const auto result = nb::cast<nb::list>(text_type_());
      results.append(result);
      for_each_piece(text, pipeline_.segmenter(), sentence_per_line,
                     [&](std::string_view piece, size_t origin) {
                       round.pieces.push_back({piece.size(), origin, result});
                       round.text += piece;
                       if (round.text.size() >= kRoundSize) {
                         tag_round(round, sentence_per_line, *batch, untracked_sentences);
                       }
                     });
    }
    tag_round(round, sentence_per_line, *batch, untracked_sentences);
    for (const nb::handle tokens : untracked_sentences) PyObject_GC_Track(tokens.ptr());
    return results;
  }

  nb::object tag_words(nb::handle given) {
    Sentences words;
    add_sentence(given, words);
    TextBatch batch(pipeline_);
    batch.start_words();
    batch.passage.add_sentence(words);
    {
      const auto released = release_gil(batch.passage.text.size());
      batch.tag_and_lemmatize();
    }
    TextBatch::Tokens source(batch);
    return tokens_of(source, words, 0);
  }

  // Returns a list of labels for the words of all sentences, and a list of their lemmas, which is
  // empty if there are none. `labels` has the object to return for each analysis.
  nb::tuple label_words(const nb::list& sentences, const nb::tuple& labels) {
    check_labels(labels);
    nb::list word_labels;
    nb::list lemmas;
    Passage passage;
    Sentences& words = passage.document.sentences;
    for (size_t next = 0; next < sentences.size();) {
      words.clear();
      while (next < sentences.size() && words.word_count() < kRoundSize / kBytesInWord) {
        add_sentence(nb::object(sentences[next++]), words);
      }
      {
        const auto released = release_gil(words.word_count() * kBytesInWord);
        pipeline_.tag_and_lemmatize(passage, Detail::kTags);
      }
      for (const Analysis analysis : passage.tagging.analyses) word_labels.append(labels[analysis]);
      for (size_t word = 0; word < passage.tagging.lemmas.size(); ++word) {
        lemmas.append(objects_.object_of(passage.lemma(word)));
      }
      if (PyErr_CheckSignals()) throw nb::python_error();
    }
    return nb::make_tuple(word_labels, lemmas);
  }

  // Returns the fields of hinshi.pipeline.LabeledText. Without labels, the text is not tagged.
  nb::tuple label_text(const nb::str& text, const nb::tuple& labels, Column finest) {
    nb::list sentence_bounds;
    nb::list starts;
    nb::list ends;
    nb::list word_labels;
    nb::list multiwords;
    sentence_bounds.append(0);
    const bool is_tagged = labels.size() > 0;
    if (is_tagged) check_labels(labels);
    TextBatch batch(pipeline_);
    const bool sentence_per_line = false;
    for_each_piece(text, pipeline_.segmenter(), sentence_per_line,
                   [&](std::string_view piece, size_t origin) {
                     {
                       const auto released = release_gil(piece.size());
                       batch.add_text(piece, sentence_per_line, origin);
                       if (is_tagged) pipeline_.tag(batch.passage, {finest});
                     }
                     const Sentences& words = batch.passage.words();
                     for (size_t sentence = 0; sentence < words.size(); ++sentence) {
                       sentence_bounds.append(starts.size() + words.end(sentence));
                     }
                     add_multiwords(batch.passage.document, starts.size(), multiwords);
                     TextBatch::Tokens tokens(batch);
                     for (size_t word = 0; word < words.word_count(); ++word) {
                       const Span offsets = tokens.offsets(word);
                       starts.append(objects_.object_of(offsets.start));
                       ends.append(objects_.object_of(offsets.end));
                       if (is_tagged) {
                         word_labels.append(labels[batch.passage.tagging.analyses[word]]);
                       }
                     }
                     batch.clear();
                     if (PyErr_CheckSignals()) throw nb::python_error();
                   });
    return nb::make_tuple(sentence_bounds, starts, ends, word_labels, multiwords);
  }

  // Returns the sentences in a block of a file.
  nb::list tag_block(const Converter& converter, const nb::bytes& input) {
    if (&converter.pipeline() != &pipeline_) {
      throw nb::value_error("the converter has another model");
    }
    const std::string_view bytes = view_of(input);
    FileBlock block;
    {
      const auto released = release_gil(bytes.size());
      converter.tag_tokens(bytes, block);
    }
    BlockTokens tokens(block);
    nb::list sentences;
    for (size_t sentence = 0; sentence < block.words().size(); ++sentence) {
      sentences.append(tokens_of(tokens, block.words(), sentence));
    }
    return sentences;
  }

 private:
  // A text, or a part of a long one.
  struct TextPiece {
    size_t size;
    size_t origin;
    nb::list result;           // The sentences of the text that it is part of.
    size_t sentences_end = 0;  // The index in the batch after its last sentence.
  };

  // Pieces that will be tagged together.
  struct Round {
    std::vector<TextPiece> pieces;
    std::string text;  // Their concatenation.
  };

  // Tags the pieces, appends their sentences to their results, and empties the round.
  void tag_round(Round& round, bool sentence_per_line, TextBatch& batch,
                 nb::list& untracked_sentences) {
    const Sentences& words = batch.passage.words();
    {
      const auto released = release_gil(round.text.size());
      if (round.pieces.size() > 1) pipeline_.segmenter().prefetch_tables(round.text.size());
      size_t start = 0;
      for (TextPiece& piece : round.pieces) {
        batch.add_text({&round.text[start], piece.size}, sentence_per_line, piece.origin);
        start += piece.size;
        piece.sentences_end = words.size();
      }
      batch.tag_and_lemmatize();
    }
    TextBatch::Tokens source(batch);
    size_t sentence = 0;
    for (TextPiece& piece : round.pieces) {
      for (; sentence < piece.sentences_end; ++sentence) {
        const nb::object tokens = tokens_of(source, words, sentence);
        PyObject_GC_UnTrack(tokens.ptr());
        piece.result.append(tokens);
        untracked_sentences.append(tokens);
      }
    }
    batch.clear();
    round.pieces.clear();
    round.text.clear();
    if (PyErr_CheckSignals()) throw nb::python_error();
  }

  void check_labels(const nb::tuple& labels) const {
    if (labels.size() != pipeline_.tags().analysis_count()) {
      throw nb::value_error("expected a label for each analysis");
    }
  }

  template <class Tokens>
  nb::object tokens_of(Tokens& source, const Sentences& words, size_t sentence) {
    const size_t first = words.begin(sentence);
    const size_t end = words.end(sentence);
    nb::object tokens = owned(PyList_New(end - first));
    for (size_t word = first; word < end; ++word) {
      PyList_SET_ITEM(tokens.ptr(), word - first, objects_.token_of(source[word]).release().ptr());
    }
    return tokens;
  }

  const Pipeline& pipeline_;
  nb::type_object text_type_;  // The subclass of list that holds a text's sentences.
  TokenObjects objects_;
  Pool<TextBatch> batches_;  // Allocating a new one would take longer than tagging a short text.
};

const Binding binding([](nb::module_& module) {
  using namespace nb::literals;
  nb::class_<Pipeline>(module, "Pipeline")
      .def(nb::init<const Tensors&, const Engine&>(), nb::keep_alive<1, 3>())
      .def_prop_ro("has_lemmas", &Pipeline::has_lemmas)
      .def_prop_ro("can_segment",
                   [](const Pipeline& self) { return self.segmenter().can_segment(); });

  nb::class_<TokenMaker>(module, "TokenMaker")
      .def(nb::init<const Pipeline&, nb::type_object, nb::type_object>(), nb::keep_alive<1, 2>())
      .def("tag_texts", &TokenMaker::tag_texts)
      .def("label_text", &TokenMaker::label_text)
      .def("label_words", &TokenMaker::label_words)
      .def("tag_block", &TokenMaker::tag_block)
      .def("tag_words", &TokenMaker::tag_words, "words"_a.none());
});

}  // namespace
}  // namespace hinshi
