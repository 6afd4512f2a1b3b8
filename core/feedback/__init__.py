"""From a caller's rating to a verified example in the bank."""
