"""The confusion matrix as a picture. This needs matplotlib (extra `plot`)."""

from __future__ import annotations

from collections import Counter

from matplotlib.colors import PowerNorm

from hinshi.display.terminal import printable
from hinshi.evaluation.scores import TagScores
from hinshi.io.figures import drawing
from hinshi.io.files import FilePath

MAX_TAGS = 30
MAX_LABEL_LENGTH = 80  # A bundle of features is long.
CELL_INCHES = 0.42


def plot_confusions(scores: TagScores, path: FilePath, title: str = "Confusions") -> None:
    """Draws the tags with the most mistakes. The diagonal is not coloured, as it would dominate."""
    mistake_counts = Counter(dict.fromkeys(scores.tags, 0))
    for pair, count in scores.confusions.items():
        mistake_counts.update(dict.fromkeys(pair, count))
    tags = sorted(tag for tag, _ in mistake_counts.most_common(MAX_TAGS))
    if len(tags) < len(mistake_counts):
        title += f": the {len(tags)} of {len(mistake_counts):,} tags with the most mistakes"
    counts = [[scores.confusions[gold, predicted] for predicted in tags] for gold in tags]
    max_count = max(scores.confusions.values(), default=1)
    labels = [printable(tag)[:MAX_LABEL_LENGTH] for tag in tags]

    side = 2 + CELL_INCHES * len(tags)
    with drawing(path, (side, side)) as figure:
        axes = figure.subplots()
        axes.imshow(counts, cmap="Reds", norm=PowerNorm(0.5, 0, max_count))
        axes.set(title=title, xlabel="predicted", ylabel="gold")
        axes.set_xticks(range(len(tags)), labels, rotation=90)
        axes.set_yticks(range(len(tags)), labels)
        for y, row in enumerate(counts):
            for x, count in enumerate(row):
                colour = "white" if count > max_count / 3 else "black"
                if x == y and tags[x] in scores.tags:
                    count = scores.tags[tags[x]].correct
                    colour = "grey"
                if count:
                    axes.text(x, y, str(count), color=colour, size=8, ha="center", va="center")
