"""Classes and human baselines: one mechanism with two presets."""
