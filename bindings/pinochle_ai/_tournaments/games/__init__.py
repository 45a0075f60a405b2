"""How games are run. `coordinator` hands batches of pairs to a pool, where `referee` plays them."""
