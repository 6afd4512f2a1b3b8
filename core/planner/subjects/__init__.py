"""Questions about subjects: their attributes, and their figures over time."""
