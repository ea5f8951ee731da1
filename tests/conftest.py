import gc
import os

import pytest
from hypothesis import settings

from model.symbolic.binding import bind
from model.symbolic.labels import parse_solution
from model.symbolic.measures import Measures
from model.symbolic.quantities import read_problem

PENS = "Pens cost $1.25 each. Ravi buys 6 and pays with $10. How much change does he get?"
PENS_SOLUTION = "change.change(paid=10, cost=cost.total(price=1.25, quantity=6))"

if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ["OMP_NUM_THREADS"] = "1"  # the workers share the cores

gc.set_threshold(100_000)  # imports and the bank make millions of objects that last

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def temporary_home(tmp_path, monkeypatch):
    monkeypatch.setenv("EXPLAINER_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session")
def pens():
    return PENS


@pytest.fixture(scope="session")
def worked():
    """Gives the measures of a text with its labelled solution."""

    def measures(text, solution):
        problem = read_problem(text)
        return Measures(bind(parse_solution(solution), problem), problem)

    return measures


@pytest.fixture(scope="session")
def engine():
    """The engine behind `explain()`, with the shipped checkpoint loaded."""
    from explainer.engine import default_engine

    default_engine.load()
    return default_engine


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A folder with a small random T5 encoder and a tokenizer of whole words."""
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import PreTrainedTokenizerFast, T5Config, T5EncoderModel

    from model.data.bank import training_bank
    from model.symbolic.catalogue import catalogue

    texts = [example.problem.encoder_text for example in training_bank("batch1_money")]
    texts += [variant.wording() for variant in catalogue().values()]
    splitter = pre_tokenizers.Whitespace()
    words = ["<pad>", "<unk>", *sorted({word for text in texts for word, _ in splitter.pre_tokenize_str(text)})]
    tokenizer = Tokenizer(models.WordLevel({word: index for index, word in enumerate(words)}, "<unk>"))
    tokenizer.pre_tokenizer = splitter
    folder = tmp_path_factory.mktemp("encoder")
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="<pad>", unk_token="<unk>").save_pretrained(folder)
    torch.manual_seed(0)
    shape = T5Config(vocab_size=len(words), d_model=32, d_kv=8, d_ff=32, num_layers=1, num_heads=4)
    T5EncoderModel(shape).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_config(tiny_encoder):
    from model.network.config import Config

    return Config(encoder=str(tiny_encoder), adapter_rank=4, width=32, dropout=0)


@pytest.fixture(scope="session")
def correction():
    """Gives a correction of a text, by default of the pens problem."""
    from model.corrections.correction import Correction, ModelSaid

    def make(text=PENS, solution=PENS_SOLUTION, **fields):
        return Correction(text, solution, ModelSaid("en-1", "unsure", 0.5), **fields)

    return make
