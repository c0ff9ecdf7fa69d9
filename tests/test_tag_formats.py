"""What `hinshi tag` reads and writes."""

import json
from contextlib import nullcontext
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hinshi import _native
from hinshi.errors import InputError
from hinshi.formats import read_tagged
from hinshi.io import byte_stream
from hinshi.model import Model
from hinshi.streaming.inputs import list_inputs
from hinshi.streaming.notes import Notes
from hinshi.streaming.options import BLOCK_FORMATS, ReadOptions, WriteOptions
from hinshi.streaming.readers import InputReader
from hinshi.streaming.run import Destination, tag_inputs
from hinshi.streaming.writers import make_writer
from hinshi.tagger import Tagger

FORMATS = (*BLOCK_FORMATS, "jsonl", "csv")
TEXT = "The dogs don't sleep.\n\nWe like cats & dogs.\n"
CONLLU = (
    "# sent_id = mine\n# text = Don't go.\n"
    "1-2\tDon't\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "1\tDo\tMINE\tX\tFW\tMood=Imp\t3\taux\t3:aux\tA=b\n"
    "2\tn't\t_\t_\t_\t_\t3\tadvmod\t_\t_\n"
    "2.1\tyou\t_\tX\t_\t_\t_\t_\t_\t_\n"
    "3\tgo\t_\t_\t_\t_\t0\troot\t_\tSpaceAfter=No\n"
    "4\t.\t_\t_\t_\t_\t3\tpunct\t_\t_\n\n"
)
VERTICAL = '<doc id="1">\n<s>\nThe\t1\ndogs\t2\n<g/>\n.\t3\n</s>\n<s>\n&lt;3\t4\n</s>\n</doc>\n'
PIECES = ["Dogs", "can't", "é😀", " ", " ", "\t", "\n", "\n\n", ". ", "/", "#", "_", "<s>", "&amp;"]
PIECES += ['"', "\\", "\u2028", "\x85", "\x1c", "\xa0", "\ud800", "\r", "\u200b"]
texts = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("formats")


@pytest.fixture(scope="module")
def convert(tagger, folder):
    def convert(text, source, target, notes=(), tagset="upos", threads=1, tagger=tagger):
        """Return the output, and check that the notes are exactly those that are expected."""
        path = folder / "input"
        path.write_bytes(text.encode())
        options = ReadOptions(source, threads=threads)
        actual_notes = Notes()
        pieces = []
        inputs = list_inputs([path], options, actual_notes)
        reader = InputReader(tagger, options, actual_notes)
        writer = make_writer(tagger, options, WriteOptions(target, tagset), actual_notes)
        tag_inputs(reader, writer, [Destination(inputs, lambda: nullcontext(pieces.append))])
        assert actual_notes.lines() == [f"{path}: {note}" for note in notes]
        return b"".join(pieces).decode()

    return convert


def rows_of(conllu):
    return [line.split("\t") for line in conllu.splitlines() if line and line[0] != "#"]


def test_text_to_conllu(convert):
    first, second, rest = convert(TEXT, "text", "conllu").split("\n\n")
    assert first.splitlines() == [
        "# sent_id = 1",
        "# text = The dogs don't sleep.",
        "1\tThe\tthe\tDET\tDT\tDefinite=Def|PronType=Art\t_\t_\t_\t_",
        "2\tdogs\tdog\tNOUN\tNNS\tNumber=Plur\t_\t_\t_\t_",
        "3-4\tdon't\t_\t_\t_\t_\t_\t_\t_\t_",
        "3\tdo\tdo\tAUX\tVBP\tMood=Ind|Number=Plur|Person=3|Tense=Pres|VerbForm=Fin\t_\t_\t_\t_",
        "4\tn't\tnot\tPART\tRB\tPolarity=Neg\t_\t_\t_\t_",
        "5\tsleep\tsleep\tVERB\tVB\tVerbForm=Inf\t_\t_\t_\tSpaceAfter=No",
        "6\t.\t.\tPUNCT\t.\t_\t_\t_\t_\t_",
    ]
    assert second.startswith("# newpar\n# sent_id = 2\n")
    assert rest == ""


def test_extra_blank_lines_and_no_final_newline_change_nothing(convert):
    untidy = "\n \n" + TEXT.replace("\n\n", "\n\n\n\n").rstrip()
    assert convert(untidy, "text", "conllu") == convert(TEXT, "text", "conllu")


def test_only_the_tags_lemmas_and_features_of_conllu_change(convert, tagger):
    tokens = iter(tagger.pipeline.tag_words(["Do", "n't", "go", "."]))
    expected = [line.split("\t") for line in CONLLU.split("\n")]
    for cells in expected:
        if cells[0].isdecimal():
            token = next(tokens)
            cells[2:6] = token.lemma, token.upos, token.xpos, token.feats or "_"
    assert convert(CONLLU, "conllu", "conllu") == "\n".join(map("\t".join, expected))
    assert convert(CONLLU.rstrip(), "conllu", "conllu") == convert(CONLLU, "conllu", "conllu")


