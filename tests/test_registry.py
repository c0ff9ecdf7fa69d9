"""Models that are found by name."""

import json
import pickle
import shutil
import sys
from pathlib import Path

import pytest

import hinshi
from hinshi.cli import main


@pytest.fixture(scope="module")
def content(small):
    return small.model.to_bytes()


@pytest.fixture
def install(content, tmp_path, monkeypatch):
    """Hide all language packages, and return a function that installs the small model like pip."""
    others = [
        folder
        for folder in sys.path
        if "-packages" not in folder and not any(Path(folder).glob("hinshi_*"))
    ]
    monkeypatch.setattr(sys, "path", others)
    monkeypatch.chdir(tmp_path)

    def install(package, *names):
        site = tmp_path / f"site-{package}"
        (site / package).mkdir(parents=True)
        (site / package / "__init__.py").write_text("raise SystemExit('a model runs no code')")
        (site / package / "model.hinshi").write_bytes(content)
        dist_info = site / f"{package}-1.dist-info"
        dist_info.mkdir()
        (dist_info / "METADATA").write_text(f"Name: {package}\nVersion: 1\n")
        lines = ["[hinshi.models]", *(f"{name} = {package}" for name in names)]
        (dist_info / "entry_points.txt").write_text("\n".join(lines))
        sys.path.insert(0, str(site))
        return site / package / "model.hinshi"

    return install


@pytest.mark.parametrize("package", ["hinshi_de", "another_publisher"])
def test_a_language_is_found_by_code_or_name_in_any_case(install, content, package):
    install(package, "de")
    taggers = list(map(hinshi.load, ["de", "DE", "german", "German"]))
    assert {(tagger.name, tagger.model.to_bytes()) for tagger in taggers} == {("de", content)}
    [pickled] = set(map(pickle.dumps, taggers))
    assert len(pickled) == pytest.approx(len(pickle.dumps(hinshi.load("English"))), abs=4)


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("de", "deu ger Deutsch de-CH de_AT"),
        ("es", "Español espanol es-419"),
        ("nb", "no nob Norwegian nb_NO no-NO Bokmål"),
        ("pt", "pt-BR pt_br por Português"),
        ("uk", "ukr Українська uk-Cyrl-UA"),
        ("zh", "zh_CN zh-TW zh-Hant zh-Hant-HK zho 中文"),
    ],
)
def test_locales_and_other_names_find_the_language(install, code, names):
    install(f"hinshi_{code}", code)
    assert {hinshi.load(name).name for name in names.split()} == {code}


def test_a_name_that_only_starts_like_a_language_is_another_model(install):
    install("hinshi_de", "de")
    with pytest.raises(hinshi.ModelError, match="no model has this name"):
        hinshi.load("de-news")
    install("newspapers", "de-news")
    install("brazil", "pt-BR")
    install("portugal", "pt-PT")
    assert [hinshi.load(name).name for name in ("de-news", "pt-BR")] == ["de-news", "pt-br"]


def test_anyone_can_publish_a_model(install, content, capsys):
    install("klingon_tagger", "tlh", "Klingon")
    assert hinshi.load("klingon").model.to_bytes() == content
    assert main(["info", "TLH", "--json"]) == 0
    facts = json.loads(capsys.readouterr().out)
    assert (facts["name"], facts["installed"]) == ("tlh", ["en", "klingon", "tlh"])


def test_info_lists_what_is_installed_and_what_is_not(install, capsys):
    install("hinshi_fr", "fr")
    assert main(["info"]) == 0
    rows = dict(line.split(maxsplit=1) for line in capsys.readouterr().out.splitlines())
    assert rows["installed"] == "en (English), fr (French)"
    assert "de (German)" in rows["available"]
    assert "French" not in rows["available"]


def test_a_missing_language_gets_the_install_command_and_is_found_once_installed(install, capsys):
    assert main(["tag", "--model", "Japanese"]) == 1
    assert capsys.readouterr().err.endswith("pip install ./models/ja\n")
    install("hinshi_ja", "ja")
    assert hinshi.load("ja").name == "ja"


def test_an_unknown_name_is_a_missing_file_too(install):
    for error_type in hinshi.ModelError, FileNotFoundError:
        with pytest.raises(error_type, match=r"jp: no such file.*known: en, .*de, .*ja"):
            hinshi.load("jp")


def test_a_name_that_two_packages_claim_or_a_broken_package_is_an_error(install):
    install("first", "it").unlink()
    with pytest.raises(hinshi.ModelError, match=r"first has no model\.hinshi"):
        hinshi.load("it")
    install("second", "IT")
    with pytest.raises(hinshi.ModelError, match="first and second"):
        hinshi.load("it")


def test_only_a_model_file_hides_a_name(install, content, tagger, tmp_path):
    install("hinshi_de", "de")
    pickled = pickle.dumps(hinshi.load("de"))
    (tmp_path / "german").mkdir()
    (tmp_path / "de").write_text("Der Hund schläft.", "utf-8")
    assert hinshi.load("german").name == hinshi.load("de").name == "de"
    with pytest.raises(hinshi.ModelError, match="not a hinshi model"):
        hinshi.load("./de")
    shutil.copy(hinshi.model.BUNDLED_PATH, "de")
    assert hinshi.load("de").model.checksum == tagger.model.checksum
    assert pickle.loads(pickled).model.to_bytes() == content


def test_a_pickle_keeps_its_options_and_notices_another_release_or_none(install):
    model = install("hinshi_de", "de")
    pickled = pickle.dumps(hinshi.load("de", effort="fast", lexicon={"dog": "VERB"}))
    copy = pickle.loads(pickled)
    assert copy.effort == "fast"
    assert copy.tag(["dog"]) == ["VERB"]
    assert pickle.dumps(copy) == pickled
    shutil.copy(hinshi.model.BUNDLED_PATH, model)
    with pytest.warns(UserWarning, match="another release of 'de'"):
        pickle.loads(pickled)
    shutil.rmtree(model.parent.parent)
    with pytest.raises(hinshi.ModelError, match=r"pip install \./models/de"):
        pickle.loads(pickled)
