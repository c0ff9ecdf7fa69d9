// The stage that sees the whole sentence, through gated scans. training/network/sentence_stage.py
// has the same in floats.
//
// A word in doubt needs every word of its sentence up to the last scans, and only itself after.
#pragma once

#include "tagging/stages/window_stage.hpp"

namespace hinshi {

// As a reader, it gives what the last block reads, and then the word's embedding.
class SentenceStage : public Stage, public Reader {
 public:
  SentenceStage(const StageInputs& from, const WindowStage& window);

  void write_records(const NewWords& words, Block& block) const override;
  void add_scores(Block& block, const Slots& words) const override;

  size_t width() const override { return read_width() + embedding_units_; }
  void prepare(Block& block, const Slots& words) const override;
  void read(Block& block, const Slot* slots, size_t count) const override;

 private:
  struct ScanBlock {
    Activation normal, scanned;
    Dense gates;
    Layer up;
    Dense down;
  };

  // A row of `Block::sentence_units` holds a word's scanned states, and then its normalised `x`.
  size_t read_width() const { return scanned_.units() + normal_.units(); }
  void scan_sentences(Block& block, const Slot* slots, size_t count) const;
  void scan(const Activation& scanned, Block& block, const Slot* slots, size_t count) const;

  const WindowStage& window_;
  const size_t embedding_units_;
  const Activation scanned_, normal_;
  const RecordRows rows_;
  const Dense input_, output_;
  std::vector<ScanBlock> blocks_;
};

}  // namespace hinshi
