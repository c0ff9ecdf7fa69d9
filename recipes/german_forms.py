"""Write German strong verbs and umlaut plurals, for `hinshi train --dictionary`.

The treebanks have few of them, and no rule gives them. The lists are model-labelled.
"""

from __future__ import annotations

import argparse
import re
from collections.abc import Iterator
from pathlib import Path

# The infinitive, past tense and participle, and the third person where its stem changes.
VERBS = """
backen buk gebacken bäckt, befehlen befahl befohlen befiehlt, beginnen begann begonnen,
beißen biss gebissen, bergen barg geborgen birgt, biegen bog gebogen, bieten bot geboten,
binden band gebunden, bitten bat gebeten, blasen blies geblasen bläst, bleiben blieb geblieben,
braten briet gebraten brät, brechen brach gebrochen bricht, brennen brannte gebrannt,
bringen brachte gebracht, denken dachte gedacht, dringen drang gedrungen,
empfehlen empfahl empfohlen empfiehlt, empfangen empfing empfangen empfängt,
empfinden empfand empfunden, erschrecken erschrak erschrocken erschrickt, essen aß gegessen isst,
fahren fuhr gefahren fährt, fallen fiel gefallen fällt, fangen fing gefangen fängt,
finden fand gefunden, flechten flocht geflochten flicht, fliegen flog geflogen,
fliehen floh geflohen, fließen floss geflossen, fressen fraß gefressen frisst,
frieren fror gefroren, geben gab gegeben gibt, gebären gebar geboren, gedeihen gedieh gediehen,
gefallen gefiel gefallen gefällt, gehen ging gegangen, gelingen gelang gelungen,
gelten galt gegolten gilt, genießen genoss genossen, geraten geriet geraten gerät,
geschehen geschah geschehen geschieht, gestehen gestand gestanden, gewinnen gewann gewonnen,
gießen goss gegossen, gleichen glich geglichen, gleiten glitt geglitten, graben grub gegraben gräbt,
greifen griff gegriffen, halten hielt gehalten hält, hängen hing gehangen, heben hob gehoben,
heißen hieß geheißen, helfen half geholfen hilft, kennen kannte gekannt, klingen klang geklungen,
kneifen kniff gekniffen, kommen kam gekommen, kriechen kroch gekrochen, laden lud geladen lädt,
lassen ließ gelassen lässt, laufen lief gelaufen läuft, leiden litt gelitten, leihen lieh geliehen,
lesen las gelesen liest, liegen lag gelegen, lügen log gelogen, meiden mied gemieden,
messen maß gemessen misst, misslingen misslang misslungen, nehmen nahm genommen nimmt,
nennen nannte genannt, pfeifen pfiff gepfiffen, preisen pries gepriesen, raten riet geraten rät,
reiben rieb gerieben, reißen riss gerissen, reiten ritt geritten, rennen rannte gerannt,
riechen roch gerochen, ringen rang gerungen, rufen rief gerufen, saufen soff gesoffen säuft,
schaffen schuf geschaffen, scheiden schied geschieden, scheinen schien geschienen,
schieben schob geschoben, schießen schoss geschossen, schlafen schlief geschlafen schläft,
schlagen schlug geschlagen schlägt, schleichen schlich geschlichen, schleifen schliff geschliffen,
schließen schloss geschlossen, schlingen schlang geschlungen, schmeißen schmiss geschmissen,
schmelzen schmolz geschmolzen schmilzt, schneiden schnitt geschnitten,
schreiben schrieb geschrieben, schreien schrie geschrien, schreiten schritt geschritten,
schweigen schwieg geschwiegen, schwellen schwoll geschwollen schwillt,
schwimmen schwamm geschwommen, schwinden schwand geschwunden, schwingen schwang geschwungen,
schwören schwor geschworen, sehen sah gesehen sieht, senden sandte gesandt, singen sang gesungen,
sinken sank gesunken, sitzen saß gesessen, spinnen spann gesponnen,
sprechen sprach gesprochen spricht, springen sprang gesprungen, stechen stach gestochen sticht,
stehen stand gestanden, stehlen stahl gestohlen stiehlt, steigen stieg gestiegen,
sterben starb gestorben stirbt, stinken stank gestunken, stoßen stieß gestoßen stößt,
streichen strich gestrichen, streiten stritt gestritten, tragen trug getragen trägt,
treffen traf getroffen trifft, treiben trieb getrieben, treten trat getreten tritt,
trinken trank getrunken, trügen trog getrogen, tun tat getan, verderben verdarb verdorben verdirbt,
vergessen vergaß vergessen vergisst, verlieren verlor verloren, verzeihen verzieh verziehen,
wachsen wuchs gewachsen wächst, waschen wusch gewaschen wäscht, weichen wich gewichen,
weisen wies gewiesen, wenden wandte gewandt, werben warb geworben wirbt,
werfen warf geworfen wirft, wiegen wog gewogen, winden wand gewunden, wissen wusste gewusst,
ziehen zog gezogen, zwingen zwang gezwungen"""
INSEPARABLE = "be ent er ver zer über unter"
SEPARABLE = "ab an auf aus bei durch ein fest her hin mit nach statt teil um vor weg zu zurück"
# Nouns whose plural has an umlaut, by its ending.
NOUNS = {
    "": """Acker Apfel Boden Bruder Faden Garten Graben Hafen Hammer Kasten Kloster Laden Magen
        Mangel Mantel Mutter Nagel Ofen Sattel Schaden Schnabel Schwager Tochter Vater Vogel""",
    "e": """Angst Anfang Antrag Anzug Arzt Ast Auftrag Ausdruck Ausflug Bach Ball Bank Bart Bauch
        Baum Beitrag Betrag Block Bock Brand Braut Bruch Brust Chor Damm Dampf Darm Draht Duft
        Eindruck Einfluss Fall Faust Floh Flug Fluss Frosch Frucht Fuchs Fuß Gang Gans Gast Grund
        Gruß Hahn Hals Hand Hang Haut Hof Hut Kamm Kampf Kanal Klang Knopf Koch Kopf Korb Kraft
        Kranz Kuh Kunst Kuss Lauf Laus Lohn Luft Macht Markt Maus Nacht Naht Nuss Pass Plan Platz
        Rang Raum Rock Sack Saft Sarg Satz Schatz Schlag Schlauch Schluss Schnur Schrank Schuss
        Schwan Schwanz Sohn Spruch Sprung Stab Stadt Stall Stamm Stock Strand Strauß Strom Strumpf
        Stuhl Sturm Sumpf Tanz Ton Topf Traum Turm Unfall Vertrag Vorschlag Wand Wolf Wunsch Wurf
        Wurst Zahn Zaun Zopf Zug Zustand Zwang""",
    "er": """Amt Bad Blatt Buch Dach Dorf Fach Fahrrad Fass Gehalt Glas Gott Grab Gras Haus Holz
        Horn Huhn Irrtum Kalb Korn Krankenhaus Kraut Lamm Land Loch Mann Maul Mund Rad Rand
        Reichtum Schloss Strauch Tal Tuch Volk Wald Wort Wurm""",
}
UMLAUTS = str.maketrans("aouAOU", "äöüÄÖÜ")


