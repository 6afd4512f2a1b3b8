"""From a plan to a sqlglot tree."""
