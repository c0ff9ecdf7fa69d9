"""Fine-tune the teacher on treebanks. Run the same command again to resume."""

from __future__ import annotations

import argparse
import hashlib
import random
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from tqdm import tqdm

from hinshi.corpus import Sentence
from hinshi.errors import InputError
from hinshi.files import replacing
from hinshi.formats import read_tagged
from recipes.english.roberta import (
    TAGS_FILE,
    TAGSETS,
    Span,
    Teacher,
    shuffled_batches,
    word_numbers,
)

UNTAGGED = -1
WARM_UP = 0.06  # The share of the steps over which the learning rate rises.


def tags_of(sentences: Sequence[Sentence], tagset: str) -> list[str | None]:
    return [tag for sentence in sentences for tag in getattr(sentence, tagset)]


def tag_numbers(teacher: Teacher, sentences: Sequence[Sentence], tagset: str) -> Tensor:
    numbers: dict[str | None, int] = {tag: at for at, tag in enumerate(teacher.tags[tagset])}
    return torch.tensor([numbers.get(tag, UNTAGGED) for tag in tags_of(sentences, tagset)])


def plan_steps(spans: list[Span], main_words: int, options: argparse.Namespace) -> list[list[Span]]:
    """The last epochs have the main treebank alone, so that its conventions win."""
    main = [span for span in spans if span.words.start < main_words]
    epochs = [spans] * options.mixed_epochs + [main] * options.main_epochs
    rng = random.Random(options.seed)
    steps = [batch for epoch in epochs for batch in shuffled_batches(epoch, options.batch, rng)]
    return steps[: options.steps]


def fine_tune(
    teacher: Teacher, steps: list[list[Span]], gold: dict[str, Tensor], options: argparse.Namespace
) -> None:
    learnt = [parameter for parameter in teacher.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(learnt, options.learning_rate, fused=True)
    checkpoint, done = options.output / "checkpoint.pt", 0
    settings = (options.base, options.learning_rate, steps, [gold[n].tolist() for n in TAGSETS])
    run = hashlib.sha256(repr(settings).encode()).hexdigest()
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location="cpu", weights_only=True)
        if state["run"] != run:
            raise InputError(checkpoint, None, "made with other data or options; delete it first")
        teacher.load_state_dict(state["teacher"])
        optimiser.load_state_dict(state["optimiser"])
        done = state.pop("done")
        del state

    teacher.train()
    for step in tqdm(range(done, len(steps)), initial=done, total=len(steps), disable=None):
        torch.manual_seed(options.seed + step)  # A resumed run then drops the same units out.
        rise, fall = (step + 1) / len(steps) / WARM_UP, (1 - step / len(steps)) / (1 - WARM_UP)
        optimiser.param_groups[0]["lr"] = options.learning_rate * min(rise, fall, 1)
        words = word_numbers(steps[step])
        losses = [
            cross_entropy(
                scores, gold[name][words].to(scores.device), ignore_index=UNTAGGED, reduction="sum"
            )
            for name, scores in teacher(steps[step]).items()
        ]
        (torch.stack(losses).sum() / len(words)).backward()
        torch.nn.utils.clip_grad_norm_(learnt, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        if (step + 1) % options.checkpoint_steps == 0:
            state = {"teacher": teacher.state_dict(), "optimiser": optimiser.state_dict()}
            with replacing(checkpoint) as file:
                torch.save({"run": run, "done": step + 1, **state}, file)
    teacher.save(options.output)
    checkpoint.unlink(missing_ok=True)


def train(options: argparse.Namespace) -> None:
    main = list(read_tagged(options.train))
    sentences = main + [sentence for path in options.extra for sentence in read_tagged(path)]
    tags = {name: sorted(set(filter(None, tags_of(sentences, name)))) for name in TAGSETS}
    if not all(tags.values()):
        raise InputError(options.train, None, "the teacher needs both UPOS and XPOS tags")
    torch.manual_seed(options.seed)
    teacher = Teacher(options.base, tags)
    spans = teacher.spans([sentence.forms for sentence in sentences])
    steps = plan_steps(spans, sum(len(sentence.forms) for sentence in main), options)
    gold = {name: tag_numbers(teacher, sentences, name) for name in TAGSETS}
    options.output.mkdir(parents=True, exist_ok=True)
    fine_tune(teacher, steps, gold, options)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path, help="the treebank whose conventions to follow")
    parser.add_argument("--extra", type=Path, action="append", default=[], help="another treebank")
    parser.add_argument("--dev", type=Path, required=True)
    parser.add_argument("-o", "--output", type=Path, required=True, help="the teacher's folder")
    parser.add_argument("--base", default="FacebookAI/roberta-base", help="a name or a folder")
    parser.add_argument("--mixed-epochs", type=int, default=1, help="on all the treebanks")
    parser.add_argument("--main-epochs", type=int, default=1, help="then on the first alone")
    parser.add_argument("--steps", type=int, help="take only this many, for a trial")
    parser.add_argument("--batch", type=int, default=768, help="subwords in a step")
    parser.add_argument("--learning-rate", type=float, default=8e-5)
    parser.add_argument("--checkpoint-steps", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args(argv)

    dev = list(read_tagged(options.dev))
    if (options.output / TAGS_FILE).exists():
        print(f"{options.output} is finished already; delete it to train again")
    else:
        train(options)
    teacher = Teacher.load(options.output)
    for name, found in teacher.probabilities([sentence.forms for sentence in dev]).items():
        right = found.argmax(-1) == tag_numbers(teacher, dev, name)
        print(f"dev {name.upper()} {100 * right.double().mean():.2f}")


if __name__ == "__main__":
    main()
