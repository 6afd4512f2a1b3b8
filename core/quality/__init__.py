"""How well questions are being answered, judged without gold SQL from the audit store alone."""
