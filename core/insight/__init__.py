"""What can be said and drawn of a result: a sentence, warnings, a chart and a narrative."""
