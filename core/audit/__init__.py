"""The audit store: every question, artifact and answer, kept outside the broker."""
