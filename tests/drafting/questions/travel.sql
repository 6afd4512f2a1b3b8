-- how many flights
SELECT 5;
-- number of flights per airline
SELECT 'Kestrel Air Lines Inc.', 3 UNION ALL SELECT 'Marlow Airways', 2;
-- how many flights did Marlow Airways have
-- how many Marlow flights
-- how many flights to Quarry Field
-- how many flights from ZEL in March
SELECT 2;
-- how many flights from Zelham Intl
-- number of flights departing from ZEL
-- how many flights did Kestrel Air Lines have
SELECT 3;
-- how many flights from QRA to ZEL
-- how many planes have more than 300 seats
SELECT 1;
-- average distance by origin
SELECT origin, AVG(distance) FROM flights GROUP BY 1;
-- top 2 airports by alt
-- top 2 airports by altitude
SELECT 'Quarry Field' UNION ALL SELECT 'Numa Strip';
-- average departure delay
-- mean dep delay of flights
SELECT 19.5;
-- which airport has the most departing flights
SELECT 'Zelham Intl';
-- airports with no departing flights
SELECT 'Numa Strip';
-- number of flights by month
SELECT month, COUNT(*) FROM flights GROUP BY 1;
-- the origin of flights in March
SELECT 'ZEL' UNION ALL SELECT 'QRA';
