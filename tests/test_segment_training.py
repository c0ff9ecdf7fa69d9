"""What is particular to a language comes from its sentences. These are toy languages."""

from itertools import product

import numpy as np
import pytest

from hinshi import _native
from hinshi.formats import Sentence, SurfaceToken
from hinshi.training.arrays import to_tensors
from hinshi.training.data.silver_file import read_likeliest
from hinshi.training.segmentation import learn_segmenter, read_hints

NOUNS = ["chat", "pain", "vin", "livre", "jardin", "train", "pont", "lac"]


def sentence(line):
    """Make a sentence from tokens that are separated by spaces.

    `~` ends a token that no space follows, `du=de+le` is a multiword token, and `_` is a space
    inside a token.
    """
    result = Sentence([], [], [])
    for token in line.split():
        space_after = not token.endswith("~")
        form, _, words = token.rstrip("~").replace("_", " ").partition("=")
        first = len(result.forms)
        result.forms += (words or form).split("+")
        result.space_after += [space_after] * (len(result.forms) - first)
        if words:
            surface = SurfaceToken(form, first, len(result.forms), space_after)
            result.multiword_tokens.append(surface)
    result.upos = [None] * len(result.forms)
    result.xpos = [None] * len(result.forms)
    return result


def corpus(*patterns):
    """Fill each pattern with every pair of nouns."""
    pairs = product(NOUNS, repeat=2)
    return [sentence(pattern.format(*pair)) for pair in pairs for pattern in patterns]


def learn(sentences, **options):
    return _native.Segmenter(to_tensors(learn_segmenter(sentences, **options)))


def tokenize(segmenter, text):
    """Return the text with | between words, and ‖ between sentences."""
    sentences = segmenter.segment(text.encode(), False)
    return " ‖ ".join("|".join(word[0] for word in sentence) for sentence in sentences)


def test_words_that_are_no_slices_carry_their_tokens_offsets_and_case():
    segmenter = learn(corpus("Le {} parle du=de+le {}~ ."))
    assert segmenter.segment(b"Du vin", False) == [
        [("De", 0, 2, False), ("le", 0, 2, True), ("vin", 3, 6, False)]
    ]
    assert tokenize(segmenter, "du DU") == "de|le|DE|LE"


def test_context_tells_whether_a_token_is_several_words():
    segmenter = learn(corpus("Le {} parle des=de+les {}~ .", "Le {} mange des {}~ ."))
    assert tokenize(segmenter, "Il parle des rois") == "Il|parle|de|les|rois"
    assert tokenize(segmenter, "Il mange des noix") == "Il|mange|des|noix"


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        ("Le {}~ -~ {} dort~ .", "un porte-avions", "un|porte|-|avions"),
        ("Le {}-{} dort~ .", "un porte-avions", "un|porte-avions"),
        ("Le {} voit l'~ {}~ .", "dans l’eau", "dans|l’|eau"),
        ("Le {} {} dort~ -il ?", "il part-il", "il|part|-il"),
        ("Le {} a 1_500 {}~ .", "plus de 2 750 ans", "plus|de|2 750|ans"),
        ("Le {} est le 3. {}~ .", "le 7. pont", "le|7.|pont"),
        ("Le {} a 5%~ , {}~ .", "de 8%, soit", "de|8%|,|soit"),
        ("Le {} aime pomme_de_terre {}~ .", "le pomme de terre vin", "le|pomme de terre|vin"),
        ("Le {} voit Mgr. Dupont {}~ .", "Il voit Mgr. Petit.", "Il|voit|Mgr.|Petit|."),
    ],
)
def test_conventions_are_learned(pattern, text, expected):
    assert tokenize(learn(corpus(pattern)), text) == expected


@pytest.mark.parametrize("pattern", ["Le {0}'z={0}+'z {1} dort~ .", "Le {}~ 'z {} dort~ ."])
def test_clitics_carry_over_to_unknown_words_with_or_without_ranges(pattern):
    assert tokenize(learn(corpus(pattern)), "Le hibou’z nid") == "Le|hibou|’z|nid"


