"""Training: `small` runs the engine's own trainer, and `large` runs `learner`, which needs PyTorch."""
