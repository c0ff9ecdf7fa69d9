#include "lemmas/batch.hpp"

#include <atomic>

#include "core/prefetch.hpp"
#include "core/word_id.hpp"

namespace hinshi {
namespace {

// A word that was lemmatised a little earlier. Most words come again, with the same analysis.
struct alignas(32) MemoEntry {
  uint64_t start;  // these two are a WordId
  uint32_t rest;
  Analysis analysis;
  uint8_t size;
  char lemma[Sentences::kReadAhead];
};

constexpr int kMemoBits = 15;
constexpr size_t kPrefetched = 8;  // words ahead

std::atomic<uint64_t> instances{0};

}  // namespace

BatchLemmatiser::BatchLemmatiser(const Tensors& tensors, const TagSet& tags, const Lexicon* lexicon)
    : lexicon_(lexicon && lexicon->has_lemmas() ? lexicon : nullptr),
      analysis_count_(tags.analysis_count()),
      salt_(Hash(++instances).state()) {
  if (Lemmatiser::stored_in(tensors)) model_.emplace(tensors, tags);
}

void BatchLemmatiser::add_lemmas(const Sentences& words, const std::vector<Analysis>& analyses,
                                 Sentences& lemmas) const {
  thread_local std::vector<MemoEntry> entries(size_t{1} << kMemoBits);
  MemoEntry* const memo = entries.data();
  const auto id_of = [&](size_t word) {
    const WordId id = WordId::of(words.word(word));
    return WordId{id.start ^ salt_, id.rest};
  };
  const auto entry_of = [&](WordId id, size_t word) {
    return memo + (id.place(kMemoBits) + analyses[word]) % (size_t{1} << kMemoBits);
  };
  std::string lemma;
  size_t sentence = 0;
  for (size_t word = 0; word < words.word_count(); ++word) {
    if (word + kPrefetched < words.word_count()) {
      prefetch(entry_of(id_of(word + kPrefetched), word + kPrefetched));
    }
    const std::string_view form = words.word(word);
    const Analysis analysis = analyses[word];
    const WordId id = id_of(word);
    MemoEntry& known = *entry_of(id, word);
    if ((id == WordId{known.start, known.rest}) & (known.analysis == analysis)) {
      lemmas.add_word({known.lemma, known.size});
      continue;
    }
    lemma.clear();
    if (lexicon_) lemma = lexicon_->lemma_of(form, analysis);
    bool holds_anywhere = true;
    if (lemma.empty() && model_) {
      while (words.end(sentence) <= word) ++sentence;
      const Occurrence at{words, analyses.data(), words.begin(sentence), word, words.end(sentence)};
      holds_anywhere = model_->append_lemma(at, lemma);
    } else if (lemma.empty()) {
      lemma = form;
    }
    lemmas.add_word(lemma);
    if (!holds_anywhere || lemma.size() > sizeof known.lemma) continue;
    known = {id.start, id.rest, analysis, static_cast<uint8_t>(lemma.size()), {}};
    std::memcpy(known.lemma, lemmas.word(word).data(), sizeof known.lemma);
  }
}

}  // namespace hinshi
