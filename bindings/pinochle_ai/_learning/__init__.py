"""What learners use: searches driven from Python, batches of deals, and the networks."""
