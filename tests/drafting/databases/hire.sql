-- Units, flags, rival routes, a history, yearly levels, and names with their vowels left out.
CREATE TABLE towns (id INTEGER PRIMARY KEY, name TEXT, state TEXT);
INSERT INTO towns VALUES (1, 'Ashby', 'OR'), (2, 'Brill', 'VT');
CREATE TABLE depots (id INTEGER PRIMARY KEY, name TEXT, town_id INTEGER REFERENCES towns (id), ranking INTEGER, max_load INTEGER);
INSERT INTO depots VALUES (1, 'Wharf', 1, 2, 40), (2, 'Uplands', 2, 1, 15);
CREATE TABLE clerks (id INTEGER PRIMARY KEY, name TEXT, depot_id INTEGER REFERENCES depots (id), birth_date DATE, hire_date DATE, active INTEGER, bonus_pct INTEGER, team TEXT);
INSERT INTO clerks VALUES (1, 'Isa Brook', 1, '1990-02-01', '2015-01-01', 1, 5, 'Front'), (2, 'Udo Marl', 2, '1971-06-01', '2021-01-01', 0, 2, 'Front'), (3, 'Nell Tarn', 2, '1985-06-01', '2022-01-01', 1, 3, 'Yard');
CREATE TABLE wage_history (clerk_id INTEGER REFERENCES clerks (id), stipend INTEGER, from_date DATE, to_date DATE);
INSERT INTO wage_history VALUES (1, 10, '2015-01-01', '2020-01-01'), (1, 14, '2020-01-01', NULL), (2, 12, '2021-01-01', NULL);
CREATE TABLE depot_years (depot_id INTEGER REFERENCES depots (id), year INTEGER, headcount INTEGER, revenue INTEGER, callouts INTEGER);
INSERT INTO depot_years VALUES (1, 2024, 4, 100, 6), (1, 2025, 5, 120, 6), (2, 2025, 2, 90, 9);
CREATE TABLE accounts (id INTEGER PRIMARY KEY, company_name TEXT, city TEXT, town_id INTEGER REFERENCES towns (id), contact TEXT, is_deleted INTEGER, keeper INTEGER REFERENCES clerks (id));
INSERT INTO accounts VALUES (1, 'Fenn Paving', 'Derry', 1, 'Ola', 0, 1), (2, 'Gorse Roofing', 'Epping', 2, '', 0, 3), (3, 'Holt Drains', 'Derry', 1, NULL, 1, 3);
CREATE TABLE tools (id INTEGER PRIMARY KEY, name TEXT, kind TEXT, weight_kg DOUBLE PRECISION, reach_m DOUBLE PRECISION, price_cents INTEGER, frght_duty INTEGER, year INTEGER, has_case INTEGER, designer TEXT);
INSERT INTO tools VALUES (1, 'Big Auger', 'drill', 12, 1.5, 45000, 7, 1998, 1, 'Moss'), (2, 'Palm Router', 'cutter', 2, 0.2, 9000, 3, 2011, 0, 'Rudd'), (3, 'Pole Pruner', 'cutter', NULL, 4, 16000, 0, 2019, 0, 'Moss');
CREATE TABLE rentals (id INTEGER PRIMARY KEY, account_id INTEGER REFERENCES accounts (id), tool_id INTEGER REFERENCES tools (id), clerk_id INTEGER REFERENCES clerks (id), rented_on DATE, shipped_on DATE, return_date DATE, ship_city TEXT, status TEXT, priority TEXT, amount INTEGER, fine INTEGER);
INSERT INTO rentals VALUES (1, 1, 1, 1, '2024-12-30', '2024-12-31', '2025-01-09', 'Epping', 'closed', 'high', 80, 0), (2, 1, 1, 2, '2025-03-01', '2025-03-02', NULL, 'Derry', 'shipped', 'low', 60, 15), (3, 2, 2, 2, '2025-04-01', NULL, NULL, 'Epping', 'no_show', 'medium', 10, NULL), (4, 2, 3, 3, '2025-05-01', NULL, NULL, 'Epping', 'on_hold', 'low', 30, 0);
CREATE TABLE reviews (id INTEGER PRIMARY KEY, account_id INTEGER REFERENCES accounts (id), tool_id INTEGER REFERENCES tools (id), rating INTEGER, created_at DATE, visit_date DATE);
INSERT INTO reviews VALUES (1, 3, 1, 5, '2025-01-10', '2024-12-30'), (2, 3, 1, 1, '2025-02-10', '2025-02-01'), (3, 1, 2, 4, '2025-02-11', '2025-02-02');
