"""The accuracy of each language's usual tool from raw text, and hinshi's lead over it."""

from __future__ import annotations

from collections.abc import Iterator

import hinshi
from benchmarks import tasks
from benchmarks.contenders import Contender
from benchmarks.run import Run
from benchmarks.sections.packages import usual_peer
from benchmarks.table import ResultRow, ResultTable
from hinshi.errors import HinshiError
from hinshi.evaluation import Evaluation, compare, evaluate, raw_text
from hinshi.formats import Sentence, read_tagged

MEASURES = ("words", "UPOS", "XPOS", "lemmas")


def measure(run: Run) -> Iterator[ResultTable]:
    rows = []
    for code, model in run.language_models.items():
        peer = usual_peer(run, code)
        if not peer:
            continue
        gold = list(read_tagged(run.data.treebank(code, run.options.part)))
        our_scores = f1_scores(evaluate(hinshi.load(model), gold, raw=True))
        peer_scores = score_peer(peer, gold)
        row: ResultRow = {"language": code, "peer": peer.name}
        for name in MEASURES:
            row[f"{name} %"] = peer_scores.get(name)
            row[f"{name}: lead"] = None
            if name in our_scores and name in peer_scores:
                row[f"{name}: lead"] = our_scores[name] - peer_scores[name]
        rows.append(row)
    if not rows:
        raise HinshiError("none of the languages has a peer; give --spacy-model")

    title = f"The usual tools on the {run.options.part} sets, and hinshi's lead in points"
    decimals = {f"{name}: lead": 2 for name in MEASURES}
    yield ResultTable("package-accuracy", title, rows, decimals=decimals)


def score_peer(peer: Contender, gold: list[Sentence]) -> dict[str, float]:
    """Score a peer on the raw text of one gold sentence at a time. Not all can find sentences."""
    texts = [raw_text([sentence]) for sentence in gold]
    tagged_texts = peer.call(tasks.predict_words, texts=texts)
    predicted = []
    for tokens in tagged_texts:
        words = [token for token in tokens if token["form"].strip()]  # Spaces are tokens for some.
        sentence = Sentence(
            forms=[word["form"] for word in words],
            # `compare` needs some tags, so a peer without UPOS gets "X".
            upos=[word.get("upos", "X") for word in words],
            xpos=[word.get("xpos") for word in words],
            lemmas=[word.get("lemma") for word in words],
        )
        predicted.append(sentence)
    scores = f1_scores(compare(gold, predicted))
    first_token = tagged_texts[0][0]
    if "upos" not in first_token:
        del scores["UPOS"]
    return scores


def f1_scores(evaluation: Evaluation) -> dict[str, float]:
    scores = {"words": evaluation.words.f1}
    for tagset in ("upos", "xpos"):
        if tagset in evaluation.tagsets:
            scores[tagset.upper()] = evaluation.tagsets[tagset].words.f1
    if evaluation.lemmas:
        scores["lemmas"] = evaluation.lemmas.f1
    return scores
