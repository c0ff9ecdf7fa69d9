"""The confusion matrix as a picture. This needs matplotlib (extra `plot`)."""

from __future__ import annotations

from collections import Counter

from matplotlib.colors import PowerNorm

from hinshi.display import printable
from hinshi.evaluation.scores import TagScores
from hinshi.io.files import FilePath
from hinshi.plots import drawing

MOST_TAGS = 30
LONGEST_LABEL = 80  # A bundle of features is long.
CELL_INCHES = 0.42


def plot_confusions(scores: TagScores, path: FilePath, title: str = "Confusions") -> None:
    """Draws the tags with the most mistakes. Colour shows mistakes only, which hits would drown."""
    involved = Counter(dict.fromkeys(scores.tags, 0))
    for pair, count in scores.confusions.items():
        involved.update(dict.fromkeys(pair, count))
    tags = sorted(tag for tag, _ in involved.most_common(MOST_TAGS))
    if len(tags) < len(involved):
        title += f": the {len(tags)} of {len(involved):,} tags with the most mistakes"
    counts = [[scores.confusions[gold, predicted] for predicted in tags] for gold in tags]
    most = max(scores.confusions.values(), default=1)
    labels = [printable(tag)[:LONGEST_LABEL] for tag in tags]

    side = 2 + CELL_INCHES * len(tags)
    with drawing(path, (side, side)) as figure:
        axes = figure.subplots()
        axes.imshow(counts, cmap="Reds", norm=PowerNorm(0.5, 0, most))
        axes.set(title=title, xlabel="predicted", ylabel="gold")
        axes.set_xticks(range(len(tags)), labels, rotation=90)
        axes.set_yticks(range(len(tags)), labels)
        for y, row in enumerate(counts):
            for x, count in enumerate(row):
                colour = "white" if count > most / 3 else "black"
                if x == y and tags[x] in scores.tags:
                    count, colour = scores.tags[tags[x]].correct, "grey"
                if count:
                    axes.text(x, y, str(count), color=colour, size=8, ha="center", va="center")
