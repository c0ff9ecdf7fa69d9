// Every native reader with every writer. Cutting the input into blocks must change nothing.
#include <cstdlib>

#include "formats/arrow.hpp"
#include "formats/converter.hpp"
#include "kernels/dispatch.hpp"
#include "tests/fuzz/fuzz.hpp"

using namespace hinshi;

namespace {

// Python decodes files, so a reader sees only well-formed UTF-8 and no carriage return.
std::string decoded(std::string_view bytes) {
  std::string text;
  for (size_t at = 0; at < bytes.size();) {
    const char32_t c = next_character(bytes, at);
    append_character(text, c == '\r' ? '\n' : c);
  }
  return text;
}

std::string numbered(const Output& out) {
  std::string bytes(out.numbered_size(1), '\0');
  out.copy_numbered(1, bytes.data());
  return bytes;
}

Layout layout_of(uint8_t bits) {
  const auto flag = [&](int bit) { return (bits >> bit & 1) != 0; };
  const Names stops = flag(0) ? Names{"."} : Names{};
  Layout layout;
  if (flag(1)) layout.conllu = {{"ID", "FORM", "NE"}, true};
  if (flag(2)) layout.conllu = {{"LEMMA", "FORM", "FEATS", "UPOS"}, true};
  if (flag(3)) layout.conllu.columns.pop_back();
  layout.items = {'/', "ab1", {"a"}, flag(1), stops};
  layout.vertical = {flag(1),
                     !flag(1) && flag(2),
                     size_t{1} + flag(3) + flag(4),
                     {"X"},
                     flag(5),
                     flag(6),
                     "w\tp",
                     {"t"},
                     stops,
                     {"s", "p"},
                     flag(7)};
  return layout;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const Engine engine(fuzz_model(), *supported_kernels().front());
  static const Pipeline pipeline(fuzz_model(), engine);
  if (size < 4) return 0;
  const auto from = static_cast<Format>(data[0] % 6), to = static_cast<Format>(data[1] % 8);
  const auto flag = [&](int bit) { return (data[2] >> bit & 1) != 0; };
  const Converter converter(pipeline,
                            {from, to, flag(1) ? kFeats : kUpos, flag(0), layout_of(data[3])});
  const std::string text = decoded({reinterpret_cast<const char*>(data) + 4, size - 4});

  Output whole, in_blocks;
  if (from == Format::kJsonl) {
    Record record;
    if (flag(3)) {
      record.text = text;
    } else {
      record.words.emplace();
      for (std::string_view rest = text; !rest.empty();) record.words->add_word(take(rest, ','));
    }
    converter.convert(record, whole);
    return 0;
  }
  try {
    converter.convert(text, whole);
  } catch (const FormatError&) {
    return 0;
  }
  arrow::sentences_of(converter, text);
  const std::string_view input = text;
  const auto cut = converter.cut(input.substr(0, input.size() * (data[2] >> 4) / 15));
  converter.convert(input.substr(0, cut.end), in_blocks);
  converter.convert(input.substr(cut.next), in_blocks, {}, CharacterOffsets(input)(cut.next));
  if (numbered(whole) != numbered(in_blocks)) std::abort();
  return 0;
}
