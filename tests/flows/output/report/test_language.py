import re
import tomllib
from importlib.resources import files

from carbon_core.methods.evidence.bases import BASES
from flows.output.report.vocabulary import words
from tests.examples import series

PAGE = files("flows.output.report") / "page"


def pairs(table):
    for entry in table.values():
        yield from pairs(entry) if isinstance(entry, dict) else [entry]


def test_both_languages_have_the_same_fields():
    for english, chinese in pairs(tomllib.loads((PAGE / "words.toml").read_text(encoding="utf-8"))):
        assert set(re.findall(r"\{(\w+)", english)) == set(re.findall(r"\{(\w+)", chinese)), english


def test_every_word_that_the_scripts_ask_for_is_there():
    scripts = "".join(path.read_text(encoding="utf-8") for path in (PAGE / "scripts").iterdir())
    assert set(re.findall(r'\b(?:say|named)\("(\w+)"', scripts)) <= set(words("zh"))
    assert set(BASES) == set(words("zh")["basis"])


def test_the_setting_alone_rewrites_the_report(desk):
    desk.writes_files = True
    desk.configure("[datasets.mine]")
    desk.update(desk.file("a.csv", series("A", "co2", 2020, [5, 6])))
    desk.configure("[datasets.mine]\n[report]\nlanguage = 'zh'")
    assert desk.poll().changed
    assert '<html lang="zh">' in desk.home.report.read_text(encoding="utf-8")
    assert not desk.poll().changed
