"""A GPU, and several processes, against one CPU. None of this downloads anything."""

import os
import socket
import subprocess
import sys
from copy import deepcopy

import pytest
import torch
from safetensors.torch import load_file

from model import train, training
from model.checkpoint import Checkpoint
from model.data.bank import training_bank
from model.errors import DeviceError
from model.network.network import Network
from model.solver import Solver
from model.tuning import Plan, tune

GPUS = [
    pytest.param(name, marks=pytest.mark.skipif(not is_there, reason=f"there is no {name} device"))
    for name, is_there in (("cuda", torch.cuda.is_available()), ("mps", torch.backends.mps.is_available()))
]


@pytest.fixture(scope="module")
def examples():
    return training_bank("batch1_money")[:8]


@pytest.fixture(scope="module")
def learnt(tiny_config, examples):
    torch.manual_seed(0)
    network = Network(tiny_config, tiny_config.encoder)
    network.study_formulas()
    training.fit(network, [examples] * 30, 0.01, torch.device("cpu"), progress=lambda _: None)
    return network


@pytest.fixture(params=["cpu", *GPUS])
def device(request):
    """The CPU is among them, so that these tests are themselves run everywhere."""
    return request.param


def test_solving_agrees_with_the_cpu(learnt, examples, device):
    ours, cpu = (Solver(Checkpoint("tiny", deepcopy(learnt)), name) for name in (device, "cpu"))
    assert ours.device_name.startswith("CPU" if device == "cpu" else "GPU")
    results = [[solver.read(example.problem) for solver in (ours, cpu)] for example in examples]
    assert any(expected.tree for _, expected in results)
    for result, expected in results:
        assert result.tree == expected.tree
        assert result.confidence == pytest.approx(expected.confidence, abs=0.01)


def test_the_look_inside_agrees_with_the_cpu(learnt, examples, device):
    problem, tree = examples[0].problem, examples[0].solution
    ours, cpu = (
        Solver(Checkpoint("tiny", deepcopy(learnt)), name).insight(problem, tree, tree) for name in (device, "cpu")
    )
    assert dict(ours.attention) == pytest.approx(dict(cpu.attention), abs=0.01)


def test_a_run_resumes_on_the_device(learnt, examples, device, tmp_path, monkeypatch):
    def losses():
        return training.fit(deepcopy(learnt), [examples] * 3, 1e-3, torch.device(device), 0, tmp_path / "state.pt")

    monkeypatch.setattr(training, "SAVE_EVERY", 2)
    whole = losses()  # leaves the state after two steps
    assert losses() == pytest.approx(whole, rel=0.05)


def test_training_agrees_with_the_cpu(learnt, examples, device):
    ours, cpu = (
        sum(training.fit(deepcopy(learnt), [examples] * 3, 1e-3, torch.device(name), progress=lambda _: None).values())
        for name in (device, "cpu")
    )
    assert ours == pytest.approx(cpu, rel=0.1)  # mixed precision differs from device to device


@pytest.mark.parametrize("gpu", GPUS)
def test_fine_tuning_on_a_gpu_opens_on_the_cpu(learnt, examples, gpu, tmp_path):
    checkpoint, plan = Checkpoint("tiny", deepcopy(learnt)), Plan(passes=1, fewest_steps=4, replayed=8, guarded=4)
    tune(checkpoint, examples[:2], plan, gpu, lambda *_: None)
    checkpoint.save(tmp_path)
    on_gpu, on_cpu = (Solver.load(tmp_path, name, int8=False).read(examples[0].problem) for name in (gpu, "cpu"))
    assert on_gpu.tree == on_cpu.tree


@pytest.mark.parametrize(
    "error",
    [
        torch.OutOfMemoryError("CUDA out of memory."),
        RuntimeError("MPS backend out of memory"),
        RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"),
    ],
)
def test_a_full_gpu_is_explained(learnt, examples, error):
    def run_out(*_):
        raise error

    network = deepcopy(learnt)
    network.encoder.register_forward_pre_hook(run_out)
    with pytest.raises(DeviceError, match="--device cpu"):
        Solver(Checkpoint("tiny", network), "cpu").read(examples[0].problem)
    with pytest.raises(DeviceError, match="--batch-size"):
        training.fit(network, [examples], 1e-3, torch.device("cpu"))


@pytest.mark.skipif(sys.platform != "linux", reason="the processes are kept to Linux's loopback")
def test_two_processes_learn_what_one_does(learnt, tmp_path):
    start, one, two = (tmp_path / name for name in ("start", "one", "two"))
    Checkpoint("tiny", learnt).save(start)
    share = 11 / len(training_bank("batch1_money"))  # batches of 5, 5 and 1, so that the shares are uneven or empty
    train.train(train.Recipe({"batch1_money": share}, 0.01, batch_size=5), start, one, tmp_path, "cpu")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = f"accelerate.commands.launch --multi_gpu --num_processes 2 --main_process_port {port} --module model.train"
    options = f"--passes batch1_money {share} --learning-rate 0.01 --batch-size 5 --device cpu"
    command = [sys.executable, "-m", *launch.split(), *options.split(), "--start", start, "--out", two]
    subprocess.run(command, check=True, timeout=300, env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"})
    before, alone, together = (
        torch.cat([tensor.flatten().float() for tensor in load_file(folder / "weights.safetensors").values()])
        for folder in (start, one, two)
    )
    assert (together - alone).norm() < 0.2 * (alone - before).norm()
    assert len((two / "hardest.tsv").read_text("utf-8").splitlines()) == 11
