"""The teacher: a pretrained transformer, with a head for each column on a word's end subwords."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoConfig, AutoModel, AutoTokenizer

from hinshi import InputError
from hinshi.io.files import replacing
from recipes.distil.batching import Span, batches, word_numbers
from recipes.distil.examples import STARTS
from recipes.distil.integers import use_integers
from recipes.distil.silver import MOST_LISTED, joined, silver_text

MOST_SUBWORDS = 16  # Of one word. The middle of a long address adds nothing.
LONGEST_SPAN = 500  # In subwords.
LABELS_FILE = "labels.json"  # Written last, so it marks a finished teacher.


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware itself has it: emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))


def _members(labels: Mapping[str, Sequence[str]]) -> Tensor:
    """[features, labels]: 1 where a bundle has a feature, whose score it then shares."""
    bundles = [
        label.split("|") if name == "feats" else [] for name in labels for label in labels[name]
    ]
    features = sorted({feature for bundle in bundles for feature in bundle})
    members = [[float(feature in bundle) for bundle in bundles] for feature in features]
    return torch.tensor(members).reshape(len(features), len(bundles))


class Teacher(nn.Module):
    """`labels` has each column's values. `layers` keeps only that many of the first layers."""

    def __init__(
        self,
        base: str | Path,
        labels: Mapping[str, Sequence[str]],
        layers: int | None = None,
        extra_treebanks: int = 0,
    ) -> None:
        super().__init__()
        self.labels = labels
        self.tokenizer = AutoTokenizer.from_pretrained(base)
        config = AutoConfig.from_pretrained(base)
        config.num_hidden_layers = min(config.num_hidden_layers, layers or config.num_hidden_layers)
        self.encoder = AutoModel.from_pretrained(base, config=config, dtype=torch.float32)
        # The lowest third needs no tuning, and a step is then a quarter faster.
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.encoder.layer[: config.num_hidden_layers // 3].requires_grad_(False)
        # The scores of all columns' labels lie side by side, after those of single features.
        self.register_buffer("members", _members(labels), persistent=False)
        shape = 2 * config.hidden_size, sum(self.members.shape)
        self.head = nn.Linear(*shape)
        # Each adds to the scores of another treebank's words, and so absorbs its conventions.
        self.extra_heads = nn.ModuleList(nn.Linear(*shape) for _ in range(extra_treebanks))
        for parameter in self.extra_heads.parameters():
            nn.init.zeros_(parameter)
        self.dropout = nn.Dropout(0.1)
        # RoBERTa skips two positions, and a span has a start and an end mark.
        self.longest_span = min(LONGEST_SPAN, config.max_position_embeddings - 4)
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.bfloat16 = has_bfloat16(self.device)
        self.to(self.device)

    @classmethod
    def load(cls, folder: Path) -> Teacher:
        """A finished teacher, for labelling only."""
        if not (folder / LABELS_FILE).is_file():
            raise InputError(folder, None, "no finished teacher; run recipes.distil.teacher")
        teacher = cls(folder, json.loads((folder / LABELS_FILE).read_text()))
        teacher.head.load_state_dict(load_file(folder / "head.safetensors"))
        if teacher.bfloat16:  # Once, where autocast would convert the weights for every batch.
            teacher.encoder.bfloat16()
        if teacher.device.type == "cpu" and torch.cpu.get_capabilities().get("avx2"):
            use_integers(teacher.encoder)
        return teacher.eval()

    def save(self, folder: Path) -> None:
        self.tokenizer.save_pretrained(folder)
        self.encoder.save_pretrained(folder)
        save_file(self.head.state_dict(), folder / "head.safetensors")
        with replacing(folder / LABELS_FILE) as file:
            file.write(json.dumps(self.labels).encode())

    def spans(self, sentences: Sequence[Sequence[str]]) -> list[Span]:
        words = [word for sentence in sentences for word in sentence]
        subwords = self._subwords(list(dict.fromkeys(words)))

        def cut(numbers: range) -> list[Span]:
            ids, ends = [self.tokenizer.cls_token_id], []
            for number in numbers:
                first = len(ids)
                ids += subwords[words[number]]
                ends.append((first, len(ids) - 1))
            if len(ids) - 1 > self.longest_span:
                half = len(numbers) // 2
                return cut(numbers[:half]) + cut(numbers[half:])
            return [Span(numbers, [*ids, self.tokenizer.sep_token_id], ends)]

        spans, start = [], 0
        for sentence in sentences:
            spans += cut(range(start, start + len(sentence)))
            start += len(sentence)
        return spans

    def _subwords(self, words: list[str]) -> dict[str, list[int]]:
        # A "<s>" in the text is only text.
        options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        encoded = self.tokenizer([f" {word}" for word in words], **options)["input_ids"]
        return {
            word: ids[:-1][: MOST_SUBWORDS - 1] + ids[-1:] or [self.tokenizer.unk_token_id]
            for word, ids in zip(words, encoded, strict=True)
        }

    def forward(self, batch: Sequence[Span], treebanks: Tensor | None = None) -> dict[str, Tensor]:
        """Each column's scores, [words, labels]. `treebanks` is [words]; 0 is the main one."""
        padding = self.tokenizer.pad_token_id
        rows = [torch.tensor(span.subwords) for span in batch]
        ids = pad_sequence(rows, batch_first=True, padding_value=padding).to(self.device)
        ends = torch.cat([torch.tensor(s.ends) + row * ids.shape[1] for row, s in enumerate(batch)])
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16):
            states = self.encoder(ids, attention_mask=ids != padding).last_hidden_state
            words = self.dropout(states.flatten(0, 1)[ends].flatten(1))
            scores = self.head(words).float()
            for number, head in enumerate(self.extra_heads, 1):
                if treebanks is not None and (own := (treebanks == number).nonzero()[:, 0]).numel():
                    scores = scores.index_add(0, own.to(self.device), head(words[own]).float())
        features, scores = scores.split(list(self.members.shape), 1)
        scores = scores + features @ self.members
        sizes = [len(labels) for labels in self.labels.values()]
        return dict(zip(self.labels, scores.split(sizes, 1), strict=True))

    @torch.inference_mode()
    def likeliest(
        self, sentences: Sequence[Sequence[str]], k: int
    ) -> dict[str, list[list[tuple[str, float]]]]:
        """For each column and each word in order, up to `k` labels with their probabilities."""
        count = sum(map(len, sentences))
        found = {name: [[]] * count for name in self.labels}
        for batch in batches(self.spans(sentences), 16384 if self.device.type == "cuda" else 1024):
            words = word_numbers(batch).tolist()
            for name, scores in self(batch).items():
                labels = self.labels[name]
                best = (each.tolist() for each in scores.softmax(1).topk(min(k, len(labels))))
                for word, shares, numbers in zip(words, *best, strict=True):
                    found[name][word] = [*zip((labels[n] for n in numbers), shares, strict=True)]
        return found

    def silver_text(self, sentences: Sequence[Sequence[str]]) -> str:
        """A teacher of characters cuts the sentences anew. A word gets its last one's labels."""
        if STARTS not in self.labels:
            return silver_text(sentences, self.likeliest(sentences, MOST_LISTED))
        texts = [joined(sentence).split() for sentence in sentences]
        found = self.likeliest([list("".join(runs)) for runs in texts], MOST_LISTED)
        starts, cut, lasts = iter(enumerate(found.pop(STARTS))), [], []
        for runs in texts:
            cut.append(words := [])
            for run in runs:
                for at, character in enumerate(run):
                    place, [(is_start, _), *_] = next(starts)
                    if not at or is_start == "yes":
                        words.append("")
                        lasts.append(0)
                    words[-1], lasts[-1] = words[-1] + character, place
        return silver_text(cut, {name: [each[at] for at in lasts] for name, each in found.items()})
