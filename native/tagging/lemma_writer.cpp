#include "tagging/lemma_writer.hpp"

namespace hinshi {

void LemmaWriter::write(const LemmaSource& source, const Sentences& words, size_t first, size_t end,
                        const Block& block, Slot slot, Tagging& out) {
  for (size_t word = first; word < end; ++word, ++slot) {
    KnownLemmas& known = block.readings(slot).lemmas;
    const KnownLemmas::Lemma* lemma = known.find(out.analyses[word]);
    if (!lemma) {
      look_up(source, words, word, known, out);
    } else if (lemma->has_text()) {
      out.lemmas.set(word, lemma->text());
    } else if (lemma->is_form()) {
      out.lemmas.set(word, words.word(word));
    } else {
      waiting_.push_back(word);
    }
  }
}

void LemmaWriter::look_up(const LemmaSource& source, const Sentences& words, size_t word,
                          KnownLemmas& known, Tagging& out) {
  const Analysis analysis = out.analyses[word];
  lemma_.clear();
  // As a sentence of its own, since its neighbours may have no analyses yet.
  if (!source.append_lemma(words, out.analyses.data(), word, word, word + 1, lemma_)) {
    known.add(analysis, KnownLemmas::Lemma::by_context());
    waiting_.push_back(word);
    return;
  }
  out.lemmas.set(word, lemma_);
  if (const auto lemma = KnownLemmas::Lemma::of(lemma_, words.word(word))) {
    known.add(analysis, *lemma);
  }
}

void LemmaWriter::finish(const LemmaSource& source, const Sentences& words, size_t first_sentence,
                         Tagging& out) {
  size_t sentence = first_sentence;
  for (const size_t word : waiting_) {
    while (words.end(sentence) <= word) ++sentence;
    lemma_.clear();
    source.append_lemma(words, out.analyses.data(), words.begin(sentence), word,
                        words.end(sentence), lemma_);
    out.lemmas.set(word, lemma_);
  }
  waiting_.clear();
}

}  // namespace hinshi
