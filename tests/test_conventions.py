"""Training files that follow different conventions."""

from hinshi.training import train

QUICK = {"epochs": 2, "stages.sentence": None}


def treebank(path, times, possessive, features):
    rows = [("su", possessive, "_"), ("perro", "NOUN", "Number=Sing"), ("come", "VERB", features)]
    lines = [
        f"{number}\t{form}\t_\t{upos}\t_\t{feats}\t_\t_\t_\t_\n"
        for number, (form, upos, feats) in enumerate(rows, 1)
    ]
    path.write_text(("".join(lines) + "\n") * times)
    return path


def test_the_first_file_wins_against_a_larger_one(tmp_path):
    first = treebank(tmp_path / "a.conllu", 12, "DET", "Tense=Pres|VerbForm=Fin")
    larger = treebank(tmp_path / "b.conllu", 100, "PRON", "Tense=Pres")
    messages = []
    tagger = train(
        [first, larger], dev=first, settings=QUICK, raw_text=False, report=messages.append
    )
    words = ["su", "perro", "come"]
    assert tagger.tag(words) == ["DET", "NOUN", "VERB"]
    assert tagger.tag(words, "feats") == ["_", "Number=Sing", "Tense=Pres|VerbForm=Fin"]
    assert "200 FEATS and 100 UPOS labels in it are left out" in messages[0]


def test_a_first_file_too_small_to_tell_overrules_nothing(tmp_path):
    first = treebank(tmp_path / "a.conllu", 3, "DET", "_")
    larger = treebank(tmp_path / "b.conllu", 100, "PRON", "_")
    tagger = train([first, larger], dev=larger, settings=QUICK, raw_text=False, report=None)
    assert tagger.tag(["su", "perro", "come"])[0] == "PRON"
