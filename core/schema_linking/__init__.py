"""Choosing the tables that a prompt shows, and the joins between them."""
