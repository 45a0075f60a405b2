"""Positions, replays, reviews and what-ifs. docs/tasks/analysis.md describes them."""
