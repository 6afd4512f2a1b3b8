"""Embedders and vector stores, for bank examples, tables and reference rows."""
