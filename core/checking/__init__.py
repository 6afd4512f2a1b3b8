"""Holding a pack against itself, its warehouse and the services around it."""
