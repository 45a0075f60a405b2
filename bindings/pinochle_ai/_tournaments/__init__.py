"""Tournaments. `plan` says what to play; `coordinator` hands batches of pairs to a pool, where `referee`
plays them, and puts them in the `store`; `results` and everything shown are read back from there.
"""
