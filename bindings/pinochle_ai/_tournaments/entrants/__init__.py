"""Who plays, and under which conditions."""
