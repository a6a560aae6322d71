"""The examples in the docstrings and in the manual, today's and those of each release."""

import doctest
import re
from pathlib import Path

import bestplay
import pytest

ROOT = Path(__file__).parents[2]
RELEASED = sorted(page.relative_to(ROOT).as_posix() for page in ROOT.glob("tests/released/*/python/*.md"))


@pytest.mark.parametrize("module", [bestplay, bestplay._rules, bestplay._solution])
def test_docstrings(module):
    results = doctest.testmod(module, extraglobs={"bestplay": bestplay})
    assert results.attempted > 0 and results.failed == 0


@pytest.mark.parametrize("page", ["README.md", "docs/package.md", "docs/python.md", *RELEASED])
def test_manual(page, tmp_path, monkeypatch):
    text = (ROOT / page).read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    for name, contents in re.findall(r"```text file=(\S+)\n(.*?)```", text, re.DOTALL):
        Path(name).write_text(contents)
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", text, re.DOTALL))
    test = doctest.DocTestParser().get_doctest(examples, {}, page, page, 0)
    results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert results.attempted > 0 and results.failed == 0


def test_the_released_examples_are_found():
    assert RELEASED
