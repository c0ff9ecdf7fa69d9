"""Finding phrases with `Pattern`."""

import pickle
import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hinshi
from hinshi import Pattern, PatternError, Token


def sentence_of(rows):
    tokens = []
    for index, row in enumerate(rows.strip().splitlines()):
        form, upos, xpos, lemma, feats = row.split()
        tokens.append(Token(form, upos, xpos, lemma, 1.0, start=index, end=index + 1, feats=feats))
    return tokens


SENTENCE = sentence_of("""
    The DET DT the Definite=Def|PronType=Art
    old ADJ JJ old Degree=Pos
    café NOUN NN café Number=Sing
    doors NOUN NNS door Number=Plur
    , PUNCT , , _
    whose PRON WP$ whose Poss=Yes|PronType=Int,Rel
    keys NOUN NNS key Number=Plur
    were AUX VBD be Tense=Past
    never ADV RB never _
    found VERB VBN find Tense=Past|VerbForm=Part
    ? PUNCT . ? _
""")


def found(pattern, sentence=SENTENCE):
    return [" ".join(token.form for token in match) for match in Pattern(pattern).find(sentence)]


@pytest.mark.parametrize(
    ("pattern", "matches"),
    [
        ("ADJ* NOUN+", ["old café doors", "keys"]),
        ('[lemma="be"] ADV* [xpos="VBN"]', ["were never found"]),
        ("DT JJ NOUN", ["The old café"]),
        ("NOUN | NOUN NOUN", ["café doors", "keys"]),
        ("(DET | WP$) ADJ? NOUN{1,2}", ["The old café doors", "whose keys"]),
        ("NOUN{2} ,", ["café doors ,"]),
        ("AUX []{,2} VERB .", ["were never found ?"]),
        ("ADJ*", ["old"]),
        ('[Tense="Past" & upos!="AUX"]', ["found"]),
        ('[PronType="Rel" | Degree="Pos"]', ["old", "whose"]),
        ('[pos="NOUN" & !(Number="Sing" | word="k.*")]', ["doors"]),
        ('AUX [Tense!="Past"]', ["were never"]),
        ('[tag="VB.*"]', ["were", "found"]),
        ('[xpos="WP$|PRP$"]', ["whose"]),
        ('[xpos="."]', ["?"]),
        ('"the"', []),
        ("\"the\"%c [form='o.d']", ["The old"]),
        (r'"caf\w" | "\?"', ["café", "?"]),
        (r'"[\w-]{4}" NOUN', ["café doors"]),
        (unicodedata.normalize("NFD", '"café"'), ["café"]),
        ('[feats="_"] VERB', ["never found"]),
        ('[feats="Tense=Past"]', ["were", "found"]),
        (
            '[feats="Tense=Past|VerbForm=Part"] | [feats="Poss=Yes|PronType=Int,Rel"]',
            ["whose", "found"],
        ),
        ('[feats="Number=Sing|Number=Plur"]+', ["café doors", "keys"]),
        ('[feats="(Tense=Past)"]', ["were"]),
        ('[pos="V.*"] within s;', ["were", "found"]),
        ('[pos="AUX|VERB"];', ["were", "found"]),
        (r'DET ADJ "\b[[:alpha:]]+\b"', ["The old café"]),
        (r'"\b.*" "[^\W\d_]{4}" NNS', ["old café doors"]),
        ('"CAFE"%cd | "?"%l | \'keys\'', ["café", "keys", "?"]),
    ],
)
def test_matches(pattern, matches):
    assert found(pattern) == matches


def test_decomposed_accents_in_the_text_match_too():
    sentence = [SENTENCE[2]._replace(form=unicodedata.normalize("NFD", "café"))]
    assert found('"café"', sentence) == found('"caf."', sentence) == [sentence[0].form]


