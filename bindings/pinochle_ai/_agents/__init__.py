"""Agents from their specs, and the processes that users' agents and engines play from."""
