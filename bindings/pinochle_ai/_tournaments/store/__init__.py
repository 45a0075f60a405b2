"""The database, its checks and its exports."""
