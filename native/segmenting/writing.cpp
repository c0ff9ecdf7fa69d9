// The last step: splits tokens into words, and writes them to the Document. "don't" becomes "do"
// and "n't", and "du" becomes "de" and "le".
#include <functional>
#include <numeric>

#include "segmenting/characters.hpp"
#include "segmenting/enclitics.hpp"
#include "segmenting/steps.hpp"

namespace hinshi {
namespace {

constexpr int kMaxClitics = 3;

// Replaces each run of blanks with one space, unless it is a single space of some kind already.
std::string single_spaced(std::string_view text) {
  std::string spaced;
  for (size_t position = 0; position < text.size();) {
    const size_t start = position;
    const char32_t c = next_character(text, position);
    const size_t end = position;
    const bool is_space = is_blank(c) && !is_invisible(c);
    if (is_space) skip_blanks(text, position);
    const bool is_single_space = position == end && category(c) == Category::Zs;
    spaced += is_space && !is_single_space ? " " : text.substr(start, end - start);
  }
  return spaced;
}

// Whether a word starts a token, or continues a multiword token.
enum Continuation : bool { kNewToken, kSameToken };

Continuation continuation_of(size_t word_in_token) {
  return word_in_token == 0 ? kNewToken : kSameToken;
}

class WordWriter {
 public:
  WordWriter(const Paragraph& paragraph, size_t offset, Document& out)
      : paragraph_(paragraph),
        tokens_(paragraph.tokens),
        offset_(offset),
        has_clitics_(paragraph.vocabulary.has_clitics()),
        has_enclitics_(!paragraph.vocabulary.enclitics().empty()),
        splits_terminals_(paragraph.vocabulary.splits_terminals()),
        out_(out) {}

  // Writes the words of the token at `index`.
  void write(size_t index) {
    const RawToken& token = tokens_[index];
    if (token.is_entry || token.is_wrapped) {
      write_respelled(index);
    } else if (token.has_period && !keeps_period(index)) {
      add(token.start, token.end - 1, kNewToken);
      add(token.end - 1, token.end, kNewToken);
    } else if (token.word.expansion) {
      if (is_entry(token.start, token.end) || !expands(index)) {
        add(token.start, token.end, kNewToken);
      } else {
        expand(token);
      }
    } else if (has_enclitics_ && write_enclitics(token)) {
      return;
    } else if (has_clitics_ && !token.word.is_known() && token.is_alphanumeric()) {
      split_clitics(token.start, token.end, kMaxClitics);
    } else if (splits_terminals_ && is_run_of_terminals(token)) {
      for (size_t mark = token.start; mark < token.end; ++mark) add(mark, mark + 1, kNewToken);
    } else {
      add(token.start, token.end, kNewToken);
    }
  }

 private:
  // Adds a word that may be spelled differently from the bytes [start, end) that it comes from.
  void add(std::string_view word, size_t start, size_t end, Continuation continuation) {
    out_.sentences.add_word(word);
    add_span(start, end, continuation);
  }

  void add_span(size_t start, size_t end, Continuation continuation) {
    // Fill it in place. Copying a new Span would stall the CPU until its two stores had finished.
    Span& span = out_.spans.emplace_back();
    span.start = offset_ + start;
    span.end = offset_ + end;
    out_.continues_token.push_back(continuation);
  }

  // Adds the bytes [start, end) as a word.
  void add(size_t start, size_t end, Continuation continuation) {
    const std::string_view word(paragraph_.text.data() + start, end - start);
    const bool can_read_ahead = start + PaddedText::kReadAhead <= paragraph_.text.size();
    if (!can_read_ahead) return add(word, start, end, continuation);
    out_.sentences.add_word(PaddedText(word));
    add_span(start, end, continuation);
  }

  bool is_entry(size_t start, size_t end) const {
    return paragraph_.user_words.contains(paragraph_.text.substr(start, end - start));
  }

