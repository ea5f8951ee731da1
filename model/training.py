"""The training loop."""

import os
import random
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.utils import DistributedDataParallelKwargs, gather_object, set_seed
from torch import Tensor, nn
from torch.optim import Optimizer
from tqdm import tqdm

from model.checkpoint import own_weights
from model.data.example import Example
from model.hardware import bfloat16_is_faster, gpu_memory_explained, int8_is_faster
from model.network.actions import readings
from model.network.encoder import Encoder
from model.network.int8 import INT8_SAMPLES
from model.network.network import Network
from model.network.search import Search
from model.optimiser import optimisers_for
from model.symbolic.roles import roles_in
from model.symbolic.tree import Node

WAYS_SUMMED = 6  # the likeliest labellings of an unlabelled tree, over which its probability is summed
SAVE_EVERY = 200
_BATCHES_SORTED_TOGETHER = 40


class Loss(nn.Module):
    """The network with its loss as one module, which is what accelerate wraps."""

    def __init__(self, network: Network, sure_from: float = 1.0) -> None:
        super().__init__()
        self.network, self.sure_from = network, sure_from

    def forward(self, examples: Sequence[Example]) -> Tensor:
        """One loss for each example."""
        decoder, problems = self.network.decoder, [example.problem for example in examples]
        context = decoder.context(self.network(problems), decoder.tables())
        targets = [example.solution for example in examples if example.solution is not None]
        losses = Search(decoder, context, problems, WAYS_SUMMED).run(targets).losses(self.sure_from)
        for row, odds in enumerate(context.reading.roles):
            if isinstance(tree := targets[row], Node):
                effects, relations = odds.surprise(roles_in(tree, readings(problems[row])))
                losses[row] += effects + relations
        return losses


def plan_batches(
    sources: Sequence[tuple[list[Example], float]], batch_size: int, seed: int, length: Callable[[str], int] = len
) -> list[list[Example]]:
    """Every batch of a run. Each source's passes are spread evenly over it, and a batch's texts are of like length."""
    chance = random.Random(seed)
    timeline: list[tuple[float, Example]] = []
    for examples, passes in sources:
        drawn = [example for _ in range(int(passes) + 1) for example in chance.sample(examples, len(examples))]
        drawn = drawn[: round(passes * len(examples))]
        timeline += [(place / len(drawn), example) for place, example in enumerate(drawn)]
    ordered = [example for _, example in sorted(timeline, key=lambda entry: entry[0])]
    batches = []
    pool_size = batch_size * _BATCHES_SORTED_TOGETHER
    for start in range(0, len(ordered), pool_size):
        pool = sorted(ordered[start : start + pool_size], key=lambda example: length(example.problem.encoder_text))
        pooled = [pool[place : place + batch_size] for place in range(0, len(pool), batch_size)]
        batches += chance.sample(pooled, len(pooled))
    return batches


def accelerator_for(device: torch.device) -> Accelerator:
    """Under `accelerate launch` it joins this process to the others."""
    is_on_several_cpus = device.type == "cpu" and "WORLD_SIZE" in os.environ
    some_unused = DistributedDataParallelKwargs(find_unused_parameters=True)  # such as FOMAS's judge
    # The encoder has its own mixed precision, which leaves the search's probabilities in float32.
    return Accelerator(False, mixed_precision="no", cpu=is_on_several_cpus, kwargs_handlers=[some_unused])


def _quickest_arithmetic(
    network: Network, samples: Sequence[str], device: torch.device
) -> AbstractContextManager[None]:
    if bfloat16_is_faster(device):
        network.encoder.use_bfloat16()
    elif int8_is_faster(device) and isinstance(network.encoder, Encoder):
        return network.encoder.training_in_int8(samples)
    return nullcontext()


def _save_progress(state_file: Path, state: dict[str, Any]) -> None:
    unfinished = state_file.with_suffix(".part")
    torch.save(state, unfinished)
    unfinished.replace(state_file)


def _resume(state_file: Path, network: Network, optimisers: list[Optimizer]) -> tuple[int, dict[str, float]]:
    state = torch.load(state_file, map_location="cpu")
    network.load_state_dict(state["weights"], strict=False)
    for optimiser, saved in zip(optimisers, state["optimisers"], strict=True):
        optimiser.load_state_dict(saved)
    return state["step"], state["losses"]


def _learn_from(batch: list[Example], loss_of: nn.Module, accelerator: Accelerator) -> dict[str, float]:
    """Each process takes a share of the batch, and the gradient is that of the whole batch's mean loss."""
    share = batch[accelerator.process_index :: accelerator.num_processes]
    losses = loss_of(share or batch[:1])[: len(share)]  # one that has no share must still join in
    accelerator.backward(losses.sum() * accelerator.num_processes / len(batch))
    return dict(gather_object(list(zip((example.id for example in share), losses.tolist(), strict=True))))


@gpu_memory_explained()
def fit(
    network: Network,
    batches: Sequence[list[Example]],
    learning_rate: float,
    device: torch.device,
    seed: int = 0,
    state_file: Path | None = None,
    cool_down: float = 1.0,
    progress: Callable[[float], None] | None = None,
    sure_from: float = 1.0,
) -> dict[str, float]:
    """Train in place, and return each example's latest loss, by its id.

    The learning rate falls to zero over the last `cool_down` of the run. Progress is kept in `state_file`, and a run
    that finds that file goes on from it. `progress` is told the share that is done, in place of a progress bar.
    """
    accelerator = accelerator_for(device)
    device = accelerator.device if accelerator.num_processes > 1 else device
    network.to(device)
    trainable = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimisers = optimisers_for(network, learning_rate)
    samples = [batch[0].problem.encoder_text for batch in batches[:INT8_SAMPLES]]
    with _quickest_arithmetic(network, samples, device):
        first_step, latest = _resume(state_file, network, optimisers) if state_file and state_file.exists() else (0, {})
        loss_of = accelerator.prepare(Loss(network, sure_from).train())
        warm_up = min(100, len(batches) // 10 + 1)
        recent: list[float] = []
        is_quiet = bool(progress) or not accelerator.is_main_process
        steps = range(first_step, len(batches))
        bar = tqdm(steps, "training", len(batches), initial=first_step, unit="batch", smoothing=0.02, disable=is_quiet)
        for step in bar:
            # So that a resumed run drops out the same units.
            set_seed((seed * 1_000_003 + step + accelerator.process_index * len(batches)) % 2**32)
            losses = _learn_from(batches[step], loss_of, accelerator)
            nn.utils.clip_grad_norm_(trainable, 1.0)
            rate = learning_rate * min((step + 1) / warm_up, 1, (1 - step / len(batches)) / cool_down)
            for optimiser in optimisers:
                optimiser.param_groups[0]["lr"] = rate
                optimiser.step()
                optimiser.zero_grad()
            latest |= losses
            recent = [*recent[-99:], fmean(losses.values())]
            bar.set_postfix(loss=f"{fmean(recent):.3f}", refresh=False)
            if progress:
                progress((step + 1) / len(batches))
            if state_file and (step + 1) % SAVE_EVERY == 0 and accelerator.is_main_process:
                state = {"weights": own_weights(network), "optimisers": [item.state_dict() for item in optimisers]}
                _save_progress(state_file, state | {"step": step + 1, "losses": latest})
    network.eval()
    return latest
