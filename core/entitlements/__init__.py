"""What a role may see: its tables, its columns and its rows."""
