"""Train the two networks in `hand_weights.npz`."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from hands import episodes, signs
from kinegest.recognition.desk.features import (
    IN_VIEW,
    N_FEATURES,
    N_SIGN_FEATURES,
    OTHER_HAND,
    POSTURE,
)
from kinegest.recognition.desk.signs import OPEN
from kinegest.recognition.ready import N_OUTPUTS
from kinegest.storage.places import HAND_WEIGHTS
from networks import IGNORED, Causal, Recipe, fitted, ready_loss

MOVEMENTS = Recipe(episodes=64_000, steps=22_000)
SIGNS = Recipe(episodes=120_000, steps=4_000)
CAPTURED_SETS, PHOTOGRAPHED_SET = ("cmu", "cmuall", "reactidle"), "freesigns"


class _Jitter(nn.Module):
    """Shifts each episode's features a little, so that the network cannot learn it by heart."""

    def forward(self, features: Tensor) -> Tensor:
        gains, shifts = torch.randn(2, len(features), 1, N_FEATURES)
        shifts[..., :POSTURE] = shifts[..., OTHER_HAND:] = 0
        return features * (1 + 0.08 * gains) + 0.08 * shifts * features[..., IN_VIEW, None]


def movement_network(seed: int, arms: Sequence[np.ndarray], recipe: Recipe = MOVEMENTS) -> Causal:
    torch.manual_seed(seed)
    network = Causal(N_FEATURES, 48, (1, 2, 4, 8, 12, 2), N_OUTPUTS)
    loss = ready_loss(episodes.days(seed, recipe.episodes, arms))
    return fitted(network, recipe, lambda _: loss(nn.Sequential(_Jitter(), network)))


def sign_network(seed: int, photographs: Path | None, recipe: Recipe = SIGNS) -> Causal:
    """It sees one frame at a time, as a stretch of one step."""
    sets = [signs.generated(seed, recipe.episodes)]
    if photographs:
        sets.append(signs.photographed(seed, photographs))
    features, labels, are_open = (
        torch.from_numpy(np.concatenate(each)) for each in zip(*sets, strict=True)
    )

    def loss(network: Causal) -> Sequence[Tensor]:
        drawn = torch.randint(len(features), (256,))
        outputs, is_open = network(features[drawn, None])[:, 0], are_open[drawn]
        return (
            functional.cross_entropy(outputs[:, :OPEN], labels[drawn], label_smoothing=0.01),
            functional.binary_cross_entropy_with_logits(
                outputs[:, OPEN], is_open.clamp(min=0).float(), (is_open != IGNORED).float()
            ),
        )

    torch.manual_seed(seed)
    return fitted(Causal(N_SIGN_FEATURES, 48, (1, 1), OPEN + 1), recipe, loss)


def train(people: Path | None, seed: int) -> None:
    """Write `hand_weights.npz`, on one core. Without `people`, only the generator is used."""
    torch.set_num_threads(1)
    arms = episodes.captured_arms([people / name for name in CAPTURED_SETS] if people else [])
    arrays = sign_network(seed, people and people / PHOTOGRAPHED_SET).arrays("signs")
    arrays |= movement_network(seed, arms).arrays("movements")
    np.savez_compressed(HAND_WEIGHTS, allow_pickle=False, **arrays)
