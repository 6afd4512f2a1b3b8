"""The route that needs no model: spans, then a plan, then SQL."""
