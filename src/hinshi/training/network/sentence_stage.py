"""The stage that sees the whole sentence, through gated scans."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

from hinshi.training.network.batch import REACH, InputSizes
from hinshi.training.network.embedding import Embedding, RecordRows
from hinshi.training.network.layers import (
    Activation,
    Dense,
    HiddenLayer,
    dropout,
    to_autocast_dtype,
)
from hinshi.training.network.rows import rows_of_words
from hinshi.training.network.scan import gated_scans
from hinshi.training.network.stages import SharedState, WindowScorer
from hinshi.training.settings import Layer, SentenceStage


class ScanBlock(nn.Module):
    """A residual block: `x + down(relu(up([scans(n), n])))`, where `n` is `x` normalized."""

    def __init__(self, settings: SentenceStage, hidden_units: int) -> None:
        super().__init__()
        self.normal = Activation(settings.units)
        self.scanned = Activation(2 * settings.scan_units)
        self.gates = Dense([self.normal], 4 * settings.scan_units)
        _open_gates(self.gates, settings.scan_units)
        layer = Layer("relu", hidden_units, dropout=settings.dropout)
        self.up = HiddenLayer([self.scanned, self.normal], layer)
        self.down = Dense([self.up.units], settings.units)

    def forward(self, x: Tensor, is_last: Tensor) -> Tensor:
        """Return `[scans(n), n]`. The caller applies `up` and `down`, perhaps to fewer words."""
        normalized = to_autocast_dtype(self.normal(_normalize(x)))
        scanned = self.scanned(gated_scans(self.gates(normalized), is_last))
        return torch.cat([scanned, normalized], dim=1)


class SentenceScorer(nn.Module):
    """The sentence stage: a pair of scans over the words' own rows, and then scan blocks."""

    def __init__(
        self,
        settings: SentenceStage,
        embedding: Embedding,
        window: WindowScorer,
        sizes: InputSizes,
        score_count: int,
    ) -> None:
        super().__init__()
        self.settings = settings
        # A word's row holds its input to the first scans, and then its own contribution to `x`.
        self._row_widths = [4 * settings.scan_units, settings.units]
        self.rows = RecordRows(embedding, sum(self._row_widths), sizes.direct_rows)
        _open_gates(self.rows.dense, settings.scan_units)
        self.scanned = Activation(2 * settings.scan_units)
        self.input = Dense([self.scanned, *window.layers.outputs], settings.units)
        blocks = [ScanBlock(settings, units) for units in settings.hidden_units]
        self.blocks = nn.ModuleList(blocks)
        # These make up `SharedState.sentence_units`.
        self.outputs = (blocks[-1].scanned, blocks[-1].normal)
        self.normal = Activation(settings.units)
        self.output = Dense([self.normal], score_count)

    def forward(self, state: SharedState, words: Tensor | None) -> Tensor:
        batch = state.batch
        is_last = batch.words[:, REACH + 1] == 0
        form_rows = to_autocast_dtype(self.rows(state.embeddings, batch))
        rows = rows_of_words(form_rows, batch.forms[:, REACH])
        rows = dropout(rows, self.settings.dropout, self.training)
        scan_inputs, x = rows.split(self._row_widths, dim=1)
        scanned = self.scanned(gated_scans(scan_inputs, is_last))
        x = x + self.input(torch.cat([scanned, to_autocast_dtype(state.window_units)], dim=1))

        for block in self.blocks:
            assert isinstance(block, ScanBlock)
            units = block(x, is_last)
            state.sentence_units = units
            # No word reads another after the last scans, so the rest is needed only for `words`.
            kept = words if block is self.blocks[-1] else None
            x = rows_of_words(x, kept) + block.down(block.up(rows_of_words(units, kept)))
        scores: Tensor = self.output(self.normal(_normalize(x)))
        return scores


def _normalize(x: Tensor) -> Tensor:
    return functional.layer_norm(x, x.shape[1:])


@torch.no_grad()
def _open_gates(layer: Dense, scan_units: int) -> None:
    """Make a new scan keep most of its state, so that distant words get a gradient."""
    layer.bias[: 2 * scan_units] += 1
