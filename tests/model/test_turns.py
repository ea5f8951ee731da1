from types import SimpleNamespace

from model import turns
from model.turns import Turns


def waits_of_a_batch(monkeypatch, further_callers):
    """One caller has just been served, and another comes during each of the next waits."""
    network, waits = Turns(), []

    def wait(seconds):
        waits.append(seconds)
        if len(waits) <= further_callers:
            with network.at_once():
                pass

    monkeypatch.setattr(turns, "time", SimpleNamespace(sleep=wait, monotonic=lambda: sum(waits)))
    with network.after_others():
        assert not waits
    with network.at_once():
        pass
    with network.after_others():
        return len(waits)


def test_a_batch_waits_until_callers_pause(monkeypatch):
    assert waits_of_a_batch(monkeypatch, further_callers=4) == 5


def test_a_batch_does_not_wait_for_ever(monkeypatch):
    assert waits_of_a_batch(monkeypatch, further_callers=1000) == 30
