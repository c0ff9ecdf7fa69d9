// The last stage at the accurate effort. It reads the whole sentence through gated scans.
// docs/how-it-works.md gives the equations, and training/network/sentence_stage.py has the same
// network in floats.
//
// Up to the last block's scans, every word of a sentence must be computed. After them, only the
// undecided words are.
#pragma once

#include "tagging/stages/window_stage.hpp"

namespace hinshi {

// It is also the head's reader. It provides the input of the last block's `up` layer, followed by
// the word's embedding.
class SentenceStage : public Stage, public InputReader {
 public:
  SentenceStage(const NetworkParts& parts, const WindowStage& window);

  void write_records(const NewWords& words, WordBlock& block) const override;
  void add_scores(WordBlock& block, const SlotList& words) const override;

  size_t width() const override { return read_width() + embedding_units_; }
  void prepare(WordBlock& block, const SlotList& words) const override;
  void read(WordBlock& block, const Slot* slots, size_t count) const override;

 private:
  struct ScanBlock {
    Activation normal;   // Quantizes the layer norm of `x`.
    Activation scanned;  // Quantizes the states of the scans.
    Dense gates;         // From the normalized `x` to the gates and inputs of the scans.
    Layer up;            // From the states and the normalized `x` to a hidden layer.
    Dense down;          // From that layer to what the block adds to `x`.
  };

  // A row of `WordBlock::sentence_units` holds a word's scan states, followed by its normalized
  // `x`.
  size_t read_width() const { return scanned_.units() + normal_.units(); }
  void scan_sentences(WordBlock& block, const Slot* slots, size_t count) const;
  void compute_gates(size_t block_index, WordBlock& block, size_t count) const;
  void scan(const Activation& scanned, WordBlock& block, const Slot* slots, size_t count) const;

  const WindowStage& window_;
  const size_t embedding_units_;
  const Activation scanned_;  // Quantizes the states of the first scans.
  const Activation normal_;   // Quantizes the last layer norm of `x`.
  const RecordRows rows_;     // The gates and inputs of the first scans, followed by a term of `x`.
  const Dense input_;
  const Dense output_;
  std::vector<ScanBlock> blocks_;
};

}  // namespace hinshi
