import os

from hypothesis import settings

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")

# Seeded and quick. No deadline, since the first example may have to compile.
settings.register_profile("adhoclab", derandomize=True, deadline=None, max_examples=50)
settings.load_profile("adhoclab")
