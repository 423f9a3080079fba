"""The networks in PyTorch, and how one is fitted. Only training needs this file."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from kinegest.recognition.network.causal import WEIGHT_STEP, CausalNetwork
from kinegest.recognition.ready import AGE, BEGUN, SHARE

Module = TypeVar("Module", bound=nn.Module)
IGNORED = -1


@dataclass(frozen=True)
class Recipe:
    """The choices of one network's training."""

    episodes: int
    steps: int
    rate: float = 6e-3


class Causal(nn.Module):
    """Dilated convolutions over time. `kinegest.recognition.network.causal` runs them live.

    Each layer looks its dilation back, and twice as far, in steps.
    """

    def __init__(self, inputs: int, channels: int, dilations: Sequence[int], outputs: int) -> None:
        super().__init__()
        self.dilations = dilations
        self.first = nn.Linear(inputs, channels)
        self.layers = nn.ModuleList(
            nn.Conv2d(channels, channels, (1, 3), dilation=(1, back)) for back in dilations
        ).to(memory_format=torch.channels_last)
        self.last = nn.Linear(channels, outputs)

    def forward(self, features: Tensor) -> Tensor:
        """From (n_episodes, n_steps, n_inputs) to (n_episodes, n_steps, n_outputs)."""
        hidden = functional.relu(self.first(features))
        shape = hidden.shape[-1:]
        for back, layer in zip(self.dilations, self.layers, strict=True):
            now = functional.layer_norm(hidden, shape)
            past = torch.cat([now[:, :1].expand(-1, 2 * back, -1), now], 1)
            # As a picture one row high with its channels last, which is the quickest on a CPU.
            taps = layer(past[:, None].permute(0, 3, 1, 2)).permute(0, 2, 3, 1)[:, 0]
            hidden = hidden + functional.relu(taps)
        outputs: Tensor = self.last(functional.layer_norm(hidden, shape))
        return outputs

    @torch.no_grad()
    def load(self, trained: CausalNetwork) -> None:
        """The inverse of `arrays`."""
        matrices = (trained.first, *trained.layers, trained.last)
        for layer, matrix in zip((self.first, *self.layers, self.last), matrices, strict=True):
            (weight, bias), rows = layer.parameters(), torch.from_numpy(matrix) * WEIGHT_STEP
            weight.movedim(1, -1).copy_(rows[:, :-1].reshape(weight.movedim(1, -1).shape))
            bias.copy_(rows[:, -1])

    def arrays(self, name: str) -> dict[str, np.ndarray]:
        """The weights for `CausalNetwork.named`. The module's own are rounded to the same."""
        for parameter in self.requires_grad_(False).parameters():
            parameter.copy_((parameter / WEIGHT_STEP).round().clamp(-32767, 32767) * WEIGHT_STEP)

        def matrix(layer: nn.Module) -> np.ndarray:
            weight, bias = layer.parameters()
            rows = torch.cat([weight.movedim(1, -1).flatten(1), bias[:, None]], 1)
            return (rows / WEIGHT_STEP).round().short().numpy()

        return {
            f"{name}_first": matrix(self.first),
            f"{name}_layers": np.stack([*map(matrix, self.layers)]),
            f"{name}_last": matrix(self.last),
            f"{name}_dilations": np.array(self.dilations),
        }


def fitted(
    network: Module, recipe: Recipe, loss_of: Callable[[Module], Sequence[Tensor]]
) -> Module:
    """Train with AdamW. Seed PyTorch before the network is made."""
    optimiser = torch.optim.AdamW(network.parameters(), recipe.rate, weight_decay=0.04, fused=True)
    rates = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, recipe.rate, recipe.steps, pct_start=0.08
    )
    usual, began = np.zeros(1), time.process_time()
    for step in range(1, recipe.steps + 1):
        parts = torch.stack(list(loss_of(network)))
        optimiser.zero_grad()
        parts.sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2)
        optimiser.step()
        rates.step()
        usual = 0.99 * usual + 0.01 * parts.detach().numpy()
        if step % 500 == 0:
            seconds = time.process_time() - began
            print(f"step {step}: loss {usual.round(3)}, {seconds:.0f} s", flush=True)
    return network.eval()


class Days(NamedTuple):
    """What a ready network learns from: a row for each episode, and a column for each step.

    `labels` is 0 for nothing, a gesture's number from 1, or `IGNORED`. `marks` is 16 times a
    gesture's place in the episode plus its number, wherever it may fire. `under_way` is the number
    of one that has begun: `ages` seconds ago, and with `shares` of it made.
    """

    features: np.ndarray
    labels: np.ndarray
    marks: np.ndarray
    under_way: np.ndarray
    ages: np.ndarray
    shares: np.ndarray


def ready_loss(days: Days) -> Callable[[Causal], Sequence[Tensor]]:
    """One sure view for each gesture, and as few as may be elsewhere: the worst counts most.

    Episodes that went wrong are drawn more often, up to a point, since some cannot go right.
    """
    views, labels, marks, under_way, ages, shares = map(torch.from_numpy, days)
    trouble = torch.full((len(views),), 0.8)

    def loss(network: Causal) -> Sequence[Tensor]:
        offered = torch.randint(len(views), (200,))
        drawn = offered[torch.multinomial(trouble[offered], 24)]
        label, mark = labels[drawn].long(), marks[drawn].long()
        outputs = network(views[drawn].float())
        chances = outputs[..., :BEGUN].log_softmax(-1)
        misfit = -chances.gather(-1, label.clamp(min=0)[..., None])[..., 0] * (label != IGNORED)
        worst = (misfit * (label == 0)).amax(1)
        wanted = chances.gather(-1, (mark % 16)[..., None])[..., 0]
        best = torch.full((len(drawn), 8), -99.0).scatter_reduce(1, mark // 16, wanted, "amax")
        missed = -(best * (best > -99))[:, 1:].sum(1)
        begun = under_way[drawn].long()
        guess = functional.cross_entropy(outputs[..., BEGUN:AGE].mT, begun, reduction="none")
        astray = (outputs[..., AGE] - ages[drawn]).abs() + (
            outputs[..., SHARE] - shares[drawn]
        ).abs()
        trouble[drawn] = 0.3 + (worst + missed).detach().clamp(max=1)
        progress = (0.012 * (guess + astray * (begun > 0))).sum(1)
        return 0.12 * misfit.sum(1).mean(), worst.mean(), missed.mean(), progress.mean()

    return loss
