"""Positions, replays, reviews and what-ifs. docs/analysis.md describes them."""