def test_sentence_ends_need_no_full_stop():
    segmenter = learn(corpus("Voici le {} et le {} fini"))
    assert tokenize(segmenter, "Voici le roi fini Voici le nid fini") == (
        "Voici|le|roi|fini ‖ Voici|le|nid|fini"
    )


def test_hints_add_to_the_treebank():
    sentences = corpus("Le {} voit le {}~ .")
    text = "Voir Cdt. Roy, env. 3 ou fig. 2 steplait. Une fig. Le 'tit"
    hints = ["Cdt. Name", "env.", "fig. 1", "ste|plait", "'tit"]
    assert tokenize(learn(sentences, hints=hints), text) == (
        "Voir|Cdt.|Roy|,|env.|3|ou|fig.|2|ste|plait|. ‖ Une|fig|. ‖ Le|'tit"
    )
    assert tokenize(learn(sentences), text).startswith("Voir|Cdt|. ‖ Roy")


def test_hints_may_give_a_context(tmp_path):
    path = tmp_path / "hints.txt"
    path.write_text('# Mine, all\ntemp. word, 1 po.\r\n\nvitamine A,?" cria\n', "utf-8-sig")
    segmenter = learn(corpus("Le {} voit le {}~ ."), hints=read_hints(path))
    assert tokenize(segmenter, "La temp. monte de 3 po. ici") == "La|temp.|monte|de|3|po.|ici"
    assert tokenize(segmenter, "La temp. Le po. Le vin") == "La|temp|. ‖ Le|po|. ‖ Le|vin"
    assert tokenize(segmenter, "La vitamine C. Roy dort") == "La|vitamine|C|. ‖ Roy|dort"
    assert "‖" not in tokenize(segmenter, '"Non!" Roy cria au chat.')


@pytest.mark.parametrize("space", [" ", "\N{NO-BREAK SPACE}"], ids=ascii)
def test_a_comment_gives_no_hints(tmp_path, space):
    path = tmp_path / "hints.txt"
    path.write_text(f"#{space}Titles, etc.\nProf.{space}Name, #1\n", "utf-8")
    assert read_hints(path) == ["Prof. Name", "#1"]


@pytest.fixture(scope="module")
def edited():
    """Learnt from edited text, where every sentence starts with a capital."""
    hints = [":innen", ":r", "Wham!", "Panic! au", "Mia! word", "no. 1", "fig. 1"]
    return learn(corpus("Le {} voit le {}~ .", "No~ , le {} dort au {}~ , no~ ?"), hints=hints)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("le roi voit le nid. il dort.", "le|roi|voit|le|nid|. ‖ il|dort|."),
        ("Le roi dort? le vin dort.", "Le|roi|dort|? ‖ le|vin|dort|."),
        ("Le Lehrer:innen, Bäcker*innen", "Le|Lehrer:innen|,|Bäcker*innen"),
        ("jede:r Maler/innen voit:le vin", "jede:r|Maler/innen|voit|:|le|vin"),
        ("Le chat dort.² Le vin dort.", "Le|chat|dort|.|² ‖ Le|vin|dort|."),
        ("Le chat dort.12 Le vin dort.", "Le|chat|dort|.|12 ‖ Le|vin|dort|."),
        ("Le chat dort.[1][2] Le vin", "Le|chat|dort|.|[|1|]|[|2|] ‖ Le|vin"),
        ("Le chat¹² voit,³ le km²", "Le|chat|¹²|voit|,|³|le|km²"),
        ("Le chat dort.²,³ Le vin", "Le|chat|dort|.|²|,|³ ‖ Le|vin"),
        ("Le 7203.T voit Mia! au lac", "Le|7203.T|voit|Mia!|au|lac"),
        ("Le chat voit fig.2 au lac", "Le|chat|voit|fig.|2|au|lac"),
        ("Le BRK.B voit SAP.DE. Le vin", "Le|BRK.B|voit|SAP.DE|. ‖ Le|vin"),
        ("Wham! voit le Wham! Club", "Wham!|voit|le|Wham!|Club"),
        ("Le chat voit Wham! Le vin", "Le|chat|voit|Wham! ‖ Le|vin"),
        ("Panic! au lac. Panic! Le vin", "Panic!|au|lac|. ‖ Panic|! ‖ Le|vin"),
        ("Le chat dort? No. 20 chats", "Le|chat|dort|? ‖ No|. ‖ 20|chats"),
        ("Le chat dort. No. 20 dort", "Le|chat|dort|. ‖ No.|20|dort"),
    ],
)
def test_what_every_model_knows_of_text_that_treebanks_lack(edited, text, expected):
    assert tokenize(edited, text) == expected


