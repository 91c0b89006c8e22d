"""Reads a list of runs as JSON, and prints the parameters after each of their steps in PyTorch."""
import json
import sys

import torch
from torch.optim import lr_scheduler as schedulers


def schedule(name, optimiser):
    if name == "cosine":
        return schedulers.CosineAnnealingLR(optimiser, 8, eta_min=0.01)
    if name == "step":
        return schedulers.StepLR(optimiser, 3, 0.5)
    if name == "warmup":
        phases = [schedulers.LinearLR(optimiser, 1 / 4, 1, 3), schedulers.LinearLR(optimiser, 1, 0, 5)]
        return schedulers.SequentialLR(optimiser, phases, [3])
    return schedulers.ConstantLR(optimiser, 1)


def train(method, options, scheduled, clipped, dtype, start, gradients):
    dtype = getattr(torch, dtype)

    def tensor(items):
        parts = torch.tensor(items, dtype=dtype.to_real())
        return torch.view_as_complex(parts.reshape(-1, 2)) if dtype.is_complex else parts

    def listed(param):
        return (torch.view_as_real(param) if dtype.is_complex else param).flatten().tolist()

    params = [tensor(items).requires_grad_() for items in start]
    optimiser = getattr(torch.optim, method)(params, **options)
    scheduler = schedule(scheduled, optimiser)
    for step in gradients:
        for param, items in zip(params, step):
            param.grad = tensor(items)
        if clipped == "norm":
            torch.nn.utils.clip_grad_norm_(params, 1.5)
        if clipped == "value":
            torch.nn.utils.clip_grad_value_(params, 0.5)
        optimiser.step()
        scheduler.step()
        yield [item for param in params for item in listed(param)]


print(json.dumps([list(train(**run)) for run in json.load(sys.stdin)]))
