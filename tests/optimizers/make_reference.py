"""Writes reference_paths.json from PyTorch and optax: `make reference`."""

import json
from pathlib import Path

import jax
import optax
import torch

from tests.optimizers import chain

STEPS = 40
KEPT = [1, 2, 3, 4, 5, 6, 7, 8, 12, 20, 30, 40]
PROBLEMS = {
    "rosenbrock": ([-1.2, 1.0], lambda x, y: (1 - x) ** 2 + 100 * (y - x**2) ** 2),
    "himmelblau": ([-0.5, -0.5], lambda x, y: (x**2 + y - 11) ** 2 + (x + y**2 - 7) ** 2),
    "saddle": ([-1.7, 0.001], lambda x, y: x**2 - y**2),
    **{f"chain{n}": (chain.start(n), chain.loss) for n in (1, 2, 10)},
}
ADAM = {"lr": 0.05, "beta1": 0.8, "beta2": 0.95, "eps": 1e-3}
TORCH_ADAM = {"lr": 0.05, "betas": (0.8, 0.95), "eps": 1e-3}
schedulers = torch.optim.lr_scheduler
# Our entry, PyTorch's class and arguments, and perhaps a scheduler.
TORCH = [
    ({"name": "gd", "params": {"lr": 1e-3}}, "SGD", {"lr": 1e-3}),
    ({"name": "momentum", "params": {"lr": 5e-4}}, "SGD", {"lr": 5e-4, "momentum": 0.9}),
    (
        {"name": "nesterov", "params": {"lr": 5e-4}},
        "SGD",
        {"lr": 5e-4, "momentum": 0.9, "nesterov": True},
    ),
    ({"name": "adadelta", "params": {"lr": 2}}, "Adadelta", {"lr": 2}),
    ({"name": "rprop", "params": {"lr": 0.01}}, "Rprop", {"lr": 0.01}),
    *(
        ({"name": name.lower(), "params": {"lr": 0.002}}, name, {"lr": 0.002})
        for name in ("Adam", "Adamax", "AdamW", "RAdam")
    ),
    ({"name": "adam", "params": ADAM}, "Adam", TORCH_ADAM),
    ({"name": "adamax", "params": ADAM}, "Adamax", TORCH_ADAM),
    (
        {"name": "adamw", "params": ADAM | {"weight_decay": 0.3}},
        "AdamW",
        TORCH_ADAM | {"weight_decay": 0.3},
    ),
    ({"name": "amsgrad", "params": ADAM}, "Adam", TORCH_ADAM | {"amsgrad": True}),
    ({"name": "radam", "params": ADAM | {"lr": 1e-3}}, "RAdam", TORCH_ADAM | {"lr": 1e-3}),
    *(
        ({"name": "adam", "params": {"lr": 0.05}, "schedule": ours}, "Adam", {"lr": 0.05}, theirs)
        for ours, theirs in [
            ({"name": "step", "every": 7, "factor": 0.5}, lambda o: schedulers.StepLR(o, 7, 0.5)),
            ({"name": "exponential", "factor": 0.9}, lambda o: schedulers.ExponentialLR(o, 0.9)),
            ({"name": "cosine"}, lambda o: schedulers.CosineAnnealingLR(o, STEPS)),
            ({"name": "constant", "warmup": 5}, lambda o: schedulers.LinearLR(o, 0.2, 1, 4)),
        ]
    ),
]
OPTAX = [
    ({"name": "adagrad", "params": {"lr": 0.1}}, optax.adagrad(0.1, 0.0, 1e-8)),
    ({"name": "rmsprop", "params": {"lr": 0.01}}, optax.rmsprop(0.01)),
    ({"name": "adabelief", "params": {"lr": 0.01}}, optax.adabelief(0.01)),
    ({"name": "lion", "params": {"lr": 0.01}}, optax.lion(0.01, weight_decay=0)),
    (
        {"name": "gd", "params": {"lr": 0.01}, "clip": 2},
        optax.chain(optax.clip_by_global_norm(2), optax.sgd(0.01)),
    ),
]


def torch_path(start, loss, name, arguments, make_scheduler=None):
    p = torch.tensor(start, requires_grad=True)
    optimizer = getattr(torch.optim, name)([p], **arguments)
    scheduler = make_scheduler and make_scheduler(optimizer)
    for _ in range(STEPS):
        optimizer.zero_grad()
        loss(*p).backward()
        optimizer.step()
        if scheduler:
            scheduler.step()
        yield p.tolist()


def optax_path(start, loss, optimizer):
    p = jax.numpy.array(start)
    state = optimizer.init(p)
    for _ in range(STEPS):
        updates, state = optimizer.update(jax.grad(lambda p: loss(*p))(p), state, p)
        p = optax.apply_updates(p, updates)
        yield p.tolist()


def main():
    jax.config.update("jax_enable_x64", True)
    torch.set_default_dtype(torch.float64)
    peers = [
        (f"torch {torch.__version__}", torch_path, TORCH),
        (f"optax {optax.__version__}", optax_path, OPTAX),
    ]
    records = [
        {
            "source": source,
            "surface": surface,
            "start": start,
            "entry": entry,
            "points": {t: p for t, p in enumerate(path(start, loss, *peer), 1) if t in KEPT},
        }
        for source, path, cases in peers
        for entry, *peer in cases
        for surface, (start, loss) in PROBLEMS.items()
    ]
    Path(__file__).with_name("reference_paths.json").write_text(
        "[\n" + ",\n".join(map(json.dumps, records)) + "\n]\n"
    )


if __name__ == "__main__":
    main()
