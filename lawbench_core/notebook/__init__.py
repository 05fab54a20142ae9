"""Evaluate, read and compare from Python, with results that draw themselves in a notebook."""
