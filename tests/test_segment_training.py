"""What is particular to a language comes from its sentences. These are toy languages."""

from itertools import product

import numpy as np
import pytest

from hinshi import _native
from hinshi.formats import Sentence, SurfaceToken
from hinshi.training.arrays import to_tensors
from hinshi.training.segmentation import learn_segmenter, read_hints

NOUNS = ["chat", "pain", "vin", "livre", "jardin", "train", "pont", "lac"]


def sentence(line):
    """`~` ends a token that no space follows, `du=de+le` is a multiword token, `_` a space."""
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
    result.upos = result.xpos = [None] * len(result.forms)
    return result


def corpus(*patterns):
    pairs = product(NOUNS, repeat=2)
    return [sentence(pattern.format(*pair)) for pair in pairs for pattern in patterns]


def learn(sentences, **options):
    return _native.Segmenter(to_tensors(learn_segmenter(sentences, **options)))


def cut(segmenter, text):
    sentences = segmenter.segment(text.encode(), False)
    return " ‖ ".join("|".join(word[0] for word in sentence) for sentence in sentences)


def test_words_that_are_no_slices_carry_their_tokens_offsets_and_case():
    segmenter = learn(corpus("Le {} parle du=de+le {}~ ."))
    assert segmenter.segment(b"Du vin", False) == [
        [("De", 0, 2, False), ("le", 0, 2, True), ("vin", 3, 6, False)]
    ]
    assert cut(segmenter, "du DU") == "de|le|DE|LE"


def test_context_tells_whether_a_token_is_several_words():
    segmenter = learn(corpus("Le {} parle des=de+les {}~ .", "Le {} mange des {}~ ."))
    assert cut(segmenter, "Il parle des rois") == "Il|parle|de|les|rois"
    assert cut(segmenter, "Il mange des noix") == "Il|mange|des|noix"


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
    assert cut(learn(corpus(pattern)), text) == expected


@pytest.mark.parametrize("pattern", ["Le {0}'z={0}+'z {1} dort~ .", "Le {}~ 'z {} dort~ ."])
def test_clitics_carry_over_to_unknown_words_with_or_without_ranges(pattern):
    assert cut(learn(corpus(pattern)), "Le hibou’z nid") == "Le|hibou|’z|nid"


def test_sentence_ends_need_no_full_stop():
    segmenter = learn(corpus("Voici le {} et le {} fini"))
    assert cut(segmenter, "Voici le roi fini Voici le nid fini") == (
        "Voici|le|roi|fini ‖ Voici|le|nid|fini"
    )


def test_hints_add_to_the_treebank():
    sentences = corpus("Le {} voit le {}~ .")
    text = "Voir Cdt. Roy, env. 3 ou fig. 2 steplait. Une fig. Le 'tit"
    hints = ["Cdt. Name", "env.", "fig. 1", "ste|plait", "'tit"]
    assert cut(learn(sentences, hints=hints), text) == (
        "Voir|Cdt.|Roy|,|env.|3|ou|fig.|2|ste|plait|. ‖ Une|fig|. ‖ Le|'tit"
    )
    assert cut(learn(sentences), text).startswith("Voir|Cdt|. ‖ Roy")


def test_hints_may_give_a_context(tmp_path):
    path = tmp_path / "hints.txt"
    path.write_text('# Mine, all\ntemp. word, 1 po.\r\n\nvitamine A,?" cria\n', "utf-8-sig")
    segmenter = learn(corpus("Le {} voit le {}~ ."), hints=read_hints(path))
    assert cut(segmenter, "La temp. monte de 3 po. ici") == "La|temp.|monte|de|3|po.|ici"
    assert cut(segmenter, "La temp. Le po. Le vin") == "La|temp|. ‖ Le|po|. ‖ Le|vin"
    assert cut(segmenter, "La vitamine C. Roy dort") == "La|vitamine|C|. ‖ Roy|dort"
    assert "‖" not in cut(segmenter, '"Non!" Roy cria au chat.')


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
    assert cut(edited, text) == expected


@pytest.mark.parametrize("page_break", ["\f", "\n\f", "\n\n\f", "\r\n\r\n\f\r\n\r\n"], ids=ascii)
@pytest.mark.parametrize("lines", [("Le chat voit le", "vin."), ("Le jar-", "din"), ("Un.", "Le")])
def test_a_page_break_is_a_line_break(edited, lines, page_break):
    assert cut(edited, page_break.join(lines)) == cut(edited, "\n".join(lines))


def test_silver_text_teaches_rarer_words(tmp_path):
    path = tmp_path / "silver.tsv"
    path.write_text("Le\tDET\t_\nvinpain\tNOUN 0.9 X 0.1\t_\n\n" * 2)
    sentences, text = corpus("Le {} voit le {}~ ."), "Le vin-\npain"
    assert cut(learn(sentences), text) == "Le|vin-pain"
    assert cut(learn(sentences, silver=[path]), text) == "Le|vinpain"


def test_data_without_spacing_still_teaches_ordinary_text():
    sentences = corpus("The {} does n't see the {} , sadly .", "The {} 's {} ( new ) sleeps !")
    for each in sentences:
        each.space_after = []
    assert cut(learn(sentences), "Ann's dog (old) doesn't bark, sadly. The end!") == (
        "Ann|'s|dog|(|old|)|does|n't|bark|,|sadly|. ‖ The|end|!"
    )


@pytest.mark.parametrize("line", ["Word", "Two words", "\u200b", "\ud800 ."], ids=ascii)
def test_next_to_no_data_leaves_common_sense(line):
    assert cut(learn([sentence(line)]), "It costs 3.50, I think. Yes!") == (
        "It|costs|3.50|,|I|think|. ‖ Yes|!"
    )


@pytest.mark.parametrize(
    "line", ["犬~ が~ 走る~ 。", "犬 が 走る 。", "inu~ ga~ hashiru~ .", "หมา~ วิ่ง~ เร็ว"]
)
def test_a_language_without_spaces_is_cut_as_its_treebank_is(line):
    words = line.replace("~", "").split()
    assert cut(learn([sentence(line)] * 50), "".join(words)) == "|".join(words)


def test_training_is_seeded():
    sentences = corpus("Le {} voit l'~ {}~ .")
    first, second = learn_segmenter(sentences, seed=3), learn_segmenter(sentences, seed=3)
    assert all(np.array_equal(first[name], second[name]) for name in first)


def test_hints_add_pronouns_that_are_written_onto_verbs():
    sentences = corpus("Le {} du porte-{}~ .", "Le {} mange le {}~ .")
    assert cut(learn(sentences), "dar-te-ei") == "dar-te-ei"
    segmenter = learn(sentences, hints=["|-te", "|-ei", "|"])
    assert cut(segmenter, "Dar-te-ei le porte-vin") == "Dar|te|ei|le|porte-vin"
