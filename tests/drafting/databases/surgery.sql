-- Several dates with no default, dates that may be empty, a table of kinds, and money in cents.
CREATE TABLE branches (id INTEGER PRIMARY KEY, name TEXT, city TEXT, opened_on DATE);
INSERT INTO branches VALUES (1, 'Millbrook', 'Leeds', '2015-03-01'), (2, 'Fernhill', 'York', '2025-01-06'), (3, 'Oakgate', NULL, '2018-05-01');
CREATE TABLE nurses (id INTEGER PRIMARY KEY, full_name TEXT, hired_on DATE, left_on DATE, supervisor_id INTEGER REFERENCES nurses (id));
INSERT INTO nurses VALUES (1, 'Runa Holt', '2016-02-01', NULL, NULL);
INSERT INTO nurses VALUES (2, 'Emil Sarr', '2019-08-12', '2025-04-30', 1), (3, 'Lio Banks', '2021-01-04', '2023-06-30', 1);
INSERT INTO nurses VALUES (4, 'Tova Marsh', '2025-05-02', NULL, 2);
CREATE TABLE keepers (id INTEGER PRIMARY KEY, first_name TEXT, last_name TEXT);
INSERT INTO keepers VALUES (1, 'Max', 'Orlov'), (2, 'Max', 'Dunne'), (3, 'Pia', 'Dunne'), (4, 'Pia', 'Wren');
CREATE TABLE species (code TEXT PRIMARY KEY, name TEXT);
INSERT INTO species VALUES ('FER', 'Ferret'), ('RAB', 'Rabbit');
CREATE TABLE animals (id INTEGER PRIMARY KEY, name TEXT, keeper_id INTEGER REFERENCES keepers (id), species_code TEXT REFERENCES species (code), weight_kg DOUBLE PRECISION);
INSERT INTO animals VALUES (1, 'Max', 3, 'RAB', 2.1), (2, 'Clover', 1, 'RAB', 1.8), (3, 'Zip', 2, 'FER', 0.9);
CREATE TABLE checkups (id INTEGER PRIMARY KEY, animal_id INTEGER REFERENCES animals (id), nurse_id INTEGER REFERENCES nurses (id), branch_id INTEGER REFERENCES branches (id), booked_at DATE, starts_at DATE);
INSERT INTO checkups VALUES (1, 1, 1, 1, '2024-12-20', '2025-01-08'), (2, 2, 1, 1, '2025-02-01', '2025-02-03'), (3, 3, 2, 2, '2025-03-01', '2025-03-09');
CREATE TABLE bills (id INTEGER PRIMARY KEY, checkup_id INTEGER REFERENCES checkups (id), issued_on DATE, paid_on DATE, total_cents INTEGER, deposit INTEGER, currency TEXT);
INSERT INTO bills VALUES (1, 1, '2025-01-08', '2025-01-20', 4000, 10, 'USD'), (2, 2, '2025-02-03', NULL, 90000, 0, 'USD'), (3, 3, '2025-03-09', '2026-01-02', 2500, 5, 'CAD');
CREATE TABLE charges (id INTEGER PRIMARY KEY, bill_id INTEGER REFERENCES bills (id), quantity INTEGER, unit_price DOUBLE PRECISION, charged_on DATE, voided_on DATE);
INSERT INTO charges VALUES (1, 1, 2, 15, '2024-12-31', NULL), (2, 1, 1, 10, '2025-01-08', '2025-01-09'), (3, 2, 3, 300, '2025-02-03', NULL);
