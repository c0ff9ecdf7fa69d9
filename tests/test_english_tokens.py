"""What the bundled model owes to its hints and silver text. Words stand between spaces."""

import pytest


def tokenize(tagger, text):
    return " ‖ ".join(" ".join(t.form for t in sentence) for sentence in tagger.tag_text(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Kale has vitamin K. Kiwis do too.", "Kale has vitamin K . ‖ Kiwis do too ."),
        ("We chose Plan B. Nobody liked it.", "We chose Plan B . ‖ Nobody liked it ."),
        ("Michael B. Jordan met J. Smith.", "Michael B. Jordan met J. Smith ."),
        ("The max. load is low.", "The max. load is low ."),
        ("The no. of cases rose.", "The no. of cases rose ."),
        ("Cut it 3 in. deep.", "Cut it 3 in. deep ."),
        ("The circ. pump broke.", "The circ. pump broke ."),
        ("I came in. it was cold.", "I came in . ‖ it was cold ."),
        ('"Where?" Mr. Okoro demanded.', '" Where ? " Mr. Okoro demanded .'),
        ('"Run!" Ines screamed at the dog.', '" Run ! " Ines screamed at the dog .'),
        ('"No!" Mom yelled.', '" No ! " Mom yelled .'),
        ('"Stop!" Tom ran to the door.', '" Stop ! " ‖ Tom ran to the door .'),
        ('"Help!" Nobody answered.', '" Help ! " ‖ Nobody answered .'),
        ("1. Go to step 2. Then wait. 2. Stop", "1 . Go to step 2 . ‖ Then wait . ‖ 2 . Stop"),
        ("a lichen-flecked, elm-lined lane", "a lichen - flecked , elm - lined lane"),
        ("a semi-arid, anti-aging mix", "a semi-arid , anti-aging mix"),
        ("for 5-10 or 100-200 days", "for 5 - 10 or 100 - 200 days"),
        ("ill send it over", "i ll send it over"),
        ("Id like that.", "I d like that ."),
        ("He fell ill after lunch.", "He fell ill after lunch ."),
        ("Ill health ended its run.", "Ill health ended its run ."),
        ("The user id lets me in.", "The user id lets me in ."),
        ("Prices rose.¹² They fell later.", "Prices rose . ¹² ‖ They fell later ."),
        ("He left the U.S.² He came back.", "He left the U.S. ² ‖ He came back ."),
        ("We spoke to the\n\n\fPrime Minister.", "We spoke to the Prime Minister ."),
        ("Shares of VOD.L fell.", "Shares of VOD.L fell ."),
        ("He won Jeopardy! last night.", "He won Jeopardy! last night ."),
        ("Is it far? No. 5 miles at most.", "Is it far ? ‖ No . ‖ 5 miles at most ."),
        ("Who won? No. 7 did.", "Who won ? ‖ No. 7 did ."),
        ("a sun-\nbaked car-\npet", "a sun - baked carpet"),
    ],
)
def test_tokens_and_sentences(tagger, text, expected):
    assert tokenize(tagger, text) == expected
