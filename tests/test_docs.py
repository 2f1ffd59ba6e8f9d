"""The examples of the README and the docs run, and print what they say."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from perceptron_fp.examples import iris

from .common import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture
def folder(tmp_path):
    """With each listing that names its file in its first line."""
    for listing in (text for page in PAGES for text in blocks(page, "python")):
        if name := re.match(r"# (\w+\.py)\n", listing):
            (tmp_path / name[1]).write_text(listing)
    return tmp_path


@pages_with("pycon")
def test_python_examples(page, folder, monkeypatch):
    monkeypatch.chdir(folder)
    text = "\n".join(blocks(page, "pycon"))
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert result.attempted > result.failed == 0


@pages_with("console")
def test_shell_examples(page, folder):
    for program in blocks(page, "awk"):
        (folder / "perceptron.awk").write_text(program)
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.M)[1:]:
        command, _, expected = example.partition("\n")
        shell = ["sh", "-c", f"{command} 2>&1"]
        done = subprocess.run(shell, cwd=folder, env=env, capture_output=True, text=True)
        assert done.stdout == expected


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_tutorial_quotes_the_port():
    quoted = blocks(ROOT / "docs/tutorial.md", "python")[0]
    assert quoted in (ROOT / "perceptron_fp/algorithm.py").read_text()


def test_the_autograder_passes_a_right_homework_alone(folder):
    command = [sys.executable, "-m", "pytest", "test_homework.py"]
    assert subprocess.run(command, cwd=folder, capture_output=True).returncode == 0
    (folder / "my_perceptron.py").replace(folder / "homework.py")
    assert subprocess.run(command, cwd=folder, capture_output=True).returncode == 1


def test_the_iris_example_prints_what_the_readme_says(capsys):
    iris.main()
    assert [capsys.readouterr().out] == blocks(ROOT / "README.md", "text")
