// Turns tokens into words: "don't" into "do" and "n't", "du" into "de" and "le".
#include <functional>
#include <numeric>

#include "segmenting/characters.hpp"
#include "segmenting/enclitics.hpp"
#include "segmenting/steps.hpp"

namespace hinshi {
namespace {

constexpr int kMostClitics = 3;

// One space for each run of blanks that has a line break or a tab, or several spaces.
std::string single_spaced(std::string_view text) {
  std::string spaced;
  for (size_t at = 0; at < text.size();) {
    const size_t start = at;
    const char32_t c = next_character(text, at);
    const size_t end = at;
    const bool is_space = is_blank(c) && !is_invisible(c);
    if (is_space) skip_blanks(text, at);
    spaced += is_space && (at > end || category(c) != Category::Zs)
                  ? " "
                  : text.substr(start, end - start);
  }
  return spaced;
}

class Writer {
 public:
  Writer(const Paragraph& paragraph, size_t offset, Document& out)
      : paragraph_(paragraph),
        tokens_(paragraph.tokens),
        offset_(offset),
        has_clitics_(paragraph.vocabulary.has_clitics()),
        has_enclitics_(!paragraph.vocabulary.enclitics().empty()),
        splits_terminals_(paragraph.vocabulary.splits_terminals()),
        out_(out) {}

  void write(size_t at) {
    const RawToken& token = tokens_[at];
    if (token.is_entry || token.is_wrapped) {
      write_respelt(at);
    } else if (token.has_stop && !keeps_stop(at)) {
      add(token.start, token.end - 1, false);
      add(token.end - 1, token.end, false);
    } else if (token.word.expansion) {
      const bool is_whole = is_entry(token.start, token.end) || !expands(at);
      is_whole ? add(token.start, token.end, false) : expand(token);
    } else if (has_enclitics_ && write_enclitics(token)) {
      return;
    } else if (has_clitics_ && !token.word.tag && token.is_alphanumeric()) {
      split_clitics(token.start, token.end, kMostClitics);
    } else if (splits_terminals_ && is_run_of_terminals(token)) {
      for (size_t mark = token.start; mark < token.end; ++mark) add(mark, mark + 1, false);
    } else {
      add(token.start, token.end, false);
    }
  }

 private:
  void add(std::string_view word, size_t start, size_t end, bool continues) {
    out_.sentences.add_word(word);
    add_span(start, end, continues);
  }

  void add_span(size_t start, size_t end, bool continues) {
    Span& span = out_.spans.emplace_back();  // Copying a new one would wait for its stores.
    span.start = offset_ + start;
    span.end = offset_ + end;
    out_.continues_token.push_back(continues);
  }

  void add(size_t start, size_t end, bool continues) {
    const std::string_view word(paragraph_.text.data() + start, end - start);
    if (start + PaddedText::kReadAhead > paragraph_.text.size())
      return add(word, start, end, continues);
    out_.sentences.add_word(PaddedText(word));
    add_span(start, end, continues);
  }

  bool is_entry(size_t start, size_t end) const {
    return paragraph_.user_words.contains(paragraph_.text.substr(start, end - start));
  }

  // For a token that may hold line breaks, which no format could write. After one that does, a
  // clitic is a token of its own, since a multiword token is written as its slice of the text.
  void write_respelt(size_t at) {
    const RawToken& token = tokens_[at];
    const auto form = [&](size_t end) {
      return single_spaced(paragraph_.unwrapped(token.start, end));
    };
    size_t end = token.end;
    if (!paragraph_.user_words.contains(form(end))) {
      if (token.has_stop) {
        end -= !keeps_stop(at);
      } else if (token.is_entry || !token.word.tag || token.word.expansion) {
        end = token.start + paragraph_.vocabulary.clitic_start(paragraph_.spelling(token));
      }
    }
    const std::string word = form(end);
    add(word, token.start, end, false);
    const bool is_slice = word == paragraph_.text.substr(token.start, end - token.start);
    if (end < token.end) add(end, token.end, is_slice && !token.has_stop);
  }

