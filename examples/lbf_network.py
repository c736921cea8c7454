"""A network for two-player lbf, and the class that seats it. Seating needs no PyTorch.

adhoclab run lbf --set learner.policy=examples.lbf_network:Network \\
    --set learner.options.checkpoint=examples/checkpoints/ppo.npz
"""

from functools import lru_cache

import numpy as np

import adhoclab

MOVES = np.array([(-1, 0), (1, 0), (0, -1), (0, 1)], np.float32)
MEMORY = 6  # observations that it keeps


def features(history):
    """From the last observations, as [time, batch, n], those of each food and of the whole."""
    triples = history.reshape(*history.shape[:2], -1, 3).transpose(3, 0, 2, 1)  # batch last
    foods, present = triples[:2, -1, :-2], triples[2, -1, :-2] > 0
    me, mate = triples[:2, :, -2, None], triples[:2, :, -1, None]  # [axis, time, 1, batch]
    to_food, from_mate, to_mate = foods - me[:, -1], foods - mate[:, -1], mate[:, -1] - me[:, -1]
    mine, theirs = abs(to_food).sum(0), abs(foods[:, None] - mate).sum(0)
    gaps = np.stack([mine, theirs[-1], np.maximum(mine, theirs[-1])])
    ranks = np.concatenate([gaps, foods, -foods]) + 99 * ~present
    each = np.concatenate(
        [
            to_food / 6,
            np.sign(to_food),
            from_mate.clip(-2, 2) / 2,
            gaps / 10,
            gaps[:2] == 1,
            np.minimum(ranks - ranks.min(1, keepdims=True), 3) / 3,  # whether it is an extreme
            (theirs[[-2, -3, 0]] - theirs[-1]) / np.float32([1, 2, 4])[:, None, None],
            np.broadcast_to(to_mate.clip(-3, 3) / 3, to_food.shape),
        ],
        dtype=np.float32,
    )
    ahead = MOVES.T[:, :, None, None]
    whole = np.concatenate(
        [
            ((to_food[:, None] == ahead).all(0) & present).any(1),
            (to_mate[:, None] == ahead).all(0)[:, 0],
            to_mate[:, 0].clip(-3, 3) / 3,
            *(it[:, -1, 0] - it[:, -2, 0] for it in (me, mate)),
            [(mate[:, -1] == mate[:, -3]).all(0)[0], present.mean(0)],
        ],
        dtype=np.float32,
    )
    return each.T, whole.T, present.T.astype(np.float32)


def forward(weights, each, whole, present, xp=np):
    """Attention over the foods, then each action's logit and the value. `xp` may be torch."""

    def layer(name, inputs):
        outputs = inputs.reshape(-1, inputs.shape[-1]) @ weights[name] + weights[f"{name}_bias"]
        return outputs.reshape(*inputs.shape[:-1], -1)

    relu = getattr(xp, "relu", lambda values: values.clip(0))
    foods = relu(layer("food2", relu(layer("food1", each))))
    attention = xp.exp(layer("attend", foods).clip(-20, 20)) * present[..., None]
    attended = (foods * (attention / (attention.sum(1)[:, None] + 1e-12))).sum(1)
    outputs = layer("out", relu(layer("attended", attended) + layer("whole", whole)))
    return outputs[:, :-1], outputs[:, -1]


def chances(weights, history):
    logits = forward(weights, *features(np.array(history)[:, None]))[0][0]
    odds = np.exp(logits - logits.max())
    return odds / odds.sum()


class Network(adhoclab.Trained):
    """Remembers its last observations, by which it can tell where its teammate is heading."""

    history = ()

    def respond(self, observation):
        self.history = (*(self.history or (observation,) * MEMORY)[1:], observation)
        return chances(self.network, self.history)


class Reactive(adhoclab.Trained):
    """Remembers nothing, so its answers can be kept. A learner that plans with it asks often."""

    @staticmethod
    def load(path):
        weights = adhoclab.Trained.load(path)
        return lru_cache(100_000)(
            lambda seen: chances(weights, [np.frombuffer(seen, np.float32)] * MEMORY)
        )

    def respond(self, observation):
        return self.network(observation.tobytes())
