"""What a person sees: the viewer, exports and plots."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
