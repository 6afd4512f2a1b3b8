"""Settings and the shipped packs."""
