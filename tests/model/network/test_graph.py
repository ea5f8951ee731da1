import os
import subprocess
import sys

import pytest
import torch

from model.network.graph import Graph
from model.network.int8 import Int8Matrix


def product(rows, matrix):
    graph = Graph("rows")
    return torch.from_numpy(graph.session(graph.product("rows", matrix), 1).run(None, {"rows": rows.numpy()})[0])


@pytest.fixture
def layer():
    """Weights of one size, so that unchecked they would all be rounded to the largest integer."""
    torch.manual_seed(0)
    layer = torch.nn.Linear(128, 64).requires_grad_(False)
    layer.weight.sign_()
    return layer


def test_two_neighbouring_products_fit_in_16_bits(layer):
    integers = Int8Matrix.of([layer], torch.ones(128), 0, in_pairs=True).integers.int()
    assert 255 * (integers[::2] + integers[1::2]).abs().max() < 2**15


@pytest.mark.parametrize("in_float", [0, 4])
def test_the_largest_inputs_are_not_clipped_on_this_cpu(layer, in_float):
    rows = torch.cat([torch.ones(1, 128), torch.randn(6, 128).sign()])[None]
    ours = product(rows, Int8Matrix.of([layer], torch.ones(128), in_float, in_pairs=True))
    assert torch.allclose(ours, layer(rows), rtol=0.01, atol=0.1)


def test_a_token_of_zeros_gives_the_bias(layer):
    ours = product(torch.zeros(1, 1, 128), Int8Matrix.of([layer], torch.ones(128), 4, in_pairs=True))
    assert torch.equal(ours[0, 0], layer.bias)


def test_telemetry_is_off_before_onnx_runtime_is_imported():
    script = """
import os, sys
def watch(event, arguments):
    if event == "import" and arguments[0].startswith("onnxruntime."):
        print(os.environ["ORT_DISABLE_TELEMETRY"], flush=True)
        os._exit(0)
sys.addaudithook(watch)
import model.solver
"""
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment, text=True) == "1\n"


def test_a_session_has_its_own_copy_of_the_constants():
    graph, constant = Graph("rows"), torch.ones(10_000)
    session = graph.session(graph("Add", "rows", constant), 1)
    constant.zero_()
    assert session.run(None, {"rows": constant.numpy()})[0].all()
