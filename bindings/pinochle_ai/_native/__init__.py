"""The compiled modules: `cpu`, and an `engine` for each instruction set."""