  // Writes a token that may contain line breaks, which no output format allows in a word. A
  // multiword token is output as its slice of the text, so if there was a break, a clitic becomes
  // its own token.
  void write_respelled(size_t index) {
    const RawToken& token = tokens_[index];
    const auto form = [&](size_t end) {
      return single_spaced(paragraph_.unwrapped(token.start, end));
    };
    size_t end = token.end;
    if (!paragraph_.user_words.contains(form(end))) {
      if (token.has_period) {
        if (!keeps_period(index)) --end;
      } else if (token.is_entry || !token.word.is_known() || token.word.expansion) {
        end = token.start + paragraph_.vocabulary.clitic_start(paragraph_.spelling(token));
      }
    }
    const std::string word = form(end);
    add(word, token.start, end, kNewToken);
    const bool is_slice = word == paragraph_.text.substr(token.start, end - token.start);
    if (end < token.end) {
      add(end, token.end, is_slice && !token.has_period ? kSameToken : kNewToken);
    }
  }

  // Treebanks differ on whether "etc." keeps its period, especially at the end of a sentence.
  bool keeps_period(size_t index) const {
    const RawToken& token = tokens_[index];
    const bool is_list_marker = token.starts_sentence && token.is(Shape::kLower) &&
                                token.length == 2 && tokens_[index + 1].is(Shape::kTitle);  // "v."
    if (is_list_marker) return false;
    size_t next = index + 1;
    if (tokens_[next].is(Shape::kQuote, Shape::kApostrophe) && tokens_[next].is_glued()) ++next;
    const bool is_last = next >= tokens_.size() || tokens_[next].starts_sentence;
    Features features(Question::kKeepPeriod, usually(!is_last));
    features.add<0>(is_last);
    features.add<1>(is_last, is_last ? kNoKey : token.key);
    return paragraph_.ask(features, token.end - 1);
  }

  // Decides whether a token has several words. French "des" has one or two, depending on its
  // context.
  bool expands(size_t index) const {
    const RawToken& token = tokens_[index];
    const Expansion& expansion = paragraph_.vocabulary.expansion(token.word);
    if (expansion.is_certain) return true;
    const RawToken& before = token.starts_sentence ? kNoToken : tokens_[index - 1];
    const RawToken& after = tokens_[index + 1];
    // Reading "its" as "it s" assumes that the writer made a mistake, which needs strong evidence.
    constexpr int kMarginForMistake = 2;
    Features features(Question::kExpand, kEven, expansion.is_slices ? kMarginForMistake : 0);
    features.add<0>(token.key);
    features.add<1>(token.key, token.shape);
    features.add<2>(token.key, before.key);
    features.add<3>(token.key, after.key);
    features.add<4>(token.key, before.word.tag, before.shape);
    features.add<5>(token.key, after.word.tag);
    features.add<6>(token.key, before.word.tag, tokens_[index - 2].word.tag);
    const std::string_view spelling = paragraph_.spelling(before);
    const auto ending = [&](size_t length) {
      return token_key(spelling.substr(spelling.size() - std::min(length, spelling.size())));
    };
    features.add<7>(token.key, ending(2));
    features.add<8>(token.key, ending(3));
    features.add<9>(token.key, pack(after.word.is(WordInfo::kVerb), after.shape));
    features.add<10>(token.key, pack(after.word.tag, tokens_[index + 2].word.tag));
    features.add<11>(token.key, pack(before.is_alphanumeric(), tokens_[index + 2].word.tag));
    return paragraph_.ask(features, token.start);
  }

  void expand(const RawToken& token) {
    const Expansion& expansion = paragraph_.vocabulary.expansion(token.word);
    if (expansion.is_slices) {
      if (keeps_length(token)) return slice(token.start, token.end, expansion.lower);
      return split_clitics(token.start, token.end, kMaxClitics);
    }
    const std::vector<std::string>& words = expansion.words_for(token);
    for (size_t i = 0; i < words.size(); ++i) {
      add(with_copied_letters(words[i], token), token.start, token.end, continuation_of(i));
    }
  }

  // Whether the token's normal form has as many characters. A ligature or a combining accent
  // changes it.
  bool keeps_length(const RawToken& token) const {
    const auto length = [](std::string_view text) {
      return std::count_if(text.begin(), text.end(), std::not_fn(is_continuation));
    };
    std::string buffer;
    const std::string_view written = paragraph_.spelling(token);
    const std::string_view normal = paragraph_.vocabulary.normal_form().of(written, buffer);
    return normal.data() == written.data() || length(normal) == length(written);
  }

