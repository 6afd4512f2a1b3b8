"""Five claims about a query, checked before it runs."""
