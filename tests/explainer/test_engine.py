import shutil
import weakref

import pytest

from explainer.engine import Engine
from model.checkpoint import Checkpoint
from model.errors import InputError
from model.network.network import Network
from model.shelf import Shelf
from model.solver import Solver


def test_a_model_is_let_go_before_the_next_one_loads(tiny_config, tiny_encoder, monkeypatch):
    shelf, engine, load, seen = Shelf.of("en"), Engine("cpu"), Solver.load, []
    Checkpoint("tuned-1", Network(tiny_config, tiny_encoder)).save(shelf.folder / "tuned-1")
    shutil.copytree(shelf.folder / "tuned-1", shelf.folder / "tuned-2")
    (shelf.folder / "in-use").write_text("tuned-1")
    old = weakref.ref(engine.load().network)
    monkeypatch.setattr(Solver, "load", lambda *given: seen.append((old(), engine.ready)) or load(*given))
    (shelf.folder / "in-use").write_text("tuned-2")
    engine.load()
    assert seen == [(None, True)]

    def run_out(*_):
        raise MemoryError

    monkeypatch.setattr(Solver, "load", run_out)
    (shelf.folder / "in-use").write_text("tuned-1")
    with pytest.raises(MemoryError):
        engine.load()
    assert (engine.ready, engine.failure) == (False, "MemoryError")


def test_a_long_chinese_text_is_refused_before_its_model_loads():
    engine = Engine("cpu")
    with pytest.raises(InputError, match="Chinese characters, and the limit is 500"):
        engine.solve("小明有3支笔。" + "他把笔放在书包里。" * 70)
    assert not engine.ready


@pytest.mark.parametrize("text", ["Ann has 3 pens and 4 more " + "^" * 1900, "小明有3支笔" + "，好" * 300])
def test_a_text_of_too_many_tokens_is_refused_and_does_not_stop_its_batch(engine, pens, text):
    engine.read_ahead([text, pens])
    assert engine.solve(pens).status == "confident"
    with pytest.raises(InputError, match="tokens"):
        engine.solve(text)


def test_a_long_text_in_another_language_is_told_so(engine):
    assert "English or Chinese" in engine.solve("У Маши 3 ручки и 4 карандаша. " + "Она их очень любит. " * 95).message
