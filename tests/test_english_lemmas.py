"""The bundled model's lemmas, by kind of word."""

import pytest

import hinshi


@pytest.fixture(scope="module")
def lemmas():
    tagger = hinshi.load()

    def lemmas_by_form(text):
        sentences = tagger.tag_text(text)
        return {token.form: token.lemma for sentence in sentences for token in sentence}

    return lemmas_by_form


@pytest.mark.parametrize(
    ("frame", "words"),
    [
        ("Yesterday they {} it again.", "eyed eye, sued sue, sloped slope, slopped slop"),
        ("Yesterday they {} it again.", "mimicked mimic, singed singe, googled google"),
        ("Yesterday they {} it again.", "wove weave, slew slay, outgrew outgrow, foresaw foresee"),
        ("She was {} it all day.", "dyeing dye, scraping scrape, scrapping scrap, tying tie"),
        ("We saw two {} there.", "hooves hoof, valves valve, oases oasis, cacti cactus"),
        ("We saw two {} there.", "zombies zombie, canoes canoe, niches niche, lenses lens"),
        ("We saw two {} there.", "policewomen policewoman, larvae larva, cafe\u0301s café"),
        ("It is much {} than that.", "freer free, gentler gentle, redder red, tinier tiny"),
        ("It is the {} one here.", "truest true, eeriest eerie, dullest dull, farthest far"),
        ("We bought two new {} today.", "CPUs CPU, DVDs DVD, TVs TV, SUVs SUV"),
        ("They asked the {} about it.", "CEO CEO, API API, UNHCR UNHCR"),
        ("It cost {} dollars.", "12,500 12500"),
    ],
)
def test_inflected_forms(lemmas, frame, words):
    expected = dict(pair.split() for pair in words.split(", "))
    assert {form: lemmas(frame.format(form))[form] for form in expected} == expected


def test_words_that_the_treebank_has_only_as_misspellings_are_themselves(lemmas):
    found = lemmas("She leaned over the two collages, wandering in thought.")
    assert found["leaned"] == "lean"
    assert found["collages"] == "collage"
    assert found["wandering"] == "wander"


@pytest.mark.parametrize(
    ("text", "form", "lemma"),
    [
        ("It's been cold.", "'s", "have"),
        ("It’s taken a year.", "’s", "have"),
        ("She's never seen it.", "'s", "have"),
        ("He's written three books.", "'s", "have"),
        ("It's stopped raining.", "'s", "have"),
        ("It's written in ink.", "'s", "be"),
        ("It's cold.", "'s", "be"),
        ("It's raining.", "'s", "be"),
        ("It's called a wren.", "'s", "be"),
        ("I'd go.", "'d", "would"),
        ("I'd gone.", "'d", "have"),
        ("She'd no idea.", "'d", "have"),
        ("The leaves are brown.", "leaves", "leaf"),
        ("He leaves at noon.", "leaves", "leave"),
        ("I dont know.", "nt", "not"),
    ],
)
def test_context_decides(lemmas, text, form, lemma):
    assert lemmas(text)[form] == lemma