def test_matches_are_the_tokens_of_tag_text(tagger):
    [sentence] = tagger.tag_text("We saw a big red bus.")
    pattern = pickle.loads(pickle.dumps(Pattern("ADJ* NOUN+", tagger)))
    assert pattern.find(sentence) == pattern.find(iter(sentence)) == [sentence[3:6]]
    assert pattern.spans(sentence) == [(3, 6)]
    assert pattern.find([]) == []
    with pytest.raises(TypeError, match="one sentence of tag_text"):
        pattern.find([sentence])


@given(
    st.sampled_from(["ADJ* NOUN+", "[]{2}", '[Number="Plur"] VBP?', '[lemma="be"] [] | "the"']),
    st.lists(
        st.sampled_from(["The old cafés", "don't", "are shut.", "\n\n", "the", "😀 Dogs run"])
    ),
)
def test_phrases_are_the_texts_of_the_matches(tagger, source, parts):
    pattern = Pattern(source)
    text = " ".join(parts)
    matches = [match for sentence in tagger.tag_text(text) for match in pattern.find(sentence)]
    assert pattern.phrases(text, tagger) == [text[m[0].start : m[-1].end] for m in matches]


def test_phrases_of_a_long_text_and_of_tags_that_the_tagger_lacks(tagger):
    text = "We saw a big  café. " * 15_000
    assert Pattern("ADJ NOUN").phrases(text, tagger) == ["big  café"] * 15_000
    with pytest.raises(PatternError, match="unknown value of Case"):
        Pattern('[Case="Erg"]').phrases("Dogs bark.", tagger)


@pytest.mark.parametrize(
    ("source", "phrases"),
    [
        ("ADJ* NOUN+", ["long-term plan", "day", "t-shirts"]),
        ('ADJ* [upos="NOUN" & word!="x"]+', ["long-term plan", "day", "t-shirts"]),
        ('"shirts" | "long-term"', ["long-term", "t-shirts"]),
        ('"t" "-" | "long" HYPH', ["long-term", "t-shirts"]),
        ("PUNCT", ["-", "."]),
    ],
)
def test_a_phrase_holds_whole_hyphenated_words(tagger, source, phrases):
    text = "It is a long-term plan - one day we will sell t-shirts."
    assert Pattern(source).phrases(text, tagger) == phrases


LETTERS = {"a": "ADJ", "n": "NOUN", "v": "VERB"}
WORDS = {**LETTERS, ".": "[]", "[^n]": '[upos!="NOUN"]', "[av]": '[upos="ADJ|VERB"]'}


def combine(left, right, operator):
    left_regex, left_pattern = left
    right_regex, right_pattern = right
    return f"({left_regex}{operator}{right_regex})", f"({left_pattern} {operator} {right_pattern})"


def repeat(pair, repetition):
    regex, pattern = pair
    return f"({regex}){repetition}", f"({pattern}){repetition}"


def larger_pairs(pairs):
    operators = st.sampled_from(["", "|"])
    repetitions = st.sampled_from(["*", "+", "?", "{2}", "{1,}", "{0,2}"])
    return st.builds(combine, pairs, pairs, operators) | st.builds(repeat, pairs, repetitions)


# Pairs of a regular expression over LETTERS, and the pattern that means the same.
equivalent_pairs = st.recursive(st.sampled_from(list(WORDS.items())), larger_pairs, max_leaves=5)


def leftmost_longest_matches(regex, text):
    spans = []
    start = 0
    while start < len(text):
        candidates = range(start + 1, len(text) + 1)
        ends = [end for end in candidates if re.fullmatch(regex, text[start:end])]
        if ends:
            spans.append((start, max(ends)))
            start = max(ends)
        else:
            start += 1
    return spans


@given(equivalent_pairs, st.text("anv", max_size=8))
def test_each_match_is_the_leftmost_and_longest(pair, letters):
    regex, pattern = pair
    sentence = [Token("w", LETTERS[letter], None, None, 1.0, 0, 1) for letter in letters]
    assert Pattern(pattern).spans(sentence) == leftmost_longest_matches(regex, letters)


