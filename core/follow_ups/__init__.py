"""From a follow-up and the question before it to one question that stands alone."""
