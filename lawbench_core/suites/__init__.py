"""Benchmarks: each supplies tasks, data and scorers."""
