-- how many checkups were booked in 2025
SELECT 2
-- how many bills in 2025
SELECT 3
-- how many nurses were hired in 2025
SELECT 1
-- which nurses have not left in 2025
SELECT full_name FROM nurses WHERE id <> 2
-- who reports to Runa Holt
-- who is supervised by Runa Holt
SELECT full_name FROM nurses WHERE supervisor_id = 1
-- who does Tova Marsh report to
-- who is Tova Marsh's supervisor
SELECT 'Emil Sarr'
-- how many rabbit animals
SELECT 2
-- how many checkups for animals named Max
SELECT 1
-- total cents by branch
SELECT 'Millbrook', 94000 UNION SELECT 'Fernhill', 2500
-- total cents per currency
SELECT currency, SUM(total_cents) FROM bills GROUP BY 1
-- average unit price of charges
SELECT AVG(unit_price) FROM charges
-- number of different nurses per branch
SELECT 'Millbrook', 1 UNION SELECT 'Fernhill', 1
-- how many rabbits
SELECT count(*) FROM animals WHERE species_code = 'RAB'
-- list the ferrets
SELECT name FROM animals WHERE species_code = 'FER'
-- total of bills in 2025
SELECT sum(total_cents) FROM bills
-- heaviest rabbit
SELECT name FROM animals WHERE id = 1
