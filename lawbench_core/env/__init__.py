"""The benchmarks as a single-turn environment, for agents and for training.

The two reward functions are public. They are defined elsewhere so that they can still be pickled when
verl loads this file by its path, under a name that no other process can import.
"""

from lawbench_core.env.rewards import compute_score, trl_reward

__all__ = ["compute_score", "trl_reward"]
