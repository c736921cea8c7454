"""PPO learns 12x12-2p-6f-coop through vector_env, beside the modelled population.

pip install 'adhoclab[rl]' torch
python -m examples.lbf_ppo [ppo|ppo-broad] [SEED]
adhoclab batch examples/lbf_ppo.toml --out results
"""

import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

import adhoclab
from adhoclab.scenarios.lbf.names import MODELLED
from examples.lbf_network import MEMORY, features, forward

BOARD = "Foraging-12x12-2p-6f-coop-v3"
BOARDS = 512
CHECKPOINTS = Path(__file__).parent / "checkpoints"
POPULATIONS = {
    "ppo": [*MODELLED],
    "ppo-broad": [*MODELLED, *["stranger"] * len(MODELLED)],  # half from our learner's own prior
}


class Settings(NamedTuple):
    steps: int = 20_000_000
    horizon: int = 32  # steps of each board between updates
    epochs: int = 1
    minibatch: int = 1024
    rate: float = 5e-3  # which falls linearly to 0
    discount: float = 0.97
    smoothing: float = 0.8  # λ of generalised advantage estimation
    clip: float = 0.2
    entropy: float = 0.01
    width: int = 64
    remembers: bool = True


def initial_weights(inputs, width):
    each, whole, _ = (it.shape[-1] for it in inputs)
    shapes = {"food1": (each, width), "food2": (width, width), "attend": (width, 1)}
    shapes |= {"attended": (width, 2 * width), "whole": (whole, 2 * width), "out": (2 * width, 7)}
    weights = {}
    for name, shape in shapes.items():
        gain = 0.01 if name == "out" else 1.4
        weights[name] = torch.nn.init.orthogonal_(torch.empty(shape), gain).requires_grad_()
        weights[f"{name}_bias"] = torch.zeros(shape[1], requires_grad=True)
    return weights


def inputs_of(history):
    return [torch.from_numpy(it).contiguous() for it in features(history)]


@torch.no_grad()
def collect(env, history, weights, settings, returns):
    """Play on, with one network in every driven seat. The limit on steps is part of the task."""
    rows, seats = [], len(env.agents)
    for _ in range(settings.horizon):
        logits, values = forward(weights, *(inputs := inputs_of(history)), torch)
        logs = logits.log_softmax(1)
        actions = (logs - (-torch.rand(logs.shape).log()).log()).argmax(1, keepdim=True)  # Gumbel
        seen, rewards, terminated, truncated, info = env.step(actions.numpy().reshape(-1, seats))
        ended = (terminated | truncated).repeat(seats)
        history[:-1], history[-1] = history[1:], seen.reshape(history.shape[1:])
        forgets = ended | (not settings.remembers)
        history[:, forgets] = history[-1, forgets]
        returns += info["reward"].tolist()
        outcome = torch.from_numpy(rewards.ravel()).float(), torch.from_numpy(~ended)
        rows.append((*inputs, actions, logs.gather(1, actions), values, *outcome))
    *columns, values, rewards, goes_on = map(torch.stack, zip(*rows, strict=True))
    advantages, ahead = torch.zeros_like(values), 0
    value = forward(weights, *inputs_of(history), torch)[1]
    for step in reversed(range(settings.horizon)):
        future = settings.discount * goes_on[step] * (value + settings.smoothing * ahead)
        advantages[step] = ahead = rewards[step] + future - values[step]
        value = values[step]
    scaled = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
    return [it.flatten(0, 1) for it in (*columns, scaled, advantages + values)]


def improve(weights, optimiser, batch, settings):
    for _ in range(settings.epochs):
        for rows in torch.randperm(len(batch[0])).split(settings.minibatch):
            *inputs, actions, old, advantages, targets = (it.index_select(0, rows) for it in batch)
            logits, values = forward(weights, *inputs, torch)
            logs = logits.log_softmax(1)
            ratio = (logs.gather(1, actions) - old).exp()[:, 0]
            clipped = ratio.clamp(1 - settings.clip, 1 + settings.clip)
            gain = torch.minimum(ratio * advantages, clipped * advantages)
            entropy = -(logs.exp() * logs).sum(1)
            loss = (values - targets) ** 2 - gain - settings.entropy * entropy
            optimiser.zero_grad()
            loss.mean().backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 0.5)
            optimiser.step()


def train(env, seed, settings):
    """The weights, as NumPy arrays."""
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    seen, _ = env.reset(seed=10**9 + seed * env.num_envs)  # far from the seeds of any test
    history = np.array([seen.reshape(-1, seen.shape[-1])] * MEMORY)
    weights = initial_weights(features(history), settings.width)
    optimiser = torch.optim.Adam(weights.values(), settings.rate, eps=1e-5, fused=True)
    each = env.num_envs * settings.horizon
    updates, returns, started = -(-settings.steps // each), [], time.process_time()
    for update in range(updates):
        optimiser.param_groups[0]["lr"] = settings.rate * (1 - update / updates)
        improve(weights, optimiser, collect(env, history, weights, settings, returns), settings)
        if (updates - 1 - update) % max(updates // 10, 2) == 0 and returns:
            steps, seconds = (update + 1) * each, time.process_time() - started
            print(f"{steps:12,} steps {seconds:5.0f} CPU s   return {np.mean(returns):.3f}")
            returns.clear()
    return {name: value.detach().numpy() for name, value in weights.items()}


def main(name="ppo", seed="0"):
    overrides = {"teammates.types": POPULATIONS[name]}
    env = adhoclab.vector_env(BOARD, BOARDS, overrides, roles=["learner"])
    np.savez(CHECKPOINTS / f"{name}.npz", **train(env, int(seed), Settings()))


if __name__ == "__main__":
    main(*sys.argv[1:])
