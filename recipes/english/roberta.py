"""The teacher: a transformer with a UPOS and an XPOS head on the first subword of each word."""

from __future__ import annotations

import json
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, AutoTokenizer

from hinshi.errors import InputError
from hinshi.files import replacing

TAGSETS = ("upos", "xpos")
MOST_SUBWORDS = 16  # Of one word. The rest of a long address adds nothing.
TAGS_FILE = "tags.json"  # Written last, so it marks a finished teacher.


class Span(NamedTuple):
    """A sentence, or part of one that is too long for the transformer."""

    words: range  # Counted over all the sentences.
    subwords: list[int]
    firsts: list[int]  # Where each word starts among the subwords.


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware itself has it: emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))


def batches(spans: Iterable[Span], size: int) -> Iterator[list[Span]]:
    """Spans of like length, up to `size` subwords in all, padding included."""
    batch: list[Span] = []
    for span in sorted(spans, key=lambda span: len(span.subwords)):
        if batch and (len(batch) + 1) * len(span.subwords) > size:
            yield batch
            batch = []
        batch.append(span)
    if batch:
        yield batch


def shuffled_batches(spans: Sequence[Span], size: int, rng: random.Random) -> list[list[Span]]:
    grouped = list(batches(rng.sample(spans, len(spans)), size))
    return rng.sample(grouped, len(grouped))


def word_numbers(batch: Sequence[Span]) -> Tensor:
    return torch.tensor([number for span in batch for number in span.words])


class Teacher(nn.Module):
    def __init__(self, base: str | Path, tags: Mapping[str, Sequence[str]]) -> None:
        super().__init__()
        self.tags = tags
        self.tokenizer = AutoTokenizer.from_pretrained(base)
        self.encoder = AutoModel.from_pretrained(base, add_pooling_layer=False)
        self.encoder.embeddings.requires_grad_(False)
        width = self.encoder.config.hidden_size
        self.heads = nn.ModuleDict({name: nn.Linear(width, len(tags[name])) for name in TAGSETS})
        self.dropout = nn.Dropout(0.1)
        # RoBERTa skips two positions, and a span has a start and an end mark.
        self.longest_span = self.encoder.config.max_position_embeddings - 4
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.bfloat16 = has_bfloat16(self.device)
        self.to(self.device)

    @classmethod
    def load(cls, folder: Path) -> Teacher:
        if not (folder / TAGS_FILE).is_file():
            raise InputError(folder, None, "no finished teacher; run recipes.english.teacher")
        teacher = cls(folder, json.loads((folder / TAGS_FILE).read_text()))
        teacher.heads.load_state_dict(load_file(folder / "heads.safetensors"))
        return teacher

    def save(self, folder: Path) -> None:
        self.tokenizer.save_pretrained(folder)
        self.encoder.save_pretrained(folder)
        save_file(self.heads.state_dict(), folder / "heads.safetensors")
        with replacing(folder / TAGS_FILE) as file:
            file.write(json.dumps(self.tags).encode())

    def spans(self, sentences: Sequence[Sequence[str]]) -> list[Span]:
        words = [word for sentence in sentences for word in sentence]
        types = list(dict.fromkeys(words))
        # A "<s>" in the text is only text.
        options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        encoded = self.tokenizer([f" {word}" for word in types], **options)["input_ids"]
        subwords = {word: ids[:MOST_SUBWORDS] for word, ids in zip(types, encoded, strict=True)}

        def cut(numbers: range) -> list[Span]:
            ids, firsts = [self.tokenizer.bos_token_id], []
            for number in numbers:
                firsts.append(len(ids))
                ids += subwords[words[number]]
            if len(ids) - 1 > self.longest_span:
                half = len(numbers) // 2
                return cut(numbers[:half]) + cut(numbers[half:])
            return [Span(numbers, [*ids, self.tokenizer.eos_token_id], firsts)]

        spans, start = [], 0
        for sentence in sentences:
            spans += cut(range(start, start + len(sentence)))
            start += len(sentence)
        return spans

    def forward(self, batch: Sequence[Span]) -> dict[str, Tensor]:
        """The scores of each tag set, with a row for each word of the batch."""
        padding = self.tokenizer.pad_token_id
        rows = [torch.tensor(span.subwords) for span in batch]
        ids = pad_sequence(rows, batch_first=True, padding_value=padding).to(self.device)
        firsts = [row * ids.shape[1] + at for row, span in enumerate(batch) for at in span.firsts]
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16):
            states = self.encoder(ids, attention_mask=ids != padding).last_hidden_state
        states = self.dropout(states.flatten(0, 1)[firsts].float())
        return {name: head(states) for name, head in self.heads.items()}

    @torch.inference_mode()
    def probabilities(self, sentences: Sequence[Sequence[str]]) -> dict[str, Tensor]:
        """For each tag set, a row for each word of the sentences, in their order."""
        self.eval()
        count = sum(map(len, sentences))
        found = {name: torch.empty(count, len(self.tags[name])) for name in TAGSETS}
        for batch in batches(self.spans(sentences), 16384 if self.device.type == "cuda" else 1024):
            for name, scores in self(batch).items():
                found[name][word_numbers(batch)] = scores.softmax(-1).cpu()
        return found
