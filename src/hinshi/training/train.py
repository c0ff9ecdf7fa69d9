"""The steps of training, in order.

1. Read the inputs.
2. Choose the settings.
3. Learn the tokenizer, the lemmatizer and the tags of symbols.
4. Count the statistics that describe each word to the network.
5. Build the network.
6. Run the epochs.
7. Export the best epoch as integers.
8. Write the model.

When a model is adapted, `prepare_adaptation` takes the place of steps 2 to 4.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch

from hinshi import _native
from hinshi.errors import HinshiError
from hinshi.io.files import FilePath
from hinshi.model import UNSPACED_TENSOR
from hinshi.tagger import Tagger, load
from hinshi.training.adapting.adaptation import describe_changes, prepare_adaptation
from hinshi.training.adapting.sample import sample_text
from hinshi.training.arrays import to_tensors
from hinshi.training.checkpoint import Checkpoint
from hinshi.training.data.corpus import encode_corpus
from hinshi.training.data.inputs import Inputs, Paths, read_inputs
from hinshi.training.data.normal_form import normal_form_arrays
from hinshi.training.data.recasing import Recasing
from hinshi.training.data.tag_set import UPOS, TagSet
from hinshi.training.data.treebanks import Treebank
from hinshi.training.export.assembly import export_best_epoch
from hinshi.training.features.encoder import Encoder
from hinshi.training.features.keys import attributes_of
from hinshi.training.features.sampler import BatchSampler
from hinshi.training.features.selection import build_encoder, empty_parts
from hinshi.training.lemmas import AddedCells, LemmaSources, learn_lemmatizer
from hinshi.training.loop import OnEpoch, run_epochs
from hinshi.training.network.cascade import Network
from hinshi.training.output import ModelWriter, check_model_output, check_output
from hinshi.training.reporting import Report, report_nothing, report_to_stderr
from hinshi.training.segmentation import learn_segmenter, read_hints
from hinshi.training.settings import Settings
from hinshi.training.settings.changes import Changes, with_changes
from hinshi.training.settings.presets import PRESETS, preset_name
from hinshi.training.starting_point import StartingPoint
from hinshi.training.symbols import learn_symbols
from hinshi.training.trainer import Trainer
from hinshi.training.validation.dev_set import DevSet


def train(
    treebank: Treebank,
    output: FilePath | None = None,
    *,
    dev: Treebank | None = None,
    preset: str = "default",
    settings: Changes = None,
    vectors: Paths = (),
    text: Paths = (),
    silver: Paths = (),
    dictionary: Paths = (),
    hints: FilePath | None = None,
    variants: Mapping[str, str] | None = None,
    init: FilePath | Tagger | None = None,
    seed: int = 0,
    format: str | None = None,
    encoding: str | None = None,
    raw_text: bool = True,
    credits: Mapping[str, str] | None = None,
    checkpoint: FilePath | None = None,
    force: bool = False,
    report: Report | None = report_to_stderr,
    on_epoch: OnEpoch | None = None,
) -> Tagger:
    """Train a tagger on tagged sentences.

    Args:
        treebank: A tagged file, several files, or `Sentence` objects.
        output: The model file to write. Without it, the model is only returned.
        dev: Sentences on which to choose the best epoch. By default, 5% are held out.
        preset: The name of the settings to start from, a key of `PRESETS`.
        settings: Changes to the preset, as a dictionary or a JSON file, or whole `Settings`.
        vectors: Files of word vectors, in word2vec or GloVe format.
        text: Files of unlabelled text.
        silver: Files of text that a teacher model has labelled.
        dictionary: Files of lemmas and their forms.
        hints: A file of abbreviations and similar tokens, for the tokenizer.
        variants: Maps characters to those that the model reads instead: `{"語": "语"}`.
        init: A model to adapt, as a name, a file or a `Tagger`.
        seed: The same seed, data and machine give the same model.
        format: The format of the tagged files. By default, it is detected.
        encoding: The encoding of the input files, if it is not UTF-8.
        raw_text: False leaves out the lemmatizer, the rule for rare symbols, and the tokenizer
            unless `text` needs it. It does not apply with `init`.
        credits: Text to store in the model, which `hinshi info` shows.
        checkpoint: A file that is saved after each epoch. If it exists, the run resumes from it.
        force: Allow `output` to replace a file that is not a model.
        report: Is called with each progress message. None silences them.
        on_epoch: Is called with each epoch's number and dev accuracy. It may raise to stop the run.

    Returns:
        A tagger with the model of the best epoch.

    Raises:
        HinshiError: The data or the settings are not valid, or training diverged.
    """
    say = report or report_nothing
    base = load(init) if isinstance(init, str | os.PathLike) else init

    inputs = read_inputs(
        treebank,
        dev,
        vectors=vectors,
        text=text,
        silver=silver,
        dictionaries=dictionary,
        format=format,
        encoding=encoding,
        is_adapting=base is not None,
        report=say,
    )
    if output:
        check_model_output(output, [*inputs.files, settings, hints, checkpoint], force=force)
    if checkpoint:
        check_output(checkpoint, [*inputs.files, settings, hints])

    if base is None:
        preset = preset_name(preset, has_silver=bool(inputs.silver))
        start = prepare_new_model(
            inputs,
            choose_settings(preset, settings, inputs),
            seed=seed,
            raw_text=raw_text,
            hints=hints,
            variants=variants,
            report=say,
        )
        start = replace(start, description={"preset": preset, "credits": dict(credits or {})})
    else:
        has_new_model_inputs = inputs.vectors or inputs.text or inputs.dictionaries
        if has_new_model_inputs or hints or variants or preset != "default":
            raise HinshiError(
                "an adapted model keeps its network and tokenizer, so init cannot be combined "
                "with a preset, vectors, text, dictionary, hints or variants"
            )
        start = prepare_adaptation(base, inputs, settings, seed=seed, credits=credits, report=say)

    say(start.sampler.corpus.summary())
    if not inputs.has_separate_dev:
        say("No sentences are held out, so the dev scores are on the training data.")
    elif dev is None:
        say(f"Sentences held out as the dev set: {len(inputs.dev):,}.")

    tagger = fit(start, output, checkpoint_path=checkpoint, report=report, on_epoch=on_epoch)
    if base is not None:
        say(describe_changes(base, tagger, inputs.sentences))
    return tagger


def choose_settings(preset: str, changes: Changes, inputs: Inputs) -> Settings:
    """Step 2: return the preset with the user's changes, and check that every input is used."""
    start = PRESETS[preset]
    if inputs.text and "neighbours" not in start.word.blocks:
        start = start.changed({"word.blocks": [*start.word.blocks, "neighbours"]})
    settings = with_changes(
        start, changes, has_vectors=bool(inputs.vectors), has_silver=bool(inputs.silver)
    )
    for block, paths in (("embeddings", inputs.vectors), ("neighbours", inputs.text)):
        if paths and block not in settings.word.blocks:
            raise HinshiError(f"{paths[0]} would not be used: word.blocks has no {block}")
    return settings


