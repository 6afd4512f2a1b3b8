"""Self-contained HTML pages and spreadsheets."""
