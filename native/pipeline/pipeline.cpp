#include "pipeline/pipeline.hpp"

#include "core/word_id.hpp"

namespace hinshi {
namespace {

// A word that was lemmatised a little earlier. Most words come again, with the same tags.
struct Remembered {
  uint64_t start;  // these two are a WordId
  uint32_t rest;
  Analysis analysis;
  uint8_t size;
  char lemma[Sentences::kReadAhead];
};

constexpr int kMostMemoryBits = 12;

}  // namespace

Pipeline::Pipeline(const Tensors& tensors, const Engine& engine)
    : engine_(engine), segmenter_(tensors, &engine.lexicon()) {
  if (Lemmatiser::stored_in(tensors)) lemmatiser_.emplace(tensors, tags());
}

void Pipeline::segment(std::string_view text, bool sentence_per_line, Passage& passage) const {
  passage.text = text;
  segmenter_.segment(passage.text, sentence_per_line, passage.document);
}

void Pipeline::tag(Passage& passage, Request request) const {
  engine_.tag(passage.words(), passage.tagging, request);
}

void Pipeline::lemmatise(Passage& passage) const {
  passage.lemmas.clear();
  if (!lemmatiser_) return;
  const Sentences& words = passage.words();
  int bits = 1;
  while (bits < kMostMemoryBits && size_t{2} << bits < words.word_count()) ++bits;
  std::vector<Remembered> memory(size_t{1} << bits);
  std::string lemma;
  for (size_t word = 0; word < words.word_count(); ++word) {
    const WordId id = WordId::of(words.word(word));
    const Analysis analysis = passage.tagging.analyses[word];
    Remembered& known = memory[(id.place(bits) + analysis) & (memory.size() - 1)];
    if ((id == WordId{known.start, known.rest}) & (known.analysis == analysis)) {
      passage.lemmas.add_word({known.lemma, known.size});
      continue;
    }
    lemma.clear();
    lemmatiser_->append_lemma(words.word(word), analysis, lemma);
    passage.lemmas.add_word(lemma);
    if (lemma.size() > sizeof known.lemma) continue;
    known = {id.start, id.rest, analysis, static_cast<uint8_t>(lemma.size()), {}};
    std::memcpy(known.lemma, passage.lemmas.word(word).data(), sizeof known.lemma);
  }
}

}  // namespace hinshi
