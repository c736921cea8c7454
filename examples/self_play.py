"""Three teammates learn by self-play. Our learner then joins each, with and without models of them.

pip install 'adhoclab[rl]' torch
python -m examples.self_play
adhoclab batch examples/self_play.toml --out results
"""

import numpy as np

import adhoclab
from examples.lbf_ppo import BOARDS, CHECKPOINTS, Settings, train

BOARD = "Foraging-7x7-2p-3f-coop-v3"
SETTINGS = Settings(steps=1_000_000, width=32, remembers=False)


def main():
    for seed in range(3):
        env = adhoclab.vector_env(BOARD, BOARDS // 2)  # one network drives both seats
        np.savez(CHECKPOINTS / f"self-play-{seed}.npz", **train(env, seed, SETTINGS))


if __name__ == "__main__":
    main()
