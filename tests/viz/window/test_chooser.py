import pygame

from adhoclab.viz.options import Theme
from adhoclab.viz.window.chooser import Choice, Chooser
from adhoclab.viz.window.page import open_window


def test_the_chooser_draws_each_opening_and_closes_on_a_choice_that_works(live):
    choices = {name: Choice("A line", live(name)) for name in ("view-cone", "missing", "pincer")}
    chooser = Chooser(choices, open_window(), Theme.DARK)
    chooser.thread.join()
    assert list(chooser.openings) == ["view-cone", "pincer"]

    def choose_the_next():
        for key in (pygame.K_RIGHT, pygame.K_RETURN):
            pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key, mod=0))
        chooser.tick(0)
        while chooser.is_open and not chooser.dealer.mistake:
            chooser.tick(pygame.time.wait(2))

    choose_the_next()
    assert "unknown scenario 'missing'" in chooser.dealer.mistake
    choose_the_next()
    assert [source.title for source in chooser.sources] == ["pincer"]
    chooser.window.destroy()
