"""Fine-tune a transformer on treebanks, as a teacher. Run the same command again to resume."""

from __future__ import annotations

import argparse
import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from tqdm import tqdm

from hinshi import InputError
from hinshi.io.files import replacing
from recipes.distil.batching import Span, shuffled_batches, word_indices
from recipes.distil.examples import (
    COLUMNS,
    STARTS,
    LabelledSentence,
    LabelledWord,
    as_characters,
    read_examples,
    with_noise,
)
from recipes.distil.transformer import LABELS_FILE, Teacher

UNLABELLED = -1
WARM_UP_FRACTION = 0.06  # The learning rate rises over this fraction of the steps.
HEAD_RATE_FACTOR = 10  # The heads start from nothing, so they learn faster than the transformer.
MAX_GRADIENT_NORM = 1.0
CHECKPOINT_FILE = "checkpoint.pt"
FINGERPRINT_FILE = "run.txt"  # It identifies the data and options that a folder was made with.
# These options are left out of the fingerprint. The files count by their content instead.
UNFINGERPRINTED_OPTIONS = ("train", "extra", "dev", "output", "checkpoint_steps")

Examples = list[LabelledSentence]  # The sentences of one treebank.


class TrainingPlan(NamedTuple):
    """Every step of a run. The tensors have an item for each word of all its epochs."""

    steps: list[list[Span]]
    labels: dict[str, Tensor]
    treebanks: Tensor


def train(treebanks: list[Examples], options: argparse.Namespace) -> None:
    labels = collect_labels(treebanks)
    torch.manual_seed(options.seed)
    teacher = Teacher(options.base, labels, options.layers, extra_treebanks=len(treebanks) - 1)
    fine_tune(teacher, plan_steps(teacher, treebanks, options), options)


def collect_labels(treebanks: list[Examples]) -> dict[str, list[str]]:
    """Return each column's labels, which are those of the main treebank.

    The other treebanks add only new combinations of the main one's features.
    """
    main_treebank, *other_treebanks = treebanks
    labels: dict[str, set[str]] = defaultdict(set)
    for word in _words_of(main_treebank):
        for column, label in word.labels.items():
            labels[column].add(label)
    features = {feature for bundle in labels.get("feats", ()) for feature in bundle.split("|")}
    for treebank in other_treebanks:
        for word in _words_of(treebank):
            bundle = word.labels.get("feats")
            if bundle and features.issuperset(bundle.split("|")):
                labels["feats"].add(bundle)
    return {column: sorted(labels[column]) for column in (*COLUMNS, STARTS) if column in labels}


def plan_steps(
    teacher: Teacher, treebanks: list[Examples], options: argparse.Namespace
) -> TrainingPlan:
    """Plan all batches. The last epochs have only the main treebank, so its conventions win."""
    mixed = [sentence for treebank in treebanks for sentence in treebank]
    epochs = [mixed] * options.mixed_epochs + [treebanks[0]] * options.main_epochs
    random = Random(options.seed)
    steps = []
    words: list[LabelledWord] = []
    for epoch in epochs:
        sentences = with_noise(epoch, random)
        spans = teacher.spans(_forms_of(sentences), first_word=len(words))
        steps += shuffled_batches(spans, options.batch, random)
        words += _words_of(sentences)

    labels = {}
    for column, names in teacher.labels.items():
        indices = {name: index for index, name in enumerate(names)}
        word_labels = [indices.get(word.labels.get(column), UNLABELLED) for word in words]
        labels[column] = torch.tensor(word_labels)
    word_treebanks = torch.tensor([word.treebank for word in words])
    return TrainingPlan(steps[: options.steps], labels, word_treebanks)


def fine_tune(teacher: Teacher, plan: TrainingPlan, options: argparse.Namespace) -> None:
    body = [parameter for parameter in teacher.encoder.parameters() if parameter.requires_grad]
    heads = [*teacher.head.parameters(), *teacher.extra_heads.parameters()]
    optimizer = torch.optim.AdamW([{"params": body}, {"params": heads}], fused=True)
    checkpoint = options.output / CHECKPOINT_FILE
    steps_done = _resume(checkpoint, teacher, optimizer) if checkpoint.exists() else 0
    step_count = len(plan.steps)

    teacher.train()
    body_group, head_group = optimizer.param_groups
    steps = range(steps_done, step_count)
    for step in tqdm(steps, initial=steps_done, total=step_count, disable=None):
        torch.manual_seed(options.seed + step)  # A resumed run then has the same dropout.
        rate_factor = _rate_factor(step, step_count)
        body_group["lr"] = options.learning_rate * rate_factor
        head_group["lr"] = options.learning_rate * HEAD_RATE_FACTOR * rate_factor
        _loss(teacher, plan, step).backward()
        torch.nn.utils.clip_grad_norm_(body + heads, MAX_GRADIENT_NORM)
        optimizer.step()
        optimizer.zero_grad()
        if (step + 1) % options.checkpoint_steps == 0:
            _save_checkpoint(checkpoint, teacher, optimizer, steps_done=step + 1)
    teacher.save(options.output)
    checkpoint.unlink(missing_ok=True)