  // Treebanks differ on whether "etc." keeps its stop, above all at the end of a sentence.
  bool keeps_stop(size_t at) const {
    const RawToken& token = tokens_[at];
    const bool is_list_marker = token.starts_sentence && token.is(Shape::kLower) &&
                                token.length == 2 && tokens_[at + 1].is(Shape::kTitle);  // "v."
    if (is_list_marker) return false;
    size_t next = at + 1;
    if (tokens_[next].is(Shape::kQuote, Shape::kApostrophe) && tokens_[next].is_glued()) ++next;
    const bool is_last = next >= tokens_.size() || tokens_[next].starts_sentence;
    Features features(Question::kKeepStop, usually(!is_last));
    features.add<0>(is_last);
    features.add<1>(is_last, is_last ? kNoKey : token.key);
    return paragraph_.ask(features, token.end - 1);
  }

  // French "des" is one word or two, by its context.
  bool expands(size_t at) const {
    const RawToken& token = tokens_[at];
    const Expansion& expansion = paragraph_.vocabulary.expansion(token.word);
    if (expansion.is_certain) return true;
    const RawToken& before = token.starts_sentence ? kNoToken : tokens_[at - 1];
    const RawToken& after = tokens_[at + 1];
    // Reading "its" as "it s" takes the writer to have slipped, which needs strong evidence.
    Features features(Question::kExpand, kEven, expansion.is_slices ? 2 : 0);
    features.add<0>(token.key);
    features.add<1>(token.key, token.shape);
    features.add<2>(token.key, before.key);
    features.add<3>(token.key, after.key);
    features.add<4>(token.key, before.word.tag, before.shape);
    features.add<5>(token.key, after.word.tag);
    features.add<6>(token.key, before.word.tag, tokens_[at - 2].word.tag);
    const std::string_view spelling = paragraph_.spelling(before);
    const auto ending = [&](size_t length) {
      return token_key(spelling.substr(spelling.size() - std::min(length, spelling.size())));
    };
    features.add<7>(token.key, ending(2));
    features.add<8>(token.key, ending(3));
    features.add<9>(token.key, pack(after.word.is(WordInfo::kVerb), after.shape));
    features.add<10>(token.key, pack(after.word.tag, tokens_[at + 2].word.tag));
    features.add<11>(token.key, pack(before.is_alphanumeric(), tokens_[at + 2].word.tag));
    return paragraph_.ask(features, token.start);
  }

  void expand(const RawToken& token) {
    const Expansion& expansion = paragraph_.vocabulary.expansion(token.word);
    if (expansion.is_slices) {
      if (keeps_length(token)) return slice(token.start, token.end, expansion.lower);
      return split_clitics(token.start, token.end, kMostClitics);
    }
    const auto& words = token.is(Shape::kUpper)  ? expansion.upper
                        : token.is_capitalised() ? expansion.title
                                                 : expansion.lower;
    for (size_t i = 0; i < words.size(); ++i)
      add(with_copied_letters(words[i], token), token.start, token.end, i > 0);
  }

  // False if its normal form has more or fewer letters, as with a ligature or a loose accent.
  bool keeps_length(const RawToken& token) const {
    const auto length = [](std::string_view text) {
      return std::count_if(text.begin(), text.end(), std::not_fn(is_continuation));
    };
    std::string buffer;
    const std::string_view written = paragraph_.spelling(token);
    const std::string_view normal = paragraph_.vocabulary.normal_form().of(written, buffer);
    return normal.data() == written.data() || length(normal) == length(written);
  }

