"""General English: words, dates and amounts, and cutting a question into spans."""