def claim_folder(treebanks: list[Examples], options: argparse.Namespace) -> None:
    """Create the output folder, or check that the work in it belongs to this run."""
    settings = {
        name: value for name, value in vars(options).items() if name not in UNFINGERPRINTED_OPTIONS
    }
    fingerprint = hashlib.sha256(ascii((settings, treebanks)).encode()).hexdigest()
    path = options.output / FINGERPRINT_FILE
    has_work = any((options.output / name).exists() for name in (CHECKPOINT_FILE, LABELS_FILE))
    is_same_run = path.exists() and path.read_text() == fingerprint
    if has_work and not is_same_run:
        raise InputError(options.output, None, "made with other data or options; delete it first")
    options.output.mkdir(parents=True, exist_ok=True)
    path.write_text(fingerprint)


def print_scores(teacher: Teacher, dev: Examples) -> None:
    for column, predictions in teacher.likeliest(_forms_of(dev), k=1).items():
        is_correct = []
        for word, [(predicted, _)] in zip(_words_of(dev), predictions, strict=True):
            if column in word.labels:
                is_correct.append(word.labels[column] == predicted)
        if is_correct:
            print(f"dev {column.upper()} {100 * sum(is_correct) / len(is_correct):.2f}")


def _words_of(sentences: Examples) -> Iterator[LabelledWord]:
    for sentence in sentences:
        yield from sentence


def _forms_of(sentences: Examples) -> list[list[str]]:
    return [[word.form for word in sentence] for sentence in sentences]


def _rate_factor(step: int, step_count: int) -> float:
    """Return the learning rate's factor, which rises linearly to 1 and then falls to 0."""
    rising = (step + 1) / step_count / WARM_UP_FRACTION
    falling = (1 - step / step_count) / (1 - WARM_UP_FRACTION)
    return min(rising, falling, 1)


def _loss(teacher: Teacher, plan: TrainingPlan, step: int) -> Tensor:
    """Return the cross-entropy per word of one step, summed over the columns."""
    batch = plan.steps[step]
    words = word_indices(batch)
    loss = 0
    for column, scores in teacher(batch, plan.treebanks[words]).items():
        targets = plan.labels[column][words].to(scores.device)
        loss += cross_entropy(scores, targets, ignore_index=UNLABELLED, reduction="sum")
    return loss / len(words)


def _save_checkpoint(
    path: Path, teacher: Teacher, optimizer: torch.optim.Optimizer, steps_done: int
) -> None:
    state = {
        "done": steps_done,
        "teacher": teacher.state_dict(),
        "optimizer": optimizer.state_dict(),
    }
    with replacing(path) as file:
        torch.save(state, file)


def _resume(path: Path, teacher: Teacher, optimizer: torch.optim.Optimizer) -> int:
    """Load a checkpoint, and return how many steps it has done."""
    state = torch.load(path, map_location="cpu", weights_only=True)
    teacher.load_state_dict(state["teacher"])
    optimizer.load_state_dict(state["optimizer"])
    return state["done"]


def parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path, help="the main treebank, whose conventions win")
    parser.add_argument("--extra", type=Path, action="append", default=[], help="another treebank")
    parser.add_argument(
        "--dev", type=Path, required=True, help="a treebank to score the teacher on"
    )
    parser.add_argument("-o", "--output", type=Path, required=True, help="the teacher's folder")
    parser.add_argument(
        "--base", required=True, help="a name or a folder, such as FacebookAI/roberta-base"
    )
    parser.add_argument("--layers", type=int, help="keep only this many of its first layers")
    parser.add_argument(
        "--characters", action="store_true", help="tag characters, and learn where words start"
    )
    parser.add_argument(
        "--extra-sentences", type=int, help="use only this many sentences of each extra treebank"
    )
    parser.add_argument("--mixed-epochs", type=int, default=1, help="epochs on all the treebanks")
    parser.add_argument("--main-epochs", type=int, default=1, help="epochs on the main one alone")
    parser.add_argument("--steps", type=int, help="take only this many steps, for a trial")
    parser.add_argument("--batch", type=int, default=768, help="the number of subwords in a step")
    parser.add_argument("--learning-rate", type=float, default=8e-5)
    parser.add_argument("--checkpoint-steps", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    return parser.parse_args(argv)


def main(argv: Sequence[str] | None = None) -> None:
    options = parse_arguments(argv)
    dev = read_examples(options.dev)
    treebanks = [read_examples(options.train)]
    for number, path in enumerate(options.extra, start=1):
        treebanks.append(read_examples(path, number)[: options.extra_sentences])
    if options.characters:
        dev = as_characters(dev)
        treebanks = [as_characters(treebank) for treebank in treebanks]

    claim_folder(treebanks, options)
    if (options.output / LABELS_FILE).exists():
        print(f"{options.output} is finished already")
    else:
        train(treebanks, options)
    print_scores(Teacher.load(options.output), dev)


if __name__ == "__main__":
    main()
