-- As loaded from CSV files: no keys, short forms, and two columns of one table's codes.
CREATE TABLE airlines (carrier TEXT, name TEXT);
INSERT INTO airlines VALUES ('KX', 'Kestrel Air Lines Inc.'), ('MW', 'Marlow Airways');
CREATE TABLE airports (faa TEXT, name TEXT, alt INTEGER, tzone TEXT);
INSERT INTO airports VALUES ('QRA', 'Quarry Field', 5400, 'West'), ('ZEL', 'Zelham Intl', 13, 'East'), ('PVX', 'Port Vex', 80, 'East'), ('NUM', 'Numa Strip', 900, 'West');
CREATE TABLE planes (tailnum TEXT, year INTEGER, seats INTEGER);
INSERT INTO planes VALUES ('N101K', 2004, 55), ('N202K', 2011, 330), ('N303M', 1998, 180);
CREATE TABLE flights (year INTEGER, month INTEGER, carrier TEXT, tailnum TEXT, origin TEXT, dest TEXT, dep_delay INTEGER, distance INTEGER);
INSERT INTO flights VALUES (2013, 1, 'KX', 'N101K', 'ZEL', 'QRA', 4, 1400), (2013, 3, 'KX', 'N202K', 'ZEL', 'PVX', -2, 200), (2013, 3, 'MW', 'N303M', 'QRA', 'ZEL', 61, 1400), (2013, 3, 'KX', 'N999X', 'ZEL', 'QRA', NULL, 1400), (2013, 7, 'MW', 'N303M', 'PVX', 'NUM', 15, 900);
