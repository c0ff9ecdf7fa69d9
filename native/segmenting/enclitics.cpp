#include "segmenting/enclitics.hpp"

#include <algorithm>

namespace hinshi {
namespace {

constexpr int kMaxEnclitics = 2;
constexpr size_t kMaxTokenBytes = 64;
// If a host has a usual verb ending of at least this many bytes, it need not be a known verb.
constexpr size_t kMinReliableEndingBytes = 4;
constexpr size_t kMinNounHostBytes = 5;
constexpr char32_t kAcute = 0x301;

// Whether the text is longer than the ending, and ends with it once it is folded.
bool ends_with(std::string_view text, std::string_view folded) {
  size_t position = text.size();
  for (size_t rest = folded.size(); rest > 0;) {
    if (position == 0 ||
        fold(previous_character(text, position)) != previous_character(folded, rest)) {
      return false;
    }
  }
  return position > 0;
}

// Returns where the ending starts in the text. It counts characters, since folding may change
// bytes.
size_t start_of(std::string_view text, std::string_view ending) {
  size_t position = text.size();
  for (size_t rest = ending.size(); rest > 0;) {
    previous_character(ending, rest);
    previous_character(text, position);
  }
  return position;
}

// Removes acute accents. A verb gains one to keep its stress when a pronoun adds a syllable.
std::string without_accents(std::string_view word) {
  std::string plain;
  for (size_t position = 0; position < word.size();) {
    char32_t c = next_character(word, position);
    if (c >= 0x80) {
      for (const char32_t vowel : std::u32string_view(U"aeiouAEIOU")) {
        if (composed(vowel, kAcute) == c) c = vowel;
      }
    }
    if (c != kAcute) append_character(plain, c);
  }
  return plain;
}

// Returns the verb that is spelled as `host` before an enclitic, or an empty string.
std::string verb_of(const Vocabulary& vocabulary, std::string_view host) {
  const auto find = [&](std::string_view word) {
    const Key key = vocabulary.key(word);
    const WordInfo known = vocabulary.find(key);
    return known.is_known() ? known : vocabulary.find_rare(key);
  };
  const std::string plain = without_accents(host);
  for (const std::string& ending : vocabulary.enclitic_hosts()) {
    if (!ends_with(plain, ending)) continue;
    if (ending.size() >= kMinReliableEndingBytes) return plain;
    if (find(host).is(WordInfo::kVerb)) return std::string(host);
  }
  if (plain == host) return "";
  // The imperative may be known only as a noun, like "ayuda" in "ayúdame".
  const WordInfo word = find(plain);
  const bool may_be_noun = word.is(WordInfo::kSeenLower) && plain.size() >= kMinNounHostBytes;
  return word.is(WordInfo::kVerb) || may_be_noun ? plain : "";
}

bool ends_with_letter(std::string_view text) {
  size_t end = text.size();
  return is_between(previous_character(text, end), Category::Lu, Category::Mn);
}

std::vector<std::string> split(const Vocabulary& vocabulary, std::string_view token,
                               int max_enclitics) {
  for (const std::string& enclitic : vocabulary.enclitics()) {
    if (!ends_with(token, enclitic)) continue;
    const std::string_view host = token.substr(0, start_of(token, enclitic));
    size_t start = host.size();
    const bool has_hyphen = enclitic[0] == '-';
    if (has_hyphen) next_character(token, start);
    if (start == token.size() || !ends_with_letter(host)) continue;
    std::vector<std::string> words;
    if (max_enclitics > 1) words = split(vocabulary, host, max_enclitics - 1);
    if (words.empty()) words = {has_hyphen ? std::string(host) : verb_of(vocabulary, host)};
    if (words[0].empty()) continue;
    words.emplace_back(token.substr(start));
    return words;
  }
  return {};
}

}  // namespace

std::vector<std::string> split_enclitics(const Vocabulary& vocabulary, std::string_view token) {
  if (token.size() > kMaxTokenBytes) return {};
  return split(vocabulary, token, kMaxEnclitics);
}

}  // namespace hinshi