def prepare_new_model(
    inputs: Inputs,
    settings: Settings,
    *,
    seed: int,
    raw_text: bool = True,
    hints: FilePath | None = None,
    variants: Mapping[str, str] | None = None,
    report: Report = report_nothing,
) -> StartingPoint:
    """Steps 3 and 4: learn everything that does not depend on the network's weights."""
    # These also check the files, so they come before the slow steps.
    corpus = encode_corpus(inputs.sentences, inputs.silver, inputs.encoding)
    dev = DevSet(inputs.dev, corpus.tags, corpus.vocabulary)
    vectors = inputs.read_vectors(settings.word.most_words)
    fixed_arrays = sample_text(corpus, seed)

    # Step 3. Unlabelled text has to be tokenized, so it needs the tokenizer too.
    if raw_text or inputs.text:
        fixed_arrays |= learn_segmenter(
            inputs.all_sentences,
            seed,
            hints=read_hints(hints) if hints else (),
            silver=corpus.silver_sentences(),
            dictionaries=inputs.dictionaries,
            variants=variants,
        )
    fixed_arrays |= normal_form_arrays(variants)
    added_cells = AddedCells()
    if raw_text:
        sources = LemmaSources.from_corpus(
            inputs.all_sentences,
            corpus,
            inputs.dictionaries,
            word_list=vectors[0].words if vectors else (),
            is_unspaced=UNSPACED_TENSOR in fixed_arrays,
        )
        lemma_arrays, added_cells = learn_lemmatizer(
            sources,
            corpus.tags.analysis_names,
            model=fixed_arrays,
            has_head=corpus.tags.needs_head,
            report=report,
        )
        fixed_arrays |= lemma_arrays
        fixed_arrays |= learn_symbols(inputs.all_sentences, corpus, corpus.tags.names[UPOS])

    # Step 4.
    fixed_tensors = to_tensors(fixed_arrays)
    normal_form = _native.NormalForm(fixed_tensors)
    recasing = Recasing(corpus.forms, settings.recasing)
    attributes = attributes_of(recasing.forms, normal_form)
    text = inputs.tokenize_text(fixed_tensors)
    encoder = build_encoder(settings, corpus, attributes, vectors, text, report)
    encoder.normal_form = normal_form

    return StartingPoint(
        inputs=inputs,
        settings=settings,
        seed=seed,
        sampler=BatchSampler(corpus, recasing, attributes, encoder, settings),
        dev=dev,
        build_network=partial(_new_network, encoder, corpus.tags),
        fixed_arrays=fixed_arrays,
        added_cells=added_cells,
    )


def fit(
    start: StartingPoint,
    output: FilePath | None = None,
    *,
    checkpoint_path: FilePath | None = None,
    report: Report | None = None,
    on_epoch: OnEpoch | None = None,
) -> Tagger:
    """Steps 5 to 8: build the network, run the epochs, and export and write the best one."""
    say = report or report_nothing
    with torch.random.fork_rng():  # The caller's random numbers are left as they were.
        torch.manual_seed(start.seed)
        network = start.build_network(start.settings)
        trainer = Trainer(network, start.sampler, start.dev, start.seed)

        checkpoint = None
        if checkpoint_path:
            data_id = f"{start.inputs.checksum()} {start.base_checksum}"
            checkpoint = Checkpoint(Path(checkpoint_path), trainer, data_id)
            checkpoint.resume(say)

        writer = ModelWriter(output, start, trainer, checkpoint)
        with writer.keeping_draft_if_stopped(say):
            run_epochs(trainer, checkpoint, writer, report, on_epoch)
            model = export_best_epoch(trainer, start)
            writer.write_finished(model)

    where = f", in {output}" if output else ""
    say(f"Kept epoch {trainer.best_epoch}{where}.")
    return Tagger(model)


def _new_network(encoder: Encoder, tags: TagSet, settings: Settings) -> Network:
    """Step 5: return a network with random weights."""
    # Without word layers, an embedding is as wide as the window stage, which a search may resize.
    for part, resized in zip(encoder.parts, empty_parts(settings), strict=True):
        part.units = resized.units
    return Network(settings, encoder.sizes(), tags)
