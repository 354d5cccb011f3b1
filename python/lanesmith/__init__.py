"""Runs Triton code that was written for a GPU on lanesmith's race-checking simulator.

Use `python -m lanesmith SCRIPT` or `pytest --lanesmith`. Importing this package changes nothing.
"""
