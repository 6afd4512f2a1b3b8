"""Drafting a whole pack from a database alone."""
