"""From words to keys: reference rows and entities."""
