"""Packs: all that is known about one warehouse, as files that its owner edits."""
