"""The database, its exports, and reading deals from any file."""
