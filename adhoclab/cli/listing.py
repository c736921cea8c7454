"""`adhoclab list`"""

from importlib import import_module

from adhoclab.scenarios.catalogue import Catalogue
from adhoclab.scenarios.files import EXPERIMENTS, SCENARIOS, bundled, read_toml
from adhoclab.scenarios.registry import WORLDS


def list_names() -> None:
    """List the scenarios, experiments, policies and estimators."""
    sections = {
        title: {name: read_toml(path)["description"] for name, path in bundled(folder).items()}
        for title, folder in (("scenario", SCENARIOS), ("experiment", EXPERIMENTS))
    }
    # From the worlds' lists of names, since the worlds themselves take a while to import.
    lists = [vars(import_module(f"adhoclab.scenarios.{world}.names")) for world in WORLDS.entries]
    catalogues = [it for names in lists for it in names.values() if isinstance(it, Catalogue)]
    for catalogue in (WORLDS, *catalogues):
        summaries = {name: entry.summary for name, entry in catalogue.choices().items()}
        sections[f"{catalogue.world} {catalogue.kind}".strip()] = summaries
    width = max(len(name) for summaries in sections.values() for name in summaries)
    for title, summaries in sections.items():
        print(f"{title.capitalize()}:")
        for name, summary in summaries.items():
            print(f"  {name:{width}}  {summary}")
        print()
