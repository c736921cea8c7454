"""`adhoclab list`"""

from adhoclab.scenarios.files import EXPERIMENTS, SCENARIOS, bundled, read_toml
from adhoclab.scenarios.registry import CATALOGUES, WORLDS


def list_names() -> None:
    """List the scenarios, experiments, policies and estimators."""
    sections = {
        title: {name: read_toml(path)["description"] for name, path in bundled(folder).items()}
        for title, folder in (("scenario", SCENARIOS), ("experiment", EXPERIMENTS))
    }
    for catalogue in (WORLDS, *CATALOGUES):
        summaries = {name: entry.summary for name, entry in catalogue.choices().items()}
        sections[f"{catalogue.world} {catalogue.kind}".strip()] = summaries
    width = max(len(name) for summaries in sections.values() for name in summaries)
    for title, summaries in sections.items():
        print(f"{title.capitalize()}:")
        for name, summary in summaries.items():
            print(f"  {name:{width}}  {summary}")
        print()
