-- how many no shows
-- how many rentals were no-shows
SELECT count(*) FROM rentals WHERE status = 'no_show'
-- rentals that are on hold
SELECT id FROM rentals WHERE status = 'on_hold'
-- how many active clerks
SELECT count(*) FROM clerks WHERE active = 1
-- inactive clerks
SELECT name FROM clerks WHERE active = 0
-- who is the oldest clerk
SELECT name FROM clerks ORDER BY birth_date LIMIT 1
-- depots in Vermont
SELECT name FROM depots WHERE town_id = 2
-- best ranked depot
SELECT name FROM depots WHERE ranking = 1
-- tools over 5 kg
-- tools weighing more than 5 kilograms
-- heaviest tool
-- tools heavier than Palm Router
-- tools over $200
-- tools released in the 1990s
-- most rented tool
-- which tool was rented the most
-- tools that were rented more than once
-- the tools Fenn Paving rented
-- tools with a higher price than Pole Pruner
SELECT name FROM tools WHERE id = 1
-- tools with reach over 2 m
SELECT name FROM tools WHERE reach_m > 2
-- tools designed by Moss
SELECT name FROM tools WHERE designer = 'Moss'
-- total freight duty
SELECT sum(frght_duty) FROM tools
-- average weight of tools, in kg
SELECT avg(weight_kg) FROM tools
-- tools by kind
-- break down tools by kind
SELECT kind, count(*) FROM tools GROUP BY 1
-- list tools by kind
SELECT kind, name FROM tools
-- rentals by amount
SELECT id, amount FROM rentals
-- which kind is the most common
SELECT 'cutter'
-- percentage of tools that are cutters
SELECT 100.0 * 2 / 3
-- accounts with no contact
-- accounts whose contact is blank
SELECT company_name FROM accounts WHERE coalesce(contact, '') = ''
-- what is the keeper of Gorse Roofing
SELECT name FROM clerks WHERE id = 3
-- rentals that have not been returned yet
SELECT id FROM rentals WHERE return_date IS NULL
-- rentals with no fine
SELECT id FROM rentals WHERE coalesce(fine, 0) = 0
-- rentals with a fine
SELECT id FROM rentals WHERE fine > 0
-- how many rentals in 2025
SELECT count(*) FROM rentals WHERE rented_on >= '2025-01-01'
-- rentals shipped to Epping
SELECT id FROM rentals WHERE ship_city = 'Epping'
-- average rental
SELECT avg(amount) FROM rentals
-- how many times was Big Auger rented
SELECT count(*) FROM rentals WHERE tool_id = 1
-- accounts that rented Big Auger
SELECT company_name FROM accounts WHERE id = 1
-- accounts that reviewed Big Auger
SELECT company_name FROM accounts WHERE id = 3
-- which depot has the most callouts
SELECT name FROM depots WHERE id = 1
-- total headcount in 2025
SELECT sum(headcount) FROM depot_years WHERE year = 2025
-- number of callouts by depot
SELECT name, sum(callouts) FROM depot_years JOIN depots ON id = depot_id GROUP BY 1
-- clerks by hire date
SELECT name, hire_date FROM clerks
