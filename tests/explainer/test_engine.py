import shutil
import weakref

from explainer.engine import Engine
from model.checkpoint import Checkpoint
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
