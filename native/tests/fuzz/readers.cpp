// Fuzzes every native reader with every writer. Splitting the input into blocks must not change the
// output.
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
  for (size_t index = 0; index < bytes.size();) {
    const char32_t c = next_character(bytes, index);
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
  const StringSet stops = flag(0) ? StringSet{"."} : StringSet{};
  Layout layout;
  if (flag(1)) layout.conllu = {{"ID", "FORM", "NE"}, true};
  if (flag(2)) layout.conllu = {{"LEMMA", "FORM", "FEATS", "UPOS"}, true};
  if (flag(3)) layout.conllu.columns.pop_back();
  layout.items = {'/', "ab1", {"a"}, flag(1), stops};
  VerticalLayout& vertical = layout.vertical;
  vertical.tabbed = flag(1);
  vertical.spaced = !flag(1) && flag(2);
  if (flag(3)) ++vertical.width;
  if (flag(4)) ++vertical.width;
  vertical.tags = {"X"};
  vertical.quotes_some = flag(5);
  vertical.quotes_all = flag(6);
  vertical.header = "w\tp";
  vertical.titles = {"t"};
  vertical.full_stops = stops;
  vertical.elements = {"s", "p"};
  vertical.blank_lines_end = flag(7);
  return layout;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const Engine engine(fuzz_model(), *supported_kernels().front());
  static const Pipeline pipeline(fuzz_model(), engine);
  // The first four bytes choose the formats, the options and the layout. The rest is the input.
  if (size < 4) return 0;
  const auto from = static_cast<Format>(data[0] % 6);
  const auto to = static_cast<Format>(data[1] % 8);
  const auto flag = [&](int bit) { return (data[2] >> bit & 1) != 0; };
  const Converter converter(pipeline,
                            {from, to, flag(1) ? kFeats : kUpos, flag(0), layout_of(data[3])});
  const std::string text = decoded({reinterpret_cast<const char*>(data) + 4, size - 4});

  Output whole;
  Output in_blocks;
  if (from == Format::kJsonl) {
    InputRecord record;
    if (flag(3)) {
      record.text = text;
    } else {
      record.words.emplace();
      for (std::string_view rest = text; !rest.empty();) {
        record.words->add_word(take_until(rest, ','));
      }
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
  const auto split = converter.find_split(input.substr(0, input.size() * (data[2] >> 4) / 15));
  converter.convert(input.substr(0, split.end), in_blocks);
  converter.convert(input.substr(split.next), in_blocks, {}, CharacterOffsets(input)(split.next));
  if (numbered(whole) != numbered(in_blocks)) std::abort();
  return 0;
}