def with_umlaut(word: str) -> str:
    last_vowel = r"(?i)(?:au|[aou])[^aou]*$"
    return re.sub(last_vowel, lambda end: end[0][0].translate(UMLAUTS) + end[0][1:], word)


def finite_forms(past: str, third: str = "") -> set[str]:
    """Only those whose stem is not the infinitive's."""
    stem = past.removesuffix("e")
    forms = {past, stem + "en"}
    forms |= {stem + "est", stem + "et"} if stem[-1] in "dt" else {stem + "st", stem + "t"}
    if third:
        forms |= {third, third[:-1] + "st" if third[-2] not in "sßz" else third, third + "st"}
    return forms


def rows() -> Iterator[tuple[str, str, str]]:
    verbs = [parts.split() for parts in VERBS.split(",")]
    infinitives = {parts[0] for parts in verbs}
    for infinitive, past, participle, *third in verbs:
        is_bare = participle.startswith("geg" if infinitive.startswith("ge") else "ge")
        prefixes = [*INSEPARABLE.split(), *SEPARABLE.split()] * is_bare
        for prefix in ["", *prefixes]:
            done = participle[2:] if prefix in INSEPARABLE.split() else participle
            for form in sorted({done, *finite_forms(past, *third)}):
                if not (prefix and prefix + form in infinitives):  # "vergessen" is not of "essen".
                    yield prefix + form, prefix + infinitive, "VERB"
    for ending, nouns in NOUNS.items():
        for noun in nouns.split():
            plural = with_umlaut(noun) + ending
            for form in sorted({plural, plural.removesuffix("n") + "n"}):
                yield form, noun, "NOUN"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    lines = ("\t".join(row) + "\n" for row in [("form", "lemma", "tag"), *rows()])
    parser.parse_args().output.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
