"""Packs, runs and answer files have Chinese names, which some locales cannot spell."""

import os
import sys


def restart_in_utf8_if_needed() -> None:
    """Python fixes the encoding of file names and arguments as it starts, so only a restart changes it.

    On Windows and macOS it is always UTF-8.
    """
    if "法".encode(sys.getfilesystemencoding(), "ignore") or os.environ.get("PYTHONUTF8") == "1":
        return
    env = {"PYTHONIOENCODING": sys.stdout.encoding, **os.environ, "PYTHONUTF8": "1"}
    os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], env)
