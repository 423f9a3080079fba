"""Training the embedding of a stretch, and the null class that classifiers are given with it."""

import itertools
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

import networks
import stretches
from kinegest.recognition.network.causal import WEIGHT_STEP
from kinegest.recognition.network.embedding import (
    BEFORE,
    KERNELS_AND_STRIDES,
    N_FEATURES,
    N_PLACES,
    N_STEPS,
)
from people import episodes

RECIPE = networks.Recipe(episodes=15_000, steps=20_000, rate=5e-3)
CHANNELS = (N_FEATURES, 64, 96, 96, 96, 96, 64)

_N_GENERATED = 44
_N_REAL = 20
"""The pairs of each kind in a batch."""
_N_OFFERED = 12_000
_OFFERED_STEPS = 500
"""Each pair's hardest negative is the nearest of so many stretches, renewed after so many steps."""
_N_BANKED = 6000
"""The size of the null class. More make the weights larger, and a user's training slower."""
_SHARPNESS = 16
_MIDDLE_COSINE = 0.65
"""The loss wants pairs over this cosine, and all else under it."""
_ALIKE_SIGNATURES = 0.75
_ALIKE_PLACES = 0.2
"""Stretches that are nearer than either of these may be taken for each other."""


class Embedding(nn.Module):
    """`kinegest.recognition.network.embedding` does the same, with the norms folded in."""

    def __init__(self) -> None:
        super().__init__()
        shapes = zip(itertools.pairwise(CHANNELS), KERNELS_AND_STRIDES, strict=True)
        self.layers = nn.ModuleList(
            nn.Conv2d(*channels, (1, kernel), (1, stride), (0, (kernel - stride) // 2), bias=False)
            for channels, (kernel, stride) in shapes
        ).to(memory_format=torch.channels_last)
        self.norms = nn.ModuleList(map(nn.BatchNorm2d, CHANNELS[1:]))

    def forward(self, features: Tensor) -> Tensor:
        hidden = features[:, None].permute(0, 3, 1, 2)
        for layer, norm in zip(self.layers, self.norms, strict=True):
            hidden = norm(layer(hidden if layer is self.layers[0] else functional.relu(hidden)))
        return functional.normalize(hidden.flatten(1), dim=1)

    def arrays(self) -> dict[str, np.ndarray]:
        arrays = {}
        for number, (layer, norm) in enumerate(zip(self.layers, self.norms, strict=True)):
            weight, bias = nn.utils.fuse_conv_bn_eval(layer, norm).parameters()
            rows = torch.cat([weight.movedim(1, -1).flatten(1), bias[:, None]], 1) / WEIGHT_STEP
            assert rows.abs().max() < 2**15
            arrays[f"embedding_{number}"] = rows.detach().round().short().numpy()
        return arrays


class Lessons:
    """Draws batches from generated showings, generated chores and real movement."""

    def __init__(self, captures: episodes.Captures | None, seed: int) -> None:
        self._showings = stretches.showings(seed, RECIPE.episodes)
        chores = stretches.ordinary(seed, RECIPE.episodes // 5, None)
        self._real = stretches.ordinary(seed, RECIPE.episodes // 3, captures)
        shown = self._showings.poses
        self._sources = self._real, chores, shown.reshape(-1, *shown.shape[2:])
        self._step = 0
        stretches.seed_draws(seed)

    def pairs(self, n_generated: int, n_real: int) -> tuple[Tensor, Tensor]:
        features = np.empty((n_generated + n_real, 2, N_STEPS, N_FEATURES), np.float32)
        signatures = np.empty((n_generated, self._showings.signatures.shape[-1]), np.float32)
        stretches.generated_pairs(self._showings, features[:n_generated], signatures)
        stretches.real_pairs(self._real, features[n_generated:])
        return torch.from_numpy(features), torch.from_numpy(signatures)

    def others(self, count: int) -> Tensor:
        """Stretches of real movement, of chores, and of whatever lies in and between gestures."""
        features = np.empty((count, N_STEPS, N_FEATURES), np.float32)
        for source, part in zip(self._sources, np.array_split(features, 3), strict=True):
            stretches.lively_features(source, part)
        return torch.from_numpy(features)

    def loss(self, network: Embedding) -> Sequence[Tensor]:
        """Each pair is near, and far from the rest of the batch and from its hardest negative."""
        if self._step % _OFFERED_STEPS == 0:
            self._offered = self.others(_N_OFFERED)
            self._offered_at = _embedded(network, self._offered)
        self._step += 1
        pairs, signatures = self.pairs(_N_GENERATED, _N_REAL)
        hardest = self._offered[(_embedded(network, pairs[:, 0]) @ self._offered_at.T).argmax(1)]
        # One batch for all, or the network tells the negatives by their batch's statistics.
        embeddings = network(torch.cat([pairs[:, 0], pairs[:, 1], hardest]))
        one, others = embeddings[: len(pairs)], embeddings[len(pairs) :]
        alike = _are_alike(pairs[:, 0], torch.cat([pairs[:, 0], hardest]))
        alike[:_N_GENERATED, :_N_GENERATED] = (
            torch.cdist(signatures, signatures) < _ALIKE_SIGNATURES
        )
        odds = _SHARPNESS * (one @ others.T - _MIDDLE_COSINE)
        false = functional.softplus(odds.masked_fill(alike, -99).unflatten(1, (2, -1)).logsumexp(2))
        missed = functional.softplus(-odds.diagonal())
        return 1.5 * missed.mean(), false[:, 0].mean(), 0.3 * false[:, 1].mean()


def _are_alike(features: Tensor, others: Tensor) -> Tensor:
    """Whether the limbs go the same ways, in about the same places."""
    places = [each[:, len(BEFORE) : -1, :N_PLACES] for each in (features, others)]
    moves = [(each - 0.7 * each.mean(1, keepdim=True)).flatten(1) for each in places]
    sizes = [(each - each.mean(1, keepdim=True)).flatten(1).norm(dim=1) for each in places]
    return torch.cdist(*moves) < _ALIKE_PLACES * (sizes[0][:, None] + sizes[1])


@torch.no_grad()
def _embedded(network: Embedding, features: Tensor) -> Tensor:
    was_training = network.training
    embeddings = torch.cat([network.eval()(part) for part in features.split(200)])
    network.train(was_training)
    return embeddings


def trained(captures: episodes.Captures | None, seed: int) -> dict[str, np.ndarray]:
    """The weights, the null `bank`, and as `check_*` what PyTorch makes of two stretches."""
    torch.manual_seed(seed)
    lessons = Lessons(captures, seed)
    network = networks.fitted(Embedding(), RECIPE, lessons.loss)
    gestures = lessons.pairs(_N_BANKED // 4, 0)[0][:, 0]
    bank = _embedded(network, torch.cat([gestures, lessons.others(_N_BANKED - len(gestures))]))
    return network.arrays() | {
        "bank": bank.numpy().astype(np.float16),
        "check_embedding_inputs": gestures[:2].numpy(),
        "check_embedding_outputs": bank[:2].numpy(),
    }
