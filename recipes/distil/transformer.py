"""The teacher: a pretrained transformer, with a head on each word's first and last subword."""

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
from hinshi.training.data.silver_file import Probabilities
from recipes.distil.batching import Span, batches, word_indices
from recipes.distil.examples import STARTS
from recipes.distil.integers import use_integers
from recipes.distil.silver import MAX_LISTED_TAGS, join_unspaced, silver_text

MAX_WORD_SUBWORDS = 16  # The middle of a longer word, such as a URL, adds nothing.
MAX_SPAN_SUBWORDS = 500
# RoBERTa skips two positions, and a span has a start and an end mark.
RESERVED_POSITIONS = 4
HEAD_DROPOUT = 0.1
# The number of subwords in a batch, when labelling.
BATCH_SUBWORDS = {"cuda": 16384, "cpu": 1024}
HEAD_FILE = "head.safetensors"
LABELS_FILE = "labels.json"  # This is written last, so it marks a finished teacher.


class Teacher(nn.Module):
    """A transformer that scores the labels of every column."""

    def __init__(
        self,
        base: str | Path,
        labels: Mapping[str, Sequence[str]],
        layers: int | None = None,
        extra_treebanks: int = 0,
    ) -> None:
        """`labels` has each column's labels. `layers` keeps only that many of the first layers."""
        super().__init__()
        self.labels = labels
        self.tokenizer = AutoTokenizer.from_pretrained(base)
        config = AutoConfig.from_pretrained(base)
        if layers:
            config.num_hidden_layers = min(config.num_hidden_layers, layers)
        self.max_span = min(MAX_SPAN_SUBWORDS, config.max_position_embeddings - RESERVED_POSITIONS)
        self.encoder = AutoModel.from_pretrained(base, config=config, dtype=torch.float32)
        # The lowest third needs no tuning, and freezing it makes a step faster.
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.encoder.layer[: config.num_hidden_layers // 3].requires_grad_(False)

        # A head scores each single feature, and then the labels of each column in turn.
        self.register_buffer("feature_matrix", _feature_matrix(labels), persistent=False)
        feature_count, label_count = self.feature_matrix.shape
        inputs = 2 * config.hidden_size
        outputs = feature_count + label_count
        self.head = nn.Linear(inputs, outputs)
        # Each extra treebank has a head that adds to its scores, and so absorbs its conventions.
        self.extra_heads = nn.ModuleList(nn.Linear(inputs, outputs) for _ in range(extra_treebanks))
        for parameter in self.extra_heads.parameters():
            nn.init.zeros_(parameter)
        self.dropout = nn.Dropout(HEAD_DROPOUT)

        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.uses_bfloat16 = _has_bfloat16(self.device)
        self.to(self.device)

    @classmethod
    def load(cls, folder: Path) -> Teacher:
        """Load a finished teacher. It is optimized for labelling, and cannot be trained further."""
        if not (folder / LABELS_FILE).is_file():
            raise InputError(folder, None, "no finished teacher; run recipes.distil.teacher")
        teacher = cls(folder, json.loads((folder / LABELS_FILE).read_text()))
        teacher.head.load_state_dict(load_file(folder / HEAD_FILE))
        if teacher.uses_bfloat16:  # Otherwise autocast would convert the weights for every batch.
            teacher.encoder.bfloat16()
        if teacher.device.type == "cpu" and torch.cpu.get_capabilities().get("avx2"):
            use_integers(teacher.encoder)
        return teacher.eval()

    def save(self, folder: Path) -> None:
        self.tokenizer.save_pretrained(folder)
        self.encoder.save_pretrained(folder)
        save_file(self.head.state_dict(), folder / HEAD_FILE)
        with replacing(folder / LABELS_FILE) as file:
            file.write(json.dumps(self.labels).encode())

    def spans(self, sentences: Sequence[Sequence[str]], first_word: int = 0) -> list[Span]:
        """Split sentences into subwords. Their words are numbered from `first_word`."""
        distinct_forms = dict.fromkeys(form for sentence in sentences for form in sentence)
        subwords = self._subwords(list(distinct_forms))
        spans = []
        for sentence in sentences:
            spans += self._fitting_spans([subwords[form] for form in sentence], first_word)
            first_word += len(sentence)
        return spans

    def forward(self, batch: Sequence[Span], treebanks: Tensor | None = None) -> dict[str, Tensor]:
        """Return each column's scores, [words, labels]. `treebanks` has each word's treebank."""
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.uses_bfloat16):
            words = self.dropout(self._encode_words(batch))
            scores = self.head(words).float()
            if treebanks is not None:
                scores = self._add_extra_heads(scores, words, treebanks)
        feature_scores, label_scores = scores.split(list(self.feature_matrix.shape), dim=1)
        label_scores = label_scores + feature_scores @ self.feature_matrix
        sizes = [len(labels) for labels in self.labels.values()]
        return dict(zip(self.labels, label_scores.split(sizes, dim=1), strict=True))

    @torch.inference_mode()
    def likeliest(
        self, sentences: Sequence[Sequence[str]], k: int
    ) -> dict[str, list[Probabilities]]:
        """Return, for each column and each word, up to `k` labels with their probabilities."""
        word_count = sum(map(len, sentences))
        predictions = {column: [[]] * word_count for column in self.labels}
        for batch in batches(self.spans(sentences), BATCH_SUBWORDS[self.device.type]):
            words = word_indices(batch).tolist()
            for column, scores in self(batch).items():
                labels = self.labels[column]
                best = scores.softmax(dim=1).topk(min(k, len(labels)))
                rows = zip(words, best.indices.tolist(), best.values.tolist(), strict=True)
                for word, indices, probabilities in rows:
                    names = [labels[index] for index in indices]
                    predictions[column][word] = list(zip(names, probabilities, strict=True))
        return predictions

    def silver_text(self, sentences: Sequence[Sequence[str]]) -> str:
        """Label sentences, and return them as the lines of a silver file."""
        if STARTS in self.labels:
            return self._retokenized_silver_text(sentences)
        return silver_text(sentences, self.likeliest(sentences, MAX_LISTED_TAGS))

    def _retokenized_silver_text(self, sentences: Sequence[Sequence[str]]) -> str:
        """Tag characters, and join them into words. A word gets its last character's labels."""
        texts = [join_unspaced(sentence) for sentence in sentences]
        characters = [list("".join(text.split())) for text in texts]
        predictions = self.likeliest(characters, MAX_LISTED_TAGS)
        starts_word = [labels[0][0] == "yes" for labels in predictions.pop(STARTS)]

        new_sentences = []
        last_characters = []  # For each new word, the index of its last character.
        index = 0
        for text in texts:
            words = []
            for run in text.split():
                for position, character in enumerate(run):
                    if position == 0 or starts_word[index]:
                        words.append(character)
                        last_characters.append(index)
                    else:
                        words[-1] += character
                        last_characters[-1] = index
                    index += 1
            new_sentences.append(words)
        columns = {
            column: [labels[index] for index in last_characters]
            for column, labels in predictions.items()
        }
        return silver_text(new_sentences, columns)

    def _subwords(self, forms: list[str]) -> dict[str, list[int]]:
        encoded = self.tokenizer(
            [f" {form}" for form in forms],
            add_special_tokens=False,
            split_special_tokens=True,  # A "<s>" in the text is only text.
            verbose=False,
        )
        subwords = {}
        for form, ids in zip(forms, encoded["input_ids"], strict=True):
            if len(ids) > MAX_WORD_SUBWORDS:
                ids = [*ids[: MAX_WORD_SUBWORDS - 1], ids[-1]]
            subwords[form] = ids or [self.tokenizer.unk_token_id]
        return subwords

    def _fitting_spans(self, words: list[list[int]], first_word: int) -> list[Span]:
        """Return the subwords of these words as one span, halved until each part fits."""
        if sum(map(len, words)) > self.max_span:
            half = len(words) // 2
            first_half = self._fitting_spans(words[:half], first_word)
            return first_half + self._fitting_spans(words[half:], first_word + half)
        ids = [self.tokenizer.cls_token_id]
        word_ends = []
        for subwords in words:
            word_ends.append((len(ids), len(ids) + len(subwords) - 1))
            ids += subwords
        ids.append(self.tokenizer.sep_token_id)
        return [Span(range(first_word, first_word + len(words)), ids, word_ends)]

    def _encode_words(self, batch: Sequence[Span]) -> Tensor:
        """Return [words, 2 * hidden size]: the states of each word's first and last subword."""
        padding = self.tokenizer.pad_token_id
        rows = [torch.tensor(span.subwords) for span in batch]
        ids = pad_sequence(rows, batch_first=True, padding_value=padding).to(self.device)
        states = self.encoder(ids, attention_mask=ids != padding).last_hidden_state
        row_length = ids.shape[1]
        ends = [torch.tensor(span.word_ends) + row * row_length for row, span in enumerate(batch)]
        return states.flatten(0, 1)[torch.cat(ends)].flatten(1)

    def _add_extra_heads(self, scores: Tensor, words: Tensor, treebanks: Tensor) -> Tensor:
        for number, head in enumerate(self.extra_heads, start=1):
            indices = (treebanks == number).nonzero()[:, 0]
            if len(indices):
                scores = scores.index_add(0, indices.to(self.device), head(words[indices]).float())
        return scores


def _has_bfloat16(device: torch.device) -> bool:
    """Return whether the hardware supports bfloat16. Emulating it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))


def _feature_matrix(labels: Mapping[str, Sequence[str]]) -> Tensor:
    """Return [features, labels]: 1 where a bundle has a feature, whose score it then shares."""
    label_features = []
    for column, names in labels.items():
        for name in names:
            label_features.append(name.split("|") if column == "feats" else [])
    features = sorted({feature for bundle in label_features for feature in bundle})
    matrix = torch.zeros(len(features), len(label_features))
    for index, bundle in enumerate(label_features):
        for feature in bundle:
            matrix[features.index(feature), index] = 1
    return matrix