@pytest.mark.parametrize(
    "pattern", ["(NOUN+)+ VERB", "([]* | NOUN)* VERB", "NOUN? " * 60 + "VERB", '"(a+)+b"']
)
def test_patterns_that_hang_a_backtracking_engine_finish(pattern):
    assert found(pattern, [SENTENCE[2]._replace(form="a" * 99)] * 5000) == []


@pytest.mark.parametrize(
    ("before", "after", "reason"),
    [
        ("ADJ* ", "NUON+", "unknown tag 'NUON'; did you mean NOUN"),
        ("", "noun", "did you mean NOUN"),
        ('[upos="NOUN|', 'VREB"]', "unknown tag 'VREB'"),
        ('[upos="', 'VBN"]', 'write xpos="VBN"'),
        ('[xpos="', 'Q.*"]', "unknown tag"),
        ("", "VB.*", r'xpos="VB\.\*"'),
        ("[", 'Tens="Past"]', "unknown feature 'Tens'; did you mean Tense"),
        ('[Tense="', 'past"]', "did you mean Past"),
        ("[", 'lema="be"]', "the attributes are"),
        ("[", "NOUN]", "expected a comparison"),
        ("[lemma=", "be]", "between two quotes"),
        ('[lemma="be" ', "", "the ] that ends"),
        ('[word="', '?"]', "a backslash"),
        ("DET ", "(ADJ NOUN", "never closed"),
        ("NOUN", ")", "closes nothing"),
        ("NOUN |", "", "expected a word"),
        ("NOUN+", "+", "expected a word"),
        ("", "", "expected a word"),
        ("NOUN", "{3,2}", "must rise"),
        ("NOUN ", "within text", "only `within s`"),
        ("", "<s> NOUN", "structures are not supported"),
        ("DET ", "a:[]", "labels"),
        ("NOUN", "; VERB", "one query"),
        ('"a"', "%x", "the flags are"),
        ('"', r'.*\bcafé\b.*"', r"\\b works only"),
        ('"', '[:alpha:]+"', "two pairs"),
        ('[pos="', 'PRO.*"]', "write upos"),
        ("[", 'feats contains "Past"]', "write a feature as"),
        ('[feats="Tense=', 'Pats"]', "did you mean Past"),
        ("NOUN", "{x}", "expected a repetition"),
        ("", "(NOUN{900}){900}", "too large"),
        ("(" * 50, "(" * 5000, "nest at most"),
    ],
)
def test_a_mistake_is_reported_with_its_position(before, after, reason):
    with pytest.raises(PatternError, match=f"character {len(before) + 1}: .*{reason}"):
        Pattern(before + after)


@given(st.lists(st.sampled_from([*'[]()|&!="\\*+?{},2 \ud800', "NOUN", "word", "Tense", "%c"])))
def test_any_text_is_a_pattern_or_a_pattern_error(parts):
    try:
        matches = Pattern("".join(parts)).find(SENTENCE)
    except PatternError as error:
        assert 0 <= error.position <= len(error.pattern)
    else:
        assert all(matches)


def test_a_tagger_says_which_tags_there_are(tagger):
    with pytest.raises(PatternError, match=r"Pattern\(text, tagger\)"):
        Pattern("ADJA NN")
    assert Pattern("ADJA", check=False).spans([SENTENCE[1]._replace(xpos="ADJA")]) == [(0, 1)]
    Pattern('[Case="Erg"]')
    with pytest.raises(PatternError, match=r"has no features|unknown value of Case"):
        Pattern('[Case="Erg"]', tagger)


def test_every_tag_of_the_bundled_model_is_explained_and_can_be_found(tagger):
    for tag in tagger.tags("upos") + tagger.tags("xpos"):
        assert hinshi.explain(tag)
        assert Pattern(tag).spans([SENTENCE[0]._replace(xpos=tag)]) == [(0, 1)]
    for bundle in tagger.tags("feats"):
        for feature in bundle.split("|"):
            assert "=" not in hinshi.explain(feature)
