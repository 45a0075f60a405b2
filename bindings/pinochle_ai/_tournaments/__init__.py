"""Tournaments, in folders that each use only those before them:

games       how games are run: pools, clusters and the referee
statistics  what the stored games show
reports     tables and pages

The modules beside them put these together for `tournament`, `sprt` and `tune`.
"""
