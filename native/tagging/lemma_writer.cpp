#include "tagging/lemma_writer.hpp"

namespace hinshi {

inline bool LemmaWriter::recall(const Sentences& words, size_t word, const KnownLemmas& known,
                                Tagging& out) {
  const KnownLemmas::Lemma* lemma = known.find(out.analyses[word]);
  if (!lemma) return false;
  if (lemma->has_text()) {
    out.lemmas.set(word, lemma->text());
  } else if (lemma->is_form()) {
    out.lemmas.set(word, words.word(word));
  } else {
    by_context_.push_back(word);
  }
  return true;
}

void LemmaWriter::write(const Sentences& words, size_t first, size_t end, const Block& block,
                        Slot slot, Tagging& out) {
  for (size_t word = first; word < end; ++word, ++slot) {
    KnownLemmas& known = block.readings(slot).lemmas;
    if (!recall(words, word, known, out)) missing_.push_back({word, &known});
  }
}

void LemmaWriter::look_up_missing(const LemmaSource& source, const Sentences& words, Tagging& out) {
  for (size_t at = 0; at < missing_.size(); ++at) {
    prefetch(missing_[std::min(at + 2, missing_.size() - 1)].known, sizeof(KnownLemmas));
    const auto [word, known] = missing_[at];
    if (recall(words, word, *known, out)) continue;  // It came twice.
    const Analysis analysis = out.analyses[word];
    lemma_.clear();
    // As a sentence of its own, since its neighbours may have no analyses yet.
    if (!source.append_lemma(words, out.analyses.data(), word, word, word + 1, lemma_)) {
      known->add(analysis, KnownLemmas::Lemma::by_context());
      by_context_.push_back(word);
      continue;
    }
    out.lemmas.set(word, lemma_);
    if (const auto lemma = KnownLemmas::Lemma::of(lemma_, words.word(word))) {
      known->add(analysis, *lemma);
    }
  }
  missing_.clear();
}

void LemmaWriter::finish(const LemmaSource& source, const Sentences& words, Tagging& out) {
  look_up_missing(source, words, out);
  for (const size_t word : by_context_) {
    const size_t sentence = words.sentence_of(word);
    lemma_.clear();
    source.append_lemma(words, out.analyses.data(), words.begin(sentence), word,
                        words.end(sentence), lemma_);
    out.lemmas.set(word, lemma_);
  }
  by_context_.clear();
}

}  // namespace hinshi
