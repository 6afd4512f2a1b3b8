"""Plain questions about the rows and columns of related tables."""
