"""The training loop."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from accelerate import Accelerator
from accelerate.utils import set_seed
from torch import Tensor, nn
from tqdm import tqdm

from model.checkpoint import own_weights
from model.data.example import Example
from model.hardware import bfloat16_is_faster
from model.network.actions import readings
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
    accelerator = Accelerator(cpu=device.type == "cpu", device_placement=False)
    network.to(device)
    if bfloat16_is_faster(device):
        network.encoder.use_bfloat16()
    trainable = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimisers = optimisers_for(network, learning_rate)
    first_step = 0
    latest: dict[str, float] = {}
    if state_file and state_file.exists():
        state = torch.load(state_file, map_location=device)
        network.load_state_dict(state["weights"], strict=False)
        for optimiser, saved in zip(optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(saved)
        first_step, latest = state["step"], state["losses"]
    loss_of, *optimisers = accelerator.prepare(Loss(network, sure_from).train(), *optimisers)

    warm_up = min(100, len(batches) // 10 + 1)
    recent: list[float] = []
    steps = range(first_step, len(batches))
    bar = tqdm(
        steps, "training", len(batches), initial=first_step, unit="batch", smoothing=0.02, disable=bool(progress)
    )
    for step in bar:
        set_seed((seed * 1_000_003 + step) % 2**32)  # so that a resumed run drops out the same units
        losses = loss_of(batches[step])
        latest |= zip((example.id for example in batches[step]), losses.tolist(), strict=True)
        loss = losses.mean()
        accelerator.backward(loss)
        accelerator.clip_grad_norm_(trainable, 1.0)
        rate = learning_rate * min((step + 1) / warm_up, 1, (1 - step / len(batches)) / cool_down)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()
            optimiser.zero_grad()
        recent = [*recent[-99:], loss.item()]
        bar.set_postfix(loss=f"{sum(recent) / len(recent):.3f}", refresh=False)
        if progress:
            progress((step + 1) / len(batches))
        if state_file and (step + 1) % SAVE_EVERY == 0:
            unfinished = state_file.with_suffix(".part")
            torch.save(
                {
                    "weights": own_weights(network),
                    "optimisers": [item.state_dict() for item in optimisers],
                    "step": step + 1,
                    "losses": latest,
                },
                unfinished,
            )
            unfinished.replace(state_file)
    network.eval()
    return latest
