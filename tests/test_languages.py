"""Everyday text through the ready-made models."""

from functools import cache
from pathlib import Path

import pytest
import spacy
from unspaced_fixtures import cut

import hinshi
import hinshi.spacy

MODELS = Path(__file__).parent.parent / "models"

pytestmark = pytest.mark.skipif(not MODELS.is_dir(), reason="an sdist has no models/")


def path_of(code):
    return MODELS / code / f"hinshi_{code}" / "model.hinshi"


@cache
def load(code):
    return hinshi.load(path_of(code))


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("ja", "「雨だ。」「傘がない。」", "「|雨|だ|。|」 ‖ 「|傘|が|ない|。|」"),
        ("ja", "彼は「帰る。」と言った。", "彼|は|「|帰る|。|」|と|言っ|た|。"),
        ("ja", "本当？それは困る！", "本当|？ ‖ それ|は|困る|！"),
        ("ja", "Pythonで３個のファイルを読む。", "Python|で|３|個|の|ファイル|を|読む|。"),
        ("ja", "詳細はhttps://example.org/aを見て。", "詳細|は|https://example.org/a|を|見|て|。"),
        ("ja", "「いいよ」「本当に」", "「|いい|よ|」 ‖ 「|本当|に|」"),
        ("ja", "ｺﾝﾋﾞﾆでｱｲｽを買った｡", "ｺﾝﾋﾞﾆ|で|ｱｲｽ|を|買っ|た|｡"),
        ("zh", "请升级到2.5.然后重试。", "请|升级|到|2.5|.|然后|重试|。"),
        ("ja", "楽しい😀ね", "楽しい|😀|ね"),
        ("ja", "資料.pdfをお願いします。", "資料|.|pdf|を|お|願い|し|ます|。"),
        (
            "zh",
            "他说：“我喜欢音乐。”我们都笑了。",
            "他|说|：|“|我|喜欢|音乐|。|” ‖ 我们|都|笑|了|。",
        ),
        ("de", "Das gilt gem. § 5 im Haus.", "Das|gilt|gem.|§|5|in|dem|Haus|."),
        ("es", "Vive en el 3.º piso.", "Vive|en|el|3.º|piso|."),
        ("es", "—¿Vienes? —dijo ella. —Sí.", "—|¿|Vienes|?|—|dijo|ella|. ‖ —|Sí|."),
        ("fr", "Prends-le à Aix-la-Chapelle.", "Prends|-le|à|Aix-la-Chapelle|."),
        (
            "de",
            "Die Lehrer:innen sind da. alle warten.",
            "Die|Lehrer:innen|sind|da|. ‖ alle|warten|.",
        ),
        ("es", "Estoy haciéndolo para veros.", "Estoy|haciendo|lo|para|ver|os|."),
        ("pt", "Não consigo ler. Dar-te-ei o livro.", "Não|consigo|ler|. ‖ Dar|te|ei|o|livro|."),
        ("it", "Parli piano per aiutarmi.", "Parli|piano|per|aiutar|mi|."),
        ("sv", "Vi köpte t.ex. äpplen.", "Vi|köpte|t.ex.|äpplen|."),
        ("da", "Vi købte f.eks. æbler.", "Vi|købte|f.eks.|æbler|."),
        ("fi", "Sanoin, etten tule.", "Sanoin|,|että|en|tule|."),
    ],
)
def test_words_and_sentences(code, text, expected):
    assert cut(load(code), text) == expected


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("de", "Kinder aßen Äpfel und schwammen", "Kind essen Apfel und schwimmen"),
        ("es", "Los niños juegan y dijeron cosas", "el niño jugar y decir cosa"),
        ("fr", "Il boit et lit les journaux", "il boire et lire le journal"),
        ("pt", "Ela trouxe os pães", "ela trazer o pão"),
        ("de", "Ich sehe dich Freitagmorgen", "ich sehen du Freitagmorgen"),
        ("es", "María y yo fuimos a Madrid tambien", "María y yo ir a Madrid también"),
        ("fr", "Je sais que nous partirons", "je savoir que nous partir"),
        ("pt", "Ontem fomos para casa", "ontem ir para casa"),
        ("ru", "Дети купили новые стулья", "ребенок купить новый стул"),
        ("it", "Gli uomini sono usciti", "il uomo essere uscire"),
        ("nl", "Hij gaf haar de boeken", "hij geven haar de boek"),
        ("sv", "Han gav henne andra böcker", "han ge hon annan bok"),
        ("da", "Børnene sov i parken", "barn sove i park"),
        ("nb", "Han ga henne bøkene", "han gi hun bok"),
        ("fi", "Lapset nukkuivat sohvalla", "lapsi nukkua sohva"),
        ("cs", "Děti jedou do Prahy", "dítě jet do Praha"),
        ("ro", "Copiii dormeau pe scaune", "copil dormi pe scaun"),
        ("uk", "Діти купили нові стільці", "дитина купити новий стілець"),
        ("id", "Kami membeli kursi di Jakarta", "kami beli kursi di Jakarta"),
        ("ja", "本を読んで泳ぎます", "本 を 読む で 泳ぐ ます"),
    ],
)
def test_irregular_lemmas(code, text, expected):
    assert " ".join(token.lemma for token in load(code).tag_text(text)[0]) == expected


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("ja", "おはよう、今日も暑いね。", ("おはよう", "INTJ", "おはよう")),
        ("ja", "早く起きろ！", ("起きろ", "VERB", "起きる")),
        ("ja", "宿題やっといてね。", ("とい", "AUX", "とく")),
        ("ja", "ねこがさかなをたべている。", ("たべ", "VERB", "たべる")),
        ("zh", "谢谢你，再见！", ("再见", "INTJ", "再见")),
        ("zh", "这也太搞笑了吧", ("吧", "PART", "吧")),
        ("zh", "把猫抱过来。", ("把", "ADP", "把")),
    ],
)
def test_everyday_japanese_and_chinese(code, text, expected):
    assert expected in [(t.form, t.upos, t.lemma) for t in load(code).tag_text(text)[0]]


