"""Warehouses, reached read-only through SQLAlchemy."""
