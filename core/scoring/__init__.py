"""Judging predicted SQL against gold SQL, and summing up the verdicts."""
