"""The examples of the README, the docs and `--help`, and the type stubs. Rust's are in crates/manual."""

import doctest
import inspect
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import textwrap

import pytest
from conftest import ROOT, command

import pairwright as pw

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^ *```(\w+)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
# Output that is shown must match, except where it holds times. `...` stands for any text.
TIMED = re.compile(r"pairwright (compare|tables?)\b")
# Examples that build or install are left to scripts/check-install and the benchmark.
BUILDING = re.compile(r"\b(cargo|pip)\b|\b(scripts|bench)/")

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the examples are for a POSIX shell")


def shell(line):
    """What a line of shell prints, with this installation's commands first on the path."""
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    words = ["bash", "-o", "pipefail", "-c", line]
    done = subprocess.run(words, env={**os.environ, "PATH": path}, input="", capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def run_console(text):
    for line, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
        if BUILDING.search(line) or (re.search(r"\| gp\b", line) and not shutil.which("gp")):
            continue
        status, printed = shell(line)
        assert status == (2 if shown.startswith("error:") else 0), f"{line}\n{printed}"
        if shown.strip() and not TIMED.search(line):
            flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            assert doctest.OutputChecker().check_output(shown, printed, flags), f"{line}\n{printed}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_of_a_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in "examples", "tests":
        (tmp_path / folder).symlink_to(ROOT / folder)
    shutil.copytree(ROOT / "docs", "docs")
    source, variables = page.read_text(encoding="utf-8"), {"pw": pw}
    for block in BLOCK.finditer(source):
        language, text = block[1], textwrap.dedent(block[2])
        if language == "python":
            offset = "\n" * source.count("\n", 0, block.start(2))
            exec(compile(offset + text, page, "exec"), variables)
        elif language == "console":
            run_console(text)
        elif language == "toml" and re.search("^equation", text, re.MULTILINE):
            pw.Curve.parse(text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\[[^][]{3,}\]\(([\w./-]*[./][\w./-]*)[)#]", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_examples_of_the_help(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = re.findall(r"^  (\w+)", command("--help").stdout.split("Commands:")[1].split("\n\n")[0], re.M)
    for name in ["", *(name for name in names if name != "help")]:
        for line in command(*name.split(), "--help").stdout.split("Examples:\n")[1].splitlines():
            status, printed = shell(line)
            assert status == 0, f"{line}\n{printed}"


def test_the_example_of_the_package():
    assert doctest.testmod(pw) == (0, 3)


def test_every_public_name_is_documented():
    public = [(name, item) for name, item in vars(pw).items() if name[0] != "_"]
    members = [
        (f"{name}.{key}", getattr(item, key))
        for name, item in public
        if inspect.isclass(item)
        for key in vars(item)
        if key[0] != "_"
    ]
    assert [name for name, item in public + members if not item.__doc__] == []


def test_the_stubs_describe_the_module(tmp_path):
    pytest.importorskip("mypy")
    # PyO3 adds `__all__`, and a reflected twin of each operator.
    (tmp_path / "extra").write_text(r".*\.__(all|radd|rsub|rmul|rtruediv|rpow)__")
    options = ["--concise", "--ignore-disjoint-bases", "--allowlist", "extra"]
    words = [sys.executable, "-m", "mypy.stubtest", *options, "pairwright"]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
