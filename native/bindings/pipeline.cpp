#include "pipeline/pipeline.hpp"

#include <algorithm>
#include <optional>

#include "bindings/token_objects.hpp"
#include "bindings/word_lists.hpp"
#include "formats/converter.hpp"
#include "pipeline/text_batch.hpp"

namespace hinshi {
namespace {

// Texts are encoded and tagged about this much at a time, so that a long one is never copied whole.
constexpr size_t kRoundSize = 1 << 18;
// For fewer, getting the GIL back can take longer than the tagging.
constexpr size_t kLeastBytesToReleaseGil = 1024;
constexpr size_t kBytesInWord = 5;  // Roughly.

std::optional<nb::gil_scoped_release> release_gil(size_t bytes) {
  if (bytes < kLeastBytesToReleaseGil) return std::nullopt;
  return std::optional<nb::gil_scoped_release>(std::in_place);
}

// Calls `use(piece, origin)` with the UTF-8 of a text, cut between sentences if it is long.
// `origin` counts the characters before the piece.
template <class Use>
void for_each_piece(nb::handle text, const Segmenter& segmenter, bool sentence_per_line, Use use) {
  const auto length = static_cast<size_t>(PyUnicode_GET_LENGTH(text.ptr()));
  std::string pending, buffer;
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

// Adds (the number of its first word, the forms of its words) for each multiword token.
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

class TokenMaker {
 public:
  TokenMaker(const Pipeline& pipeline, nb::type_object token_type, nb::type_object text_type)
      : pipeline_(pipeline),
        text_type_(std::move(text_type)),
        objects_(pipeline.tags(), std::move(token_type)) {}

  // For each text, a list of its sentences.
  nb::list tag_texts(const nb::list& texts, bool sentence_per_line) {
    nb::list results, sentences;
    const auto borrowed = batches_.borrow(pipeline_);
    TextBatch& batch = *borrowed;
    const Sentences& words = batch.passage.words();
    std::vector<Piece> pieces;
    std::string waiting;  // The pieces, end to end.
    const auto flush = [&] {
      {
        const auto released = release_gil(waiting.size());
        if (pieces.size() > 1) pipeline_.segmenter().prefetch_tables(waiting.size());
        size_t start = 0;
        for (Piece& piece : pieces) {
          batch.add_text({&waiting[start], piece.size}, sentence_per_line, piece.origin);
          start += piece.size;
          piece.sentences_end = words.size();
        }
        batch.annotate();
      }
      TextBatch::Tokens source(batch);
      size_t sentence = 0;
      for (Piece& piece : pieces) {
        while (sentence < piece.sentences_end) {
          const nb::object tokens = tokens_of(source, words, sentence++);
          PyObject_GC_UnTrack(tokens.ptr());  // Until the end, or each would be walked many times.
          piece.result.append(tokens);
          sentences.append(tokens);
        }
      }
      batch.clear();
      pieces.clear();
      waiting.clear();
      if (PyErr_CheckSignals()) throw nb::python_error();
    };
    for (const nb::handle text : texts) {
      if (!PyUnicode_Check(text.ptr())) throw nb::type_error("expected a str");
      const auto result = nb::cast<nb::list>(text_type_());
      results.append(result);
      for_each_piece(text, pipeline_.segmenter(), sentence_per_line,
                     [&](std::string_view piece, size_t origin) {
                       pieces.push_back({piece.size(), origin, result, 0});
                       waiting += piece;
                       if (waiting.size() >= kRoundSize) flush();
                     });
    }
    flush();
    for (const nb::handle tokens : sentences) PyObject_GC_Track(tokens.ptr());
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
      batch.annotate();
    }
    TextBatch::Tokens source(batch);
    return tokens_of(source, words, 0);
  }

  // For the words of all the sentences, a list of their labels and one of their lemmas, if any.
  // `labels` holds the object to give for each analysis.
  nb::tuple label_words(const nb::list& sentences, const nb::tuple& labels) {
    check_labels(labels);
    nb::list found, lemmas;
    Passage passage;
    Sentences& words = passage.document.sentences;
    for (size_t next = 0; next < sentences.size(); words.clear()) {
      while (next < sentences.size() && words.word_count() < kRoundSize / kBytesInWord) {
        add_sentence(nb::object(sentences[next++]), words);
      }
      {
        const auto released = release_gil(words.word_count() * kBytesInWord);
        pipeline_.tag_and_lemmatise(passage, Detail::kTags);
      }
      for (const Analysis analysis : passage.tagging.analyses) found.append(labels[analysis]);
      for (size_t word = 0; word < passage.tagging.lemmas.size(); ++word) {
        lemmas.append(objects_.object_of(passage.lemma(word)));
      }
      if (PyErr_CheckSignals()) throw nb::python_error();
    }
    return nb::make_tuple(found, lemmas);
  }

  // The fields of hinshi.pipeline.Words. With no labels, the text is not tagged.
  nb::tuple label_text(const nb::str& text, const nb::tuple& labels, Column finest) {
    nb::list bounds, starts, ends, found, multiwords;
    bounds.append(0);
    const bool is_tagged = labels.size() > 0;
    if (is_tagged) check_labels(labels);
    TextBatch batch(pipeline_);
    for_each_piece(text, pipeline_.segmenter(), false, [&](std::string_view piece, size_t origin) {
      {
        const auto released = release_gil(piece.size());
        batch.add_text(piece, false, origin);
        if (is_tagged) pipeline_.tag(batch.passage, {finest});
      }
      const Sentences& words = batch.passage.words();
      for (size_t sentence = 0; sentence < words.size(); ++sentence) {
        bounds.append(starts.size() + words.end(sentence));
      }
      add_multiwords(batch.passage.document, starts.size(), multiwords);
      TextBatch::Tokens tokens(batch);
      for (size_t word = 0; word < words.word_count(); ++word) {
        const Span offsets = tokens.offsets(word);
        starts.append(objects_.object_of(offsets.start));
        ends.append(objects_.object_of(offsets.end));
        if (is_tagged) found.append(labels[batch.passage.tagging.analyses[word]]);
      }
      batch.clear();
      if (PyErr_CheckSignals()) throw nb::python_error();
    });
    return nb::make_tuple(bounds, starts, ends, found, multiwords);
  }

  // The sentences in a block of a file.
  nb::list tag_block(const Converter& converter, const nb::bytes& input) {
    if (&converter.pipeline() != &pipeline_)
      throw nb::value_error("the converter has another model");
    const std::string_view bytes(input.c_str(), input.size());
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
  struct Piece {
    size_t size, origin;
    nb::list result;       // The sentences of the text that it is part of.
    size_t sentences_end;  // In the batch.
  };

  void check_labels(const nb::tuple& labels) const {
    if (labels.size() != pipeline_.tags().analysis_count())
      throw nb::value_error("expected a label for each analysis");
  }

  template <class Tokens>
  nb::object tokens_of(Tokens& source, const Sentences& words, size_t sentence) {
    const size_t first = words.begin(sentence), end = words.end(sentence);
    nb::object tokens = owned(PyList_New(end - first));
    for (size_t word = first; word < end; ++word) {
      PyList_SET_ITEM(tokens.ptr(), word - first, objects_.token_of(source[word]).release().ptr());
    }
    return tokens;
  }

  const Pipeline& pipeline_;
  nb::type_object text_type_;  // A kind of list, for a text's sentences.
  TokenObjects objects_;
  Pool<TextBatch> batches_;  // A short text would take longer to allocate for than to tag.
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
