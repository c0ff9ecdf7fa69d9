"""How far a word's neighbours bear out the tags that a glance at the word alone gives it."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

from hinshi import _native
from hinshi.training.keys import REACH

RADIUS, WIDTH = _native.SUPPORT_RADIUS, _native.SUPPORT_WIDTH
PLACES = [REACH + offset for offset in range(-RADIUS, RADIUS + 1) if offset]


def best_tags(scores: Tensor, sizes: list[int]) -> Tensor:
    """For each word, the places of its best UPOS and XPOS among the scores."""
    upos, xpos = scores.detach().split(sizes, 1)
    return torch.stack([upos.argmax(1), sizes[0] + xpos.argmax(1)], 1)


def lead(scores: Tensor, sizes: list[int]) -> Tensor:
    """That of the best tag over the runner-up, in the column where it is smaller."""
    columns = [each for each in scores.detach().split(sizes, 1) if each.shape[1] > 1]
    tops = [column.topk(2).values for column in columns]
    gaps = [top[:, 0] - top[:, 1] for top in tops]
    return torch.stack(gaps).amin(0) if gaps else torch.zeros(len(scores))


class Support(nn.Module):
    """A word's query times its neighbours' keys, which is added to the glance's lead.

    The sum is trained to be the log odds that a closer look would change nothing.
    """

    def __init__(self, values: int, scores: int) -> None:
        super().__init__()
        self.keys = nn.Linear(values, WIDTH)
        # The last output is a constant term.
        self.query = nn.Linear(values, WIDTH + 1)
        self.query_of_tag = nn.Parameter(torch.zeros(scores, WIDTH + 1))
        nn.init.zeros_(self.query.weight)

    def forward(self, values: Tensor, windows: Tensor, tags: Tensor) -> tuple[Tensor, Tensor]:
        """Each word's support, and each form's keys."""
        values = values.detach()  # It learns from the tagger, and takes none of its capacity.
        keys = self.keys(values)
        picked = windows[:, PLACES] * len(PLACES) + torch.arange(len(PLACES))
        around = functional.embedding(picked, keys.view(-1, WIDTH // len(PLACES))).flatten(1)
        query = functional.embedding(windows[:, REACH], self.query(values))
        query = query + functional.embedding_bag(tags, self.query_of_tag, mode="sum")
        return (query[:, :-1] * around).sum(1) + query[:, -1], keys
