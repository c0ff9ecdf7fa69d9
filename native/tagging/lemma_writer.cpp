#include "tagging/lemma_writer.hpp"

namespace hinshi {

inline bool LemmaWriter::write_cached(const Sentences& words, size_t word, const LemmaCache& cache,
                                      TaggingResult& out) {
  const LemmaCache::Lemma* lemma = cache.find(out.analyses[word]);
  if (!lemma) return false;
  if (lemma->has_text()) {
    out.lemmas.set(word, lemma->text());
  } else if (lemma->is_same_as_form()) {
    out.lemmas.set(word, words.word(word));
  } else {
    context_dependent_.push_back(word);
  }
  return true;
}

void LemmaWriter::write(const Sentences& words, size_t first, size_t end, const WordBlock& block,
                        Slot slot, TaggingResult& out) {
  for (size_t word = first; word < end; ++word, ++slot) {
    LemmaCache& cache = block.lookups(slot).lemmas;
    if (!write_cached(words, word, cache, out)) missing_.push_back({word, &cache});
  }
}

void LemmaWriter::look_up_missing(const LemmaSource& source, const Sentences& words,
                                  TaggingResult& out) {
  constexpr size_t kPrefetchDistance = 2;
  for (size_t index = 0; index < missing_.size(); ++index) {
    const size_t ahead = std::min(index + kPrefetchDistance, missing_.size() - 1);
    prefetch(missing_[ahead].cache, sizeof(LemmaCache));
    const auto [word, cache] = missing_[index];
    // An earlier occurrence of the word in this queue may have filled the cache.
    if (write_cached(words, word, *cache, out)) continue;
    const Analysis analysis = out.analyses[word];
    lemma_.clear();
    // Pass the word as a sentence of its own, since its neighbours may have no analyses yet.
    const bool is_context_free =
        source.append_lemma(words, out.analyses.data(), word, word, word + 1, lemma_);
    if (!is_context_free) {
      cache->add(analysis, LemmaCache::Lemma::context_dependent());
      context_dependent_.push_back(word);
      continue;
    }
    out.lemmas.set(word, lemma_);
    if (const auto lemma = LemmaCache::Lemma::of(lemma_, words.word(word))) {
      cache->add(analysis, *lemma);
    }
  }
  missing_.clear();
}

void LemmaWriter::finish(const LemmaSource& source, const Sentences& words, TaggingResult& out) {
  look_up_missing(source, words, out);
  for (const size_t word : context_dependent_) {
    const size_t sentence = words.sentence_of(word);
    lemma_.clear();
    source.append_lemma(words, out.analyses.data(), words.begin(sentence), word,
                        words.end(sentence), lemma_);
    out.lemmas.set(word, lemma_);
  }
  context_dependent_.clear();
}

}  // namespace hinshi
