"""Files of records, in the formats that people save them in."""