  // A model holds no stem in the clear. In its place, kCopy + n stands for the token's nth letter.
  std::string with_copied_letters(std::string_view word, const RawToken& token) const {
    constexpr char32_t kCopy = 0x100000;
    std::string filled, buffer;
    std::u32string letters;
    for (size_t at = 0; at < word.size();) {
      const char32_t c = next_character(word, at);
      if (c >= kCopy && letters.empty()) {
        const auto text =
            paragraph_.vocabulary.normal_form().of(paragraph_.spelling(token), buffer);
        for (size_t next = 0; next < text.size();) letters += next_character(text, next);
      }
      append_character(filled, c >= kCopy && c - kCopy < letters.size() ? letters[c - kCopy] : c);
    }
    return filled;
  }

  // Cuts the text into parts as long as `words`, which keeps its case and its kind of apostrophe.
  void slice(size_t start, size_t end, const std::vector<std::string>& words) {
    const std::string_view text = paragraph_.text.substr(0, end);
    size_t i = 0;
    for (; i + 1 < words.size(); ++i) {
      size_t cut = start;
      bool is_clean = true;
      for (const char byte : words[i]) {
        if (!is_continuation(byte) && cut < end) is_clean &= !is_blank(next_character(text, cut));
      }
      if (!is_clean || is_blank(peek(text, cut))) break;
      add(start, cut, i > 0);
      start = cut;
    }
    add(start, end, i > 0);
  }

  // False if it has none. Silver text may have had such a token whole, as a verb.
  bool write_enclitics(const RawToken& token) {
    const Vocabulary& vocabulary = paragraph_.vocabulary;
    if (!token.is_letters() || (token.word.tag && !token.word.is(WordInfo::kVerb))) return false;
    if (vocabulary.find(token.key).tag || is_entry(token.start, token.end)) return false;
    const std::string_view spelling = paragraph_.spelling(token);
    const std::vector<std::string> words = split_enclitics(vocabulary, spelling);
    const bool is_slices = std::accumulate(words.begin(), words.end(), std::string()) == spelling;
    if (is_slices) slice(token.start, token.end, words);
    for (size_t i = 0; i < words.size() && !is_slices; ++i)
      add(words[i], token.start, token.end, i > 0);
    return !words.empty();
  }

  bool is_run_of_terminals(const RawToken& token) const {
    return token.is(Shape::kTerminal) && !is_entry(token.start, token.end) &&
           paragraph_.spelling(token).find_first_not_of("!?") == std::string_view::npos;
  }

  void split_clitics(size_t start, size_t end, int most) {
    const Vocabulary& vocabulary = paragraph_.vocabulary;
    const std::string_view token = paragraph_.text.substr(start, end - start);
    const size_t cut = most ? vocabulary.clitic_start(token) : token.size();
    if (cut == token.size() || is_entry(start, end)) return add(start, end, false);
    const WordInfo host = vocabulary.find(vocabulary.key(token.substr(0, cut)));
    if (!host.tag) {
      split_clitics(start, start + cut, most - 1);
    } else if (host.expansion && vocabulary.expansion(host).is_slices &&
               vocabulary.expansion(host).is_certain) {
      slice(start, start + cut, vocabulary.expansion(host).lower);
    } else {
      add(start, start + cut, false);
    }
    add(start + cut, end, true);
  }

  const Paragraph& paragraph_;
  const TokenRange tokens_;
  const size_t offset_;
  const bool has_clitics_, has_enclitics_, splits_terminals_;
  Document& out_;
};

}  // namespace

void write_words(const Paragraph& paragraph, size_t offset, bool after_blank_line, Document& out) {
  Writer writer(paragraph, offset, out);
  out.starts_paragraph.push_back(after_blank_line);
  for (size_t at = 0; at < paragraph.tokens.size(); ++at) {
    if (paragraph.tokens[at].starts_sentence) {
      out.sentences.end_sentence();
      out.starts_paragraph.push_back(false);
    }
    writer.write(at);
  }
  out.sentences.end_sentence();
}

}  // namespace hinshi