def test_traditional_chinese_is_read_as_simplified_and_keeps_its_characters():
    [simplified], [traditional] = load("zh").tag_texts(["他穿着蓝色的衬衫。", "他穿著藍色的襯衫。"])
    assert [(t.upos, t.confidence) for t in traditional] == [
        (t.upos, t.confidence) for t in simplified
    ]
    assert "|".join(t.lemma for t in traditional) == "他|穿|著|藍色|的|襯衫|。"
    own = hinshi.load(path_of("zh"), lexicon=["蓝色的衬衫"])
    assert cut(own, "他穿著藍色的襯衫。") == "他|穿|著|藍色的襯衫|。"


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("de", "Hallo, wo wohnst du?"),
        ("es", "Hola, ya terminaste?"),
        ("fr", "Salut, tu parles?"),
        ("pt", "Olá, onde moras?"),
        ("ru", "Привет, где живёшь?"),
        ("it", "Ciao, dove abiti?"),
        ("fi", "Hei, missä asut?"),
        ("cs", "Ahoj, co chceš?"),
        ("ro", "Salut, unde locuiești?"),
        ("uk", "Привіт, де живеш?"),
    ],
)
def test_a_greeting_and_a_verb_in_the_second_person(code, text):
    [[greeting, _, _, verb, *_]] = load(code).tag_text(text)
    assert (greeting.upos, verb.upos) == ("INTJ", "VERB")
    assert {"Number=Sing", "Person=2"} <= set(verb.feats.split("|"))


@pytest.mark.parametrize("code", sorted(path.name for path in MODELS.glob("??")))
def test_a_rare_symbol_between_names_is_not_a_word(code):
    sentences = [["Anna", symbol, "Berlin"] for symbol in ("|", "→", "=>", "^", "™", "¯", "★")]
    assert {tags[1] for tags in load(code).tag_batch(sentences)} <= {"PUNCT", "SYM", "X"}
    assert load(code).tag(["Anna", ":", "50", "₹", "."])[3] == "SYM"


def test_full_width_forms_are_cut_as_the_usual_ones():
    narrow = "NASAは2031年に15%の予算を使った。"
    wide = narrow.translate({code: code + 0xFEE0 for code in range(0x21, 0x7F)})
    first, second = ([t[5:7] for t in load("ja").tag_text(text)[0]] for text in (narrow, wide))
    assert first == second and len(first) > 10


def test_an_entry_of_a_lexicon_is_one_word():
    own = hinshi.load(path_of("ja"), lexicon={"東京都庁": ["PROPN"]})
    assert "|東京都庁|" not in cut(load("ja"), "昨日東京都庁に行った。")
    assert cut(own, "昨日東京都庁に行った。") == "昨日|東京都庁|に|行っ|た|。"


def test_spacy_s_single_characters_become_words():
    nlp, text = spacy.blank("zh"), "我们喜欢 Python 和音乐。 他们也是。"
    nlp.add_pipe("hinshi", config={"model": str(path_of("zh"))})
    doc, sentences = nlp(text), load("zh").tag_text(text)
    assert doc.text == text and len(list(doc.sents)) == len(sentences) == 2
    assert [(t.text, t.pos_) for t in doc if not t.is_space] == [
        token[:2] for sentence in sentences for token in sentence
    ]


def test_a_pattern_says_how_to_match_the_start_of_a_tag():
    with pytest.raises(hinshi.PatternError, match=r'write \[xpos="名詞-\.\*"\]'):
        hinshi.Pattern("名詞", load("ja"))
    assert hinshi.Pattern('[xpos="名詞-.*"]+', check=False).phrases("猫が魚を見た", load("ja")) == [
        "猫",
        "魚",
    ]
    with pytest.raises(TypeError, match=r"hinshi\.load"):
        hinshi.Pattern("NOUN").phrases("猫", "ja")
