"""A neural network scores each pixel of a noisy strip, and a formula says that neighbours agree.

The two are trained together, through the exact likelihood of the whole strip.
"""

import numpy as np
import torch

import mln

MODEL = mln.parse_model("""
    Dark(pixel)
    Dark(p) <=> Dark(p + 1)
""")
PIXELS = 1000


def make_strip(seed: int) -> tuple[torch.Tensor, np.ndarray]:
    """Two sensors' readings, whose product tends to be positive on a dark pixel; and the truth."""
    random = np.random.default_rng(seed)
    dark = np.cumsum(random.random(PIXELS) < 0.05) % 2 == 1
    first = random.choice([-1, 1], PIXELS)
    readings = np.column_stack([first, np.where(dark, first, -first)])
    return torch.tensor(readings + random.normal(0, 1, (PIXELS, 2)), dtype=torch.float32), dark


def main() -> dict[str, float]:
    torch.manual_seed(0)
    pixels = mln.Database(MODEL).add_constants("pixel", range(PIXELS))
    logic = mln.MarkovLogicLayer(mln.ground(MODEL, pixels, ["Dark"]))
    net = torch.nn.Sequential(torch.nn.Linear(2, 16), torch.nn.Tanh(), torch.nn.Linear(16, 1))

    readings, dark = make_strip(seed=0)
    optimizer = torch.optim.Adam([*net.parameters(), *logic.parameters()], lr=0.05)
    for _ in range(150):
        optimizer.zero_grad()
        logic(dark, scores=net(readings).squeeze(1)).backward()
        optimizer.step()

    readings, dark = make_strip(seed=1)
    scores = net(readings).squeeze(1).detach()
    results = {
        "weight of the formula": logic.weights.item(),
        "accuracy of the network alone": ((scores.numpy() > 0) == dark).mean(),
        "accuracy with the formula": (logic.most_probable(scores) == dark).mean(),
    }
    for name, value in results.items():
        print(f"{name}: {value:.2f}")
    return results


if __name__ == "__main__":
    main()
