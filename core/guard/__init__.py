"""The guard: what any SQL must pass before it reaches a warehouse."""
