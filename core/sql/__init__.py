"""Checks and rewrites over sqlglot trees."""
