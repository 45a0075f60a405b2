"""Tournaments, in rooms that each use only those before them:

entrants    who plays, and under which conditions
store       the database, its checks and its exports
games       how games are run: processes, clusters and the referee
statistics  what the stored games show
reports     tables and pages

The modules beside them put these together for `tournament`, `sprt` and `tune`.
"""
