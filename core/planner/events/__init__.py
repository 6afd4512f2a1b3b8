"""Questions about events and the parties to them."""
