"""The stage that sees the whole sentence, through gated scans."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

from hinshi.training import settings
from hinshi.training.network.batch import REACH, InputSizes
from hinshi.training.network.embedding import Embedding, RecordRows
from hinshi.training.network.layers import Activation, Dense, HiddenLayer, dropout, lowered
from hinshi.training.network.rows import of_words
from hinshi.training.network.scan import gated_scans
from hinshi.training.network.stages import State, WindowStage


class ScanBlock(nn.Module):
    """`x + down(relu(up([scans(n), n])))`, where `n` is `x` normalised."""

    def __init__(self, stage: settings.SentenceStage, hidden_units: int) -> None:
        super().__init__()
        self.normal, self.scanned = Activation(stage.units), Activation(2 * stage.scan_units)
        self.gates = Dense([self.normal], 4 * stage.scan_units)
        _open_gates(self.gates, stage.scan_units)
        layer = settings.Layer("relu", hidden_units, dropout=stage.dropout)
        self.up = HiddenLayer([self.scanned, self.normal], layer)
        self.down = Dense([self.up.units], stage.units)

    def forward(self, x: Tensor, is_last: Tensor) -> Tensor:
        """What `up` reads."""
        normal = lowered(self.normal(_normalised(x)))
        return torch.cat([self.scanned(gated_scans(self.gates(normal), is_last)), normal], 1)


class SentenceStage(nn.Module):
    def __init__(
        self,
        stage: settings.SentenceStage,
        embedding: Embedding,
        window: WindowStage,
        sizes: InputSizes,
        scores: int,
    ) -> None:
        super().__init__()
        self.stage = stage
        # The input of a first pair of scans, and the word's own share of `x`.
        self.rows = RecordRows(embedding, 4 * stage.scan_units + stage.units, sizes.direct_rows)
        _open_gates(self.rows.dense, stage.scan_units)
        self.scanned = Activation(2 * stage.scan_units)
        self.input = Dense([self.scanned, *window.layers.outputs], stage.units)
        blocks = [ScanBlock(stage, units) for units in stage.hidden_units]
        self.blocks = nn.ModuleList(blocks)
        self.outputs = blocks[-1].scanned, blocks[-1].normal  # in `State.sentence_units`
        self.normal = Activation(stage.units)
        self.output = Dense([self.normal], scores)

    def forward(self, state: State, words: Tensor | None) -> Tensor:
        batch, stage = state.batch, self.stage
        is_last = batch.words[:, REACH + 1] == 0
        rows = of_words(lowered(self.rows(state.embeddings, batch)), batch.forms[:, REACH])
        rows = dropout(rows, stage.dropout, self.training)
        sums, x = rows.split([4 * stage.scan_units, stage.units], 1)
        scanned = self.scanned(gated_scans(sums, is_last))
        x = x + self.input(torch.cat([scanned, lowered(state.window_units)], 1))
        for block in self.blocks:
            assert isinstance(block, ScanBlock)
            read = state.sentence_units = block(x, is_last)
            # No word reads another after the last scans, so the rest is only for those in doubt.
            wanted = words if block is self.blocks[-1] else None
            x = of_words(x, wanted) + block.down(block.up(of_words(read, wanted)))
        scores: Tensor = self.output(self.normal(_normalised(x)))
        return scores


def _normalised(x: Tensor) -> Tensor:
    return functional.layer_norm(x, x.shape[1:])


@torch.no_grad()
def _open_gates(layer: Dense, scan_units: int) -> None:
    """A scan starts by keeping most of its state, so that far words get a gradient."""
    layer.bias[: 2 * scan_units] += 1