def test_the_words_of_a_contraction_have_their_tokens_offsets(convert):
    rows = ["1\tnear", "2-3\tdu", "2\tde", "3\tle", "4\tport"]
    record = json.loads(convert("".join(row + "\t_" * 8 + "\n" for row in rows), "conllu", "jsonl"))
    assert record["text"] == "near du port"
    assert [(t["start"], t["end"]) for t in record["tokens"]] == [(0, 4), (5, 7), (5, 7), (8, 12)]


def test_tokens_keep_their_lines_and_tagset_picks_the_tag(convert):
    output = convert("the\t dogs\n\nthe and/or\n", "tokens", "inline", tagset="xpos")
    assert output.startswith("the/DT dogs/NNS\n\nthe/DT and/or/")
    assert convert(output, "inline", "tokens") == "the dogs\n\nthe and/or\n"
    assert convert("the_DT dogs_X\n", "inline", "inline") == "the/DET dogs/NOUN\n"


def test_vertical_keeps_its_markup_and_columns(convert):
    lines = convert(VERTICAL, "vertical", "vertical").splitlines()
    assert ["\t".join(line.split("\t")[:2]) for line in lines] == VERTICAL.splitlines()
    assert lines[3] == "dogs\t2\tNOUN\tdog"
    conllu = convert(VERTICAL, "vertical", "conllu")
    assert conllu.startswith('# markup = <doc id="1">\n# sent_id = 1\n# text = The dogs.\n')
    assert rows_of(conllu)[-1][1] == "<3"


@pytest.mark.parametrize(
    ("vertical", "tokens"),
    [
        ("Go\n!\nNow\n.\n", "Go !\nNow .\n"),
        ("Go\n!\nNow\n\nStop\n", "Go ! Now\nStop\n"),
        ("Go VB\nnow RB\n", "Go now\n"),
        ("In\nNew York\n<a@b.org>\n", "In New_York <a@b.org>\n"),
    ],
)
def test_the_sentences_and_words_of_vertical(convert, vertical, tokens):
    assert convert(vertical, "vertical", "tokens") == tokens


def test_jsonl_keeps_its_other_fields_to_the_byte(convert):
    lines = ['{"n": 1.10, "text": "Dogs \\u00e9"}', '{"text": null}', '{"text": ["a b"]}', "{}"]
    notes = ["records with no field 'text': 1"]
    output = convert("\n".join(lines), "jsonl", "jsonl", notes).splitlines()
    assert all(new.startswith(old[:-1]) for old, new in zip(lines, output, strict=True))
    tokens = [json.loads(line)["tokens"] for line in output]
    text_tokens, null_tokens, word_tokens, missing_tokens = tokens
    assert [token["form"] for token in text_tokens] == ["Dogs", "é"]
    assert [token["form"] for token in word_tokens] == ["a b"]
    assert null_tokens is None and missing_tokens is None


def test_no_field_or_record_of_jsonl_is_lost_silently(convert):
    records = '{"id": "a\\n<b>", "text": "Hi"}\n{"id": 2, "text": " "}\n'
    conllu = convert(
        records, "jsonl", "conllu", ["records with no words, which --to jsonl would keep: 1"]
    )
    assert conllu.startswith('# newdoc\n# fields = {"id": "a\\n<b>"}\n# sent_id = 1\n')
    documents = ElementTree.fromstring(f"<all>{convert(records, 'jsonl', 'vertical')}</all>")
    assert [json.loads(document.get("id")) for document in documents] == ["a\n<b>", 2]
    convert(
        records, "jsonl", "inline", ["records with other fields, which inline has no place for: 2"]
    )


@given(texts)
def test_jsonl_has_the_tokens_of_tag_text(convert, tagger, text):
    (line,) = convert(json.dumps({"text": text}), "jsonl", "jsonl").splitlines()
    assert json.loads(line)["tokens"] == [
        {
            **token._asdict(),
            "confidence": pytest.approx(token.confidence, abs=1e-4),
            "sentence": index,
        }
        for index, sentence in enumerate(tagger.tag_text(text))
        for token in sentence
    ]


@given(st.lists(texts, min_size=1, max_size=4), st.sampled_from(["conllu", "inline", "vertical"]))
def test_any_words_stay_words_and_are_read_back(convert, tagger, folder, words, format):
    output = convert(json.dumps({"text": words}), "jsonl", format)
    assert output.splitlines() == output.split("\n")[:-1]
    space = "_" if format == "inline" else " "
    printed = [space.join(word.replace("\ud800", "\ufffd").split()) or "_" for word in words]
    (folder / "output").write_bytes(output.encode())
    (sentence,) = read_tagged(folder / "output", format)
    assert (sentence.forms, sentence.upos) == (printed, tagger.tag(words))
    assert convert(output, format, "tokens").split() == [w.replace(" ", "_") for w in printed]


