"""Follow-ups to plain questions about rows and columns, as a drafted pack answers them."""
