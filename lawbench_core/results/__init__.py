"""Scoring answer files, statistics, leaderboards and the audit."""