@given(texts)
def test_conllu_rebuilds_its_text(convert, folder, text):
    text = "So " + text.replace("\ud800", "").replace("\u200b", "")
    (folder / "output").write_bytes(convert(text, "text", "conllu").encode())
    rebuilt_text = ""
    for sentence in read_tagged(folder / "output", "conllu"):
        rebuilt = ""
        for token in sentence.tokens():
            rebuilt += f"{token.form} " if token.space_after else token.form
        assert rebuilt.strip() == sentence.text
        rebuilt_text += rebuilt
    assert rebuilt_text.split() == text.split()


@pytest.fixture(scope="module")
def samples(convert):
    written = {format: convert(TEXT * 3, "text", format) for format in FORMATS}
    return {
        **written,
        "csv": "text\n" + TEXT * 3,
        "text": TEXT * 3,
        "conllu": CONLLU * 3,
        "vertical": VERTICAL * 3,
    }


@given(st.sampled_from(FORMATS), st.sampled_from(FORMATS), st.integers(30, 200), st.integers(1, 4))
def test_chunks_and_threads_change_nothing(convert, samples, source, target, size, threads):
    text = samples[source] if source != "jsonl" else '{"text": "Dogs bark. Cats don\'t."}\n' * 9
    whole = convert(text, source, target)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(byte_stream, "CHUNK_BYTES", size)
        assert convert(text, source, target, threads=threads) == whole


@pytest.mark.parametrize("gap", [" ", "\n"])
def test_a_stream_is_split_as_tag_text_splits_it(convert, tagger, gap):
    endings = ["", "."] * 4500
    text = gap.join(f"the {number} cafés don’t open{end}" for number, end in enumerate(endings))
    expected = [" ".join(token.form for token in sentence) for sentence in tagger.tag_text(text)]
    assert convert(text, "text", "tokens", threads=3).splitlines() == expected


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    ("format", "text", "message"),
    [
        ("conllu", CONLLU * 500 + "1 Dogs _ _\n", r":4501: .*found 1 \(are they separated by sp"),
        ("conllu", CONLLU[:-1] + CONLLU, ":11: expected ID 5 .*blank line missing"),
        ("conllu", CONLLU.replace("1-2", "1-9"), ":3: this range runs past"),
        ("conllu", CONLLU.replace("\tgo\t", "\t\t"), ":7: the word in column 2 is empty"),
        ("jsonl", '{"text": "a"}\n\n{"text": "b\n', ":3: expected a JSON object on each line"),
        ("jsonl", "[1]", ":1: expected a JSON object"),
        ("jsonl", "[" * 100_000, ":1: the record is nested too deeply"),
        ("jsonl", '{"text": 5}', ":1: expected a string or a list of them in 'text', found 5"),
        ("jsonl", '{"id": 1, "body": "a"}', r":1: .*--field \(found: 'id', 'body'\)"),
        ("jsonl", '{"text": "a", "tokens": 1}', ":1: the field 'tokens' is taken.*--into"),
    ],
    ids=range(10),
)
def test_errors_name_their_line(convert, format, text, message, threads):
    with pytest.raises(InputError, match=message):
        convert(text, format, format, threads=threads)


@pytest.mark.parametrize("format", ["tokens", "inline", "conllu", "vertical", "jsonl"])
def test_a_record_past_the_limit_is_rejected(convert, monkeypatch, format):
    for module in "formats.words", "streaming.readers.json_parser":
        monkeypatch.setattr(f"hinshi.{module}.MAX_RECORD_SIZE", 1_000_000)
    unit = "word\n" if format in ("conllu", "vertical") else "word "
    start = '\n"' if format == "jsonl" else "\n"
    with pytest.raises(InputError, match=":2: longer than the limit of 1 MB"):
        convert(start + unit * 400_000, format, "conllu")


def test_a_column_that_the_model_lacks_is_left_alone(tagger, convert):
    tensors = _native.Tensors()
    for name, kind, shape, data in tagger.model.tensors.entries():
        if name == "tags.xpos":
            data = b"_\xff" * data.count(b"\xff")
            shape = [len(data)]
        tensors.add(name, kind, shape, data)
    lacking = Tagger(Model({}, tensors))
    assert lacking.tag_text("the")[0][0][:3] == ("the", "DET", None)
    output = convert("1\tthe\t_\tX\tmine" + "\t_" * 5 + "\n", "conllu", "conllu", tagger=lacking)
    assert rows_of(output)[0][3:5] == ["DET", "mine"]
