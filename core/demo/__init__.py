"""The demo warehouse: invented companies in the schemas of the shipped packs."""