  // For privacy, a model does not store the stems of an expansion. It has the code point kCopy + n
  // where the token's nth letter belongs. This fills those letters in.
  std::string with_copied_letters(std::string_view word, const RawToken& token) const {
    constexpr char32_t kCopy = 0x100000;
    std::string filled;
    std::string buffer;
    std::u32string letters;
    for (size_t index = 0; index < word.size();) {
      const char32_t c = next_character(word, index);
      if (c >= kCopy && letters.empty()) {
        const auto text =
            paragraph_.vocabulary.normal_form().of(paragraph_.spelling(token), buffer);
        for (size_t next = 0; next < text.size();) letters += next_character(text, next);
      }
      const bool is_copy = c >= kCopy && c - kCopy < letters.size();
      append_character(filled, is_copy ? letters[c - kCopy] : c);
    }
    return filled;
  }

  // Splits the bytes [start, end) into parts with as many characters as `words` have. The parts
  // keep the text's letter case, and its kind of apostrophe.
  void slice(size_t start, size_t end, const std::vector<std::string>& words) {
    const std::string_view text = paragraph_.text.substr(0, end);
    size_t i = 0;
    for (; i + 1 < words.size(); ++i) {
      size_t word_end = start;
      bool has_blank = false;
      for (const char byte : words[i]) {
        if (!is_continuation(byte) && word_end < end) {
          has_blank |= is_blank(next_character(text, word_end));
        }
      }
      if (has_blank || is_blank(peek(text, word_end))) break;
      add(start, word_end, continuation_of(i));
      start = word_end;
    }
    add(start, end, continuation_of(i));
  }

  // Writes a verb and its enclitics. Returns false, and writes nothing, if the token has none. A
  // rare word that is a verb is tried too, since silver text may have left such tokens whole.
  bool write_enclitics(const RawToken& token) {
    const Vocabulary& vocabulary = paragraph_.vocabulary;
    const bool is_other_word = token.word.is_known() && !token.word.is(WordInfo::kVerb);
    if (!token.is_letters() || is_other_word) return false;
    if (vocabulary.find(token.key).is_known() || is_entry(token.start, token.end)) return false;
    const std::string_view spelling = paragraph_.spelling(token);
    const std::vector<std::string> words = split_enclitics(vocabulary, spelling);
    if (words.empty()) return false;
    const bool is_slices = std::accumulate(words.begin(), words.end(), std::string()) == spelling;
    if (is_slices) {
      slice(token.start, token.end, words);
    } else {
      for (size_t i = 0; i < words.size(); ++i) {
        add(words[i], token.start, token.end, continuation_of(i));
      }
    }
    return true;
  }

  bool is_run_of_terminals(const RawToken& token) const {
    return token.is(Shape::kTerminal) && !is_entry(token.start, token.end) &&
           paragraph_.spelling(token).find_first_not_of("!?") == std::string_view::npos;
  }

  // Splits clitics off the end of an unknown token, one at a time: "Okafor'd've".
  void split_clitics(size_t start, size_t end, int max_clitics) {
    const Vocabulary& vocabulary = paragraph_.vocabulary;
    const std::string_view token = paragraph_.text.substr(start, end - start);
    const size_t host_size = max_clitics > 0 ? vocabulary.clitic_start(token) : token.size();
    if (host_size == token.size() || is_entry(start, end)) return add(start, end, kNewToken);
    const size_t host_end = start + host_size;
    const WordInfo host = vocabulary.find(vocabulary.key(token.substr(0, host_size)));
    if (!host.is_known()) {
      split_clitics(start, host_end, max_clitics - 1);
    } else if (host.expansion && vocabulary.expansion(host).is_slices &&
               vocabulary.expansion(host).is_certain) {
      slice(start, host_end, vocabulary.expansion(host).lower);
    } else {
      add(start, host_end, kNewToken);
    }
    add(host_end, end, kSameToken);
  }

  const Paragraph& paragraph_;
  const TokenRange tokens_;
  const size_t offset_;
  const bool has_clitics_;
  const bool has_enclitics_;
  const bool splits_terminals_;
  Document& out_;
};

}  // namespace

void write_words(const Paragraph& paragraph, size_t offset, bool after_blank_line, Document& out) {
  WordWriter writer(paragraph, offset, out);
  out.starts_paragraph.push_back(after_blank_line);
  for (size_t index = 0; index < paragraph.tokens.size(); ++index) {
    if (paragraph.tokens[index].starts_sentence) {
      out.sentences.end_sentence();
      out.starts_paragraph.push_back(false);
    }
    writer.write(index);
  }
  out.sentences.end_sentence();
}

}  // namespace hinshi
