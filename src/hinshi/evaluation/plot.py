"""Drawing a confusion matrix. This needs matplotlib (extra `plot`)."""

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
MARGIN_INCHES = 2


def plot_confusions(scores: TagScores, path: FilePath, title: str = "Confusions") -> None:
    """Draw the confusion matrix of the tags with the most mistakes.

    Args:
        scores: One of the values of `Evaluation.tagsets`.
        path: The image to write. Its name must end in .png, .svg or .pdf.
        title: The text above the matrix.
    """
    mistake_counts = _count_mistakes_by_tag(scores)
    tags = sorted(tag for tag, _ in mistake_counts.most_common(MAX_TAGS))
    if len(tags) < len(mistake_counts):
        title += f": the {len(tags)} of {len(mistake_counts):,} tags with the most mistakes"
    # Only mistakes are colored, since the correct tags on the diagonal would dominate.
    counts = [[scores.confusions[gold, predicted] for predicted in tags] for gold in tags]
    max_count = max(scores.confusions.values(), default=1)
    labels = [printable(tag)[:MAX_LABEL_LENGTH] for tag in tags]

    side = MARGIN_INCHES + CELL_INCHES * len(tags)
    with drawing(path, (side, side)) as figure:
        axes = figure.subplots()
        # With square roots, small counts are still visible.
        axes.imshow(counts, cmap="Reds", norm=PowerNorm(gamma=0.5, vmin=0, vmax=max_count))
        axes.set(title=title, xlabel="predicted", ylabel="gold")
        axes.set_xticks(range(len(tags)), labels, rotation=90)
        axes.set_yticks(range(len(tags)), labels)
        for y, row in enumerate(counts):
            for x, count in enumerate(row):
                is_dark_cell = count > max_count / 3
                color = "white" if is_dark_cell else "black"
                if x == y and tags[x] in scores.tags:
                    count = scores.tags[tags[x]].correct
                    color = "grey"
                if count:
                    axes.text(x, y, str(count), color=color, size=8, ha="center", va="center")


def _count_mistakes_by_tag(scores: TagScores) -> Counter[str]:
    """Count the mistakes in which each tag is the gold or the predicted one."""
    counts = Counter(dict.fromkeys(scores.tags, 0))
    for (gold, predicted), count in scores.confusions.items():
        counts[gold] += count
        counts[predicted] += count
    return counts