@pytest.mark.parametrize("page_break", ["\f", "\n\f", "\n\n\f", "\r\n\r\n\f\r\n\r\n"], ids=ascii)
@pytest.mark.parametrize("lines", [("Le chat voit le", "vin."), ("Le jar-", "din"), ("Un.", "Le")])
def test_a_page_break_is_a_line_break(edited, lines, page_break):
    assert tokenize(edited, page_break.join(lines)) == tokenize(edited, "\n".join(lines))


def test_silver_text_teaches_rarer_words(tmp_path):
    path = tmp_path / "silver.tsv"
    path.write_text("Le\tDET\t_\nvinpain\tNOUN 0.9 X 0.1\t_\n\n" * 2)
    sentences = corpus("Le {} voit le {}~ .")
    text = "Le vin-\npain"
    assert tokenize(learn(sentences), text) == "Le|vin-pain"
    assert tokenize(learn(sentences, silver=read_likeliest([path])), text) == "Le|vinpain"


def test_data_without_spacing_still_teaches_ordinary_text():
    sentences = corpus("The {} does n't see the {} , sadly .", "The {} 's {} ( new ) sleeps !")
    for unspaced in sentences:
        unspaced.space_after = []
    assert tokenize(learn(sentences), "Ann's dog (old) doesn't bark, sadly. The end!") == (
        "Ann|'s|dog|(|old|)|does|n't|bark|,|sadly|. ‖ The|end|!"
    )


@pytest.mark.parametrize("line", ["Word", "Two words", "\u200b", "\ud800 ."], ids=ascii)
def test_the_default_rules_apply_with_almost_no_data(line):
    assert tokenize(learn([sentence(line)]), "It costs 3.50, I think. Yes!") == (
        "It|costs|3.50|,|I|think|. ‖ Yes|!"
    )


@pytest.mark.parametrize(
    "line", ["犬~ が~ 走る~ 。", "犬 が 走る 。", "inu~ ga~ hashiru~ .", "หมา~ วิ่ง~ เร็ว"]
)
def test_a_language_without_spaces_is_tokenized_as_its_treebank_is(line):
    words = line.replace("~", "").split()
    assert tokenize(learn([sentence(line)] * 50), "".join(words)) == "|".join(words)


def test_training_is_seeded():
    sentences = corpus("Le {} voit l'~ {}~ .")
    first = learn_segmenter(sentences, seed=3)
    second = learn_segmenter(sentences, seed=3)
    assert all(np.array_equal(first[name], second[name]) for name in first)


def test_hints_add_pronouns_that_are_written_onto_verbs():
    sentences = corpus("Le {} du porte-{}~ .", "Le {} mange le {}~ .")
    assert tokenize(learn(sentences), "dar-te-ei") == "dar-te-ei"
    segmenter = learn(sentences, hints=["|-te", "|-ei", "|"])
    assert tokenize(segmenter, "Dar-te-ei le porte-vin") == "Dar|te|ei|le|porte-vin"


def test_pronouns_on_verbs_are_learned_from_the_treebank():
    verbs = ["dar", "ver", "levar", "comprar", "falar"]
    sentences = corpus("Le {} voit le {}~ .")
    for verb in verbs:
        with_pronoun = sentence(f"{verb}-lhe={verb}+lhe le vin~ .")
        with_pronoun.upos[0] = "VERB"
        sentences.append(with_pronoun)
    assert tokenize(learn(sentences), "mandar-lhe le vin") == "mandar|lhe|le|vin"
    # Four verbs are too few to show that the language has such pronouns.
    assert tokenize(learn(sentences[:-1]), "mandar-lhe le vin") == "mandar-lhe|le|vin"
