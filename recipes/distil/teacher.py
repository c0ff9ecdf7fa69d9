"""Fine-tune a transformer on treebanks, as a teacher. Run the same command again to resume."""

from __future__ import annotations

import argparse
import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from tqdm import tqdm

from hinshi import InputError
from hinshi.io.files import replacing
from recipes.distil.batching import Span, shuffled_batches, word_numbers
from recipes.distil.examples import COLUMNS, STARTS, Word, as_characters, read_examples, with_noise
from recipes.distil.transformer import LABELS_FILE, Teacher

UNLABELLED = -1
WARM_UP = 0.06  # The share of the steps over which the learning rate rises.
HEAD_RATE_FACTOR = 10  # The heads start from nothing, so they learn faster than the transformer.
RUN_FILE = "run.txt"  # The fingerprint of the data and options behind a folder.

Treebank = list[list[Word]]


class Plan(NamedTuple):
    """Every step of a run. The tensors have an item for each word of all its epochs."""

    steps: list[list[Span]]
    labels: dict[str, Tensor]
    treebanks: Tensor


def plan_steps(teacher: Teacher, treebanks: list[Treebank], options: argparse.Namespace) -> Plan:
    """The last epochs have the main treebank alone, so that its conventions win."""
    mixed = [sentence for treebank in treebanks for sentence in treebank]
    rng, steps, words = Random(options.seed), [], []
    for epoch in [mixed] * options.mixed_epochs + [treebanks[0]] * options.main_epochs:
        sentences, start = with_noise(epoch, rng), len(words)
        spans = [
            span._replace(words=range(start + span.words.start, start + span.words.stop))
            for span in teacher.spans([[word.form for word in each] for each in sentences])
        ]
        steps += shuffled_batches(spans, options.batch, rng)
        words += (word for sentence in sentences for word in sentence)
    labels = {}
    for name, known in teacher.labels.items():
        numbers = {label: number for number, label in enumerate(known)}
        labels[name] = torch.tensor(
            [numbers.get(word.labels.get(name), UNLABELLED) for word in words]
        )
    return Plan(steps[: options.steps], labels, torch.tensor([word.treebank for word in words]))


def fine_tune(teacher: Teacher, plan: Plan, options: argparse.Namespace) -> None:
    body = [parameter for parameter in teacher.encoder.parameters() if parameter.requires_grad]
    heads = [*teacher.head.parameters(), *teacher.extra_heads.parameters()]
    optimiser = torch.optim.AdamW([{"params": body}, {"params": heads}], fused=True)
    checkpoint, done, total = options.output / "checkpoint.pt", 0, len(plan.steps)
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location="cpu", weights_only=True)
        teacher.load_state_dict(state["teacher"])
        optimiser.load_state_dict(state["optimiser"])
        done = state["done"]
        del state

    teacher.train()
    for step in tqdm(range(done, total), initial=done, total=total, disable=None):
        torch.manual_seed(options.seed + step)  # A resumed run then drops the same units out.
        share = min((step + 1) / total / WARM_UP, (1 - step / total) / (1 - WARM_UP), 1)
        for group, factor in zip(optimiser.param_groups, (1, HEAD_RATE_FACTOR), strict=True):
            group["lr"] = options.learning_rate * factor * share
        words, loss = word_numbers(plan.steps[step]), 0
        for name, scores in teacher(plan.steps[step], plan.treebanks[words]).items():
            right = plan.labels[name][words].to(scores.device)
            loss += cross_entropy(scores, right, ignore_index=UNLABELLED, reduction="sum")
        (loss / len(words)).backward()
        torch.nn.utils.clip_grad_norm_(body + heads, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        if (step + 1) % options.checkpoint_steps == 0:
            state = {"teacher": teacher.state_dict(), "optimiser": optimiser.state_dict()}
            with replacing(checkpoint) as file:
                torch.save({"done": step + 1, **state}, file)
    teacher.save(options.output)
    checkpoint.unlink(missing_ok=True)


def claim_folder(treebanks: list[Treebank], options: argparse.Namespace) -> None:
    """Refuses to go on with, or to take as finished, the work of another run."""
    others = {"train", "extra", "dev", "output", "checkpoint_steps"}
    settings = {name: value for name, value in vars(options).items() if name not in others}
    run = hashlib.sha256(ascii((settings, treebanks)).encode()).hexdigest()
    record = options.output / RUN_FILE
    has_work = any((options.output / name).exists() for name in ("checkpoint.pt", LABELS_FILE))
    if has_work and not (record.exists() and record.read_text() == run):
        raise InputError(options.output, None, "made with other data or options; delete it first")
    options.output.mkdir(parents=True, exist_ok=True)
    record.write_text(run)


def labels_of(treebanks: list[Treebank]) -> dict[str, list[str]]:
    """The main treebank's. Others add only new bundles of its features."""
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for word in chain.from_iterable(treebanks[0]):
        for name, label in word.labels.items():
            uses[name][label] += 1
    features = {feature for bundle in uses.get("feats", ()) for feature in bundle.split("|")}
    for word in chain.from_iterable(chain(*treebanks[1:])):
        if (bundle := word.labels.get("feats")) and features.issuperset(bundle.split("|")):
            uses["feats"][bundle] += 1
    return {name: sorted(uses[name]) for name in (*COLUMNS, STARTS) if name in uses}


def train(treebanks: list[Treebank], options: argparse.Namespace) -> None:
    labels = labels_of(treebanks)
    torch.manual_seed(options.seed)
    teacher = Teacher(options.base, labels, options.layers, len(treebanks) - 1)
    fine_tune(teacher, plan_steps(teacher, treebanks, options), options)


def print_scores(teacher: Teacher, dev: Treebank) -> None:
    words = [word for sentence in dev for word in sentence]
    for name, found in teacher.likeliest([[word.form for word in each] for each in dev], 1).items():
        pairs = zip(words, found, strict=True)
        if hits := [w.labels[name] == label for w, [(label, _)] in pairs if name in w.labels]:
            print(f"dev {name.upper()} {100 * sum(hits) / len(hits):.2f}")


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("train", type=Path, help="the treebank whose conventions to follow")
    add("--extra", type=Path, action="append", default=[], help="another treebank")
    add("--dev", type=Path, required=True)
    add("-o", "--output", type=Path, required=True, help="the teacher's folder")
    add("--base", required=True, help="a name or a folder, such as FacebookAI/roberta-base")
    add("--layers", type=int, help="keep only the first so many of its layers")
    add("--characters", action="store_true", help="tag characters, and learn where words start")
    add("--extra-sentences", type=int, help="learn from only so many of each other treebank")
    add("--mixed-epochs", type=int, default=1, help="on all the treebanks")
    add("--main-epochs", type=int, default=1, help="then on the first alone")
    add("--steps", type=int, help="take only this many, for a trial")
    add("--batch", type=int, default=768, help="subwords in a step")
    add("--learning-rate", type=float, default=8e-5)
    add("--checkpoint-steps", type=int, default=200)
    add("--seed", type=int, default=0)
    options = parser.parse_args(argv)

    dev = read_examples(options.dev)
    treebanks = [read_examples(options.train)]
    for number, path in enumerate(options.extra, 1):
        treebanks.append(read_examples(path, number)[: options.extra_sentences])
    if options.characters:
        dev, *treebanks = map(as_characters, [dev, *treebanks])
    claim_folder(treebanks, options)
    if (options.output / LABELS_FILE).exists():
        print(f"{options.output} is finished already")
    else:
        train(treebanks, options)
    print_scores(Teacher.load(options.output), dev)


if __name__ == "__main__":
    main()
