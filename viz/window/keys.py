"""The keys with which a person plays, and how keys are written."""

from adhoclab.viz.artist import Artist

ARROWS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
_NAMES = {"left": "←", "right": "→", "up": "↑", "down": "↓", "escape": "Esc"}


def key_name(key: str) -> str:
    return _NAMES.get(key, key.title())


def steering(artist: Artist) -> dict[int, tuple[str, str]]:
    """[action]: its key and name. Moves have arrows, the last of the rest Space, others digits."""
    names, moves = artist.setup.actions_of(artist.learners[0]), artist.moves_of(artist.learners[0])
    arrows = {move: key for key, move in ARROWS.items()}
    keys = {action: arrows[move] for action, move in enumerate(moves) if move in arrows}
    rest = [action for action in range(len(names)) if action not in keys]
    if keys and rest:
        keys[rest.pop()] = "space"
    keys |= zip(rest, "123456789", strict=False)
    return {action: (key, names[action]) for action, key in keys.items()}
