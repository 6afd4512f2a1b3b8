"""What is paid to the model: each call on record, budgets, and replies that serve again."""
