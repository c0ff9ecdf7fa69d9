#include "lemmas/batch.hpp"

#include "core/word_id.hpp"

namespace hinshi {
namespace {

// A word that was lemmatised a little earlier. Most words come again, with the same analysis.
struct MemoEntry {
  uint64_t start;  // these two are a WordId
  uint32_t rest;
  Analysis analysis;
  uint8_t size;
  char lemma[Sentences::kReadAhead];
};

constexpr int kMostMemoBits = 12;

}  // namespace

void add_lemmas(const Sentences& words, const std::vector<Analysis>& analyses,
                const Lexicon* lexicon, const Lemmatiser* lemmatiser, Sentences& lemmas) {
  int bits = 1;
  while (bits < kMostMemoBits && size_t{2} << bits < words.word_count()) ++bits;
  std::vector<MemoEntry> memo(size_t{1} << bits);
  std::string lemma;
  size_t sentence = 0;
  for (size_t word = 0; word < words.word_count(); ++word) {
    const std::string_view form = words.word(word);
    const WordId id = WordId::of(form);
    const Analysis analysis = analyses[word];
    MemoEntry& known = memo[(id.place(bits) + analysis) & (memo.size() - 1)];
    if ((id == WordId{known.start, known.rest}) & (known.analysis == analysis)) {
      lemmas.add_word({known.lemma, known.size});
      continue;
    }
    lemma.clear();
    bool holds_anywhere = true;
    if (lexicon) lemma = lexicon->lemma_of(form, analysis);
    if (lemma.empty() && lemmatiser) {
      while (words.end(sentence) <= word) ++sentence;
      const Occurrence at{words, analyses.data(), words.begin(sentence), word, words.end(sentence)};
      holds_anywhere = lemmatiser->append_lemma(at, lemma);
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
