"""The packaging and the manual agree with the tree."""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
README = (ROOT / "README.md").read_text(encoding="utf-8")
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def test_every_package_is_listed_for_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {
        ".".join(path.parent.relative_to(ROOT).parts).removeprefix("adhoclab.")
        for top in ("adhoclab", "agents", "scenarios", "sim", "viz")
        for path in (ROOT / top).rglob("*.py")
    }
    assert {name.removeprefix("adhoclab.") for name in listed} == folders


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#:]+)[#)]", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_lists_every_page():
    assert [page.name for page in ROOT.glob("docs/*.md") if page.name not in README] == []


def test_the_readmes_commands_run(tmp_path):
    commands = re.findall(r"^adhoclab (?!watch|reproduce)([^#\n]*)", README, re.MULTILINE)
    assert len(commands) >= 3
    for command in commands:
        subprocess.run(
            [sys.executable, "-m", "adhoclab", *shlex.split(command)], cwd=tmp_path, check=True
        )


def test_the_readmes_python_runs(tmp_path, capsys):
    (script := tmp_path / "readme.py").write_text(
        re.search(r"```python\n(.*?)```", README, re.DOTALL)[1]
    )
    runpy.run_path(str(script))
    assert capsys.readouterr().out == "50.0\n"


def test_help_and_list_import_nothing_heavy():
    heavy = "{'mesa', 'numba', 'numpy', 'pandas', 'pydantic', 'pygame'}"
    probe = "import sys, adhoclab.cli.app as it; it.listing.list_names()"
    probe += f"; print({heavy} & set(sys.modules))"
    output = subprocess.check_output([sys.executable, "-c", probe], text=True)
    assert output.endswith("set()\n")
    assert all(name in output for name in ("foraging-best", "leaderboard", "task-uct", "plastic"))


def test_no_data_of_a_package_is_reached_through_a_link():
    """In an sdist the link would become a folder, which hides the package of its name."""
    setup = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    patterns = [it for name in ("*", "adhoclab") for it in setup["package-data"].get(name, ())]
    assert [pattern for pattern in patterns if "/" in pattern] == []


@pytest.mark.parametrize("is_sdist", [False, True])
def test_a_tree_without_symbolic_links_imports(tmp_path, is_sdist):
    shutil.copytree(ROOT / "adhoclab", tmp_path / "adhoclab", symlinks=True)
    for name in ("agents", "scenarios", "sim", "viz"):
        shutil.copytree(ROOT / name, tmp_path / name)
        (link := tmp_path / "adhoclab" / name).unlink()
        if not is_sdist:
            link.write_text(f"../{name}")  # as git checks a link out on Windows
    probe = "import adhoclab.scenarios.loading as it; print(it.__file__)"
    output = subprocess.check_output([sys.executable, "-c", probe], cwd=tmp_path, text=True)
    assert Path(output.strip()) == tmp_path / "scenarios/loading.py"
