"""One HTML file that needs no other: figures, tables, and no script."""

import re
from base64 import b64encode
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from adhoclab.viz.report.layout import Drawable, draw
from adhoclab.viz.report.tables import Table

MAX_NAME = 80


@dataclass(frozen=True)
class Picture:
    name: str  # safe as the stem of a file's name
    title: str
    caption: str
    files: dict[str, bytes]  # by suffix; none if the chart could not be drawn


@dataclass(frozen=True)
class Section:
    title: str
    description: str
    facts: Sequence[str]  # paragraphs
    warning: Table | None
    pictures: Sequence[Picture]
    tables: Sequence[Table]


def file_name(title: str, taken: Collection[str]) -> str:
    name = "-".join(re.findall("[a-z0-9]+", title.lower()))[:MAX_NAME] or "figure"
    while name in taken:
        name += f"-{len(taken) + 1}"
    return name


def pictures_of(charts: Iterable[Drawable]) -> list[Picture]:
    pictures: dict[str, Picture] = {}
    for chart in charts:
        name = file_name(chart.title, pictures)
        obstacle = chart.obstacle()
        files = {} if obstacle else draw(chart)
        pictures[name] = Picture(name, chart.title, obstacle or chart.caption, files)
    return list(pictures.values())


def render(title: str, sections: Sequence[Section]) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["base64"] = lambda content: b64encode(content).decode()
    return environment.get_template("page.html").render(title=title, sections=sections)
