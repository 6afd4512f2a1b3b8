-- proved: comma joins and bare names
SELECT SUM(data_item_value) FROM financial_data d, fin_period p
WHERE p.financial_period_id = d.financial_period_id AND $quill = company_id
  AND (data_item_id = $revenue) AND period_type_id = $annual

-- proved: USING and NATURAL joins
SELECT AVG(volume) FROM security JOIN trading_item USING (security_id) NATURAL JOIN price_equity
WHERE company_id = $quill

-- proved: quoted upper-case names with a schema
-- dialect: snowflake
SELECT SUM("M"."MARKET_CAP") FROM MAIN."MARKET_CAP" "M" JOIN COMPANY C ON C.COMPANY_ID = M.COMPANY_ID
WHERE C.INDUSTRY_ID = $semis

-- proved: joins in brackets
SELECT SUM(m.market_cap) FROM market_cap m
JOIN (company c JOIN industry i ON i.industry_id = c.industry_id) ON c.company_id = m.company_id
WHERE i.industry_id = $semis

-- proved: a pack's CTE, read twice, with its unused outer join
SELECT AVG(now.reported_value / before.reported_value) FROM financial_value now
JOIN financial_value before ON before.company_id = now.company_id
  AND before.data_item_id = now.data_item_id AND before.period_type_id = now.period_type_id
  AND before.fiscal_year + 1 = now.fiscal_year
WHERE now.data_item_id = $revenue AND now.period_type_id = $annual

-- proved: renamed columns of a CTE that hides a table
WITH company(who, worth) AS (SELECT company_id, market_cap FROM market_cap)
SELECT MAX(worth) FROM company WHERE who = $quill

-- proved: a CTE that the query never reads
-- picked:
WITH unused AS (SELECT * FROM company WHERE industry_id = 987654321) SELECT COUNT(*) FROM company

-- proved: a default that the question does not name
-- picked: $quill
SELECT fiscal_year FROM fin_period WHERE company_id = $quill AND period_type_id = $annual

-- proved: a default beside the picked row
-- picked: $euro
SELECT CASE currency_id WHEN $dollar THEN 1 WHEN $euro THEN price_close END FROM exchange_rate

-- proved: a default beside the picked row's code
-- picked: $euro
SELECT r.price_close FROM exchange_rate r JOIN currency c USING (currency_id)
WHERE c.iso_code = 'EUR' OR r.currency_id = $dollar

-- proved: keys in an array
-- dialect: postgres
SELECT company_name FROM company WHERE company_id = ANY(ARRAY[$quill, $brindle]::int[])

-- proved: keys in a list of values
-- dialect: postgres
SELECT c.company_name FROM company c JOIN (VALUES ($quill), ($brindle)) AS v(id) ON v.id = c.company_id

-- proved: keys in a CTE of parameters
WITH wanted AS (SELECT $quill AS who, $revenue AS what)
SELECT SUM(usd_value) FROM wanted, financial_value WHERE company_id = who AND data_item_id = what

-- proved: pairs of keys
SELECT usd_value FROM financial_value
WHERE (company_id, data_item_id) IN (($quill, $revenue), ($brindle, $income))

-- proved: a stand-in for a missing key or label
SELECT company_name FROM company WHERE COALESCE(industry_id, -1) = -1 OR COALESCE(city, '?') = '?'

-- proved: counts of keys are not keys
SELECT industry_id FROM company GROUP BY 1 HAVING COUNT(DISTINCT country_id) = 2 AND COUNT(state_id) > 3

-- proved: an entity that is left out
SELECT company_name FROM company
WHERE industry_id = (SELECT industry_id FROM company WHERE company_id = $quill) AND company_id <> $quill

-- proved: an entity's share of a total
SELECT SUM(CASE WHEN company_id = $quill THEN market_cap ELSE 0 END) / SUM(market_cap) FROM market_cap

-- proved: an entity in a FILTER clause
-- dialect: duckdb
SELECT SUM(market_cap) FILTER (WHERE company_id = $quill) FROM market_cap

-- proved: one entity in each branch of a union
SELECT market_cap FROM market_cap WHERE company_id = $quill
UNION ALL SELECT market_cap FROM market_cap WHERE company_id = $brindle

-- proved: an entity by its stored name
-- picked: $quill
SELECT city FROM company WHERE LOWER(company_name) = LOWER('QUILLFEATHER Semiconductor Corp')

-- proved: an entity by its ticker
-- picked: $quill
SELECT AVG(volume) FROM price_equity JOIN trading_item USING (trading_item_id) WHERE ticker_symbol = 'QLFS'

-- proved: labels in another case where the comparison ignores case
SELECT 1 FROM sector WHERE sector_name = 'ENERGY' COLLATE NOCASE OR sector_name LIKE 'health%'
  OR UPPER(TRIM(sector_name)) = 'FINANCIALS' OR sector_name <> ''

-- proved: part of a label
SELECT company_name FROM company WHERE SUBSTR(company_name, 1, 1) = 'Q' AND company_name >= 'M'

-- proved: two foreign keys to one table
SELECT COUNT(*) FROM company c JOIN exchange e ON e.country_id = c.incorporation_country_id
WHERE e.exchange_name = 'NYSE American'

-- proved: either of two keys
SELECT s.state_name FROM state s JOIN company c
  ON c.state_id = s.state_id OR c.incorporation_state_id = s.state_id
WHERE c.company_id = $quill

-- proved: tables joined through one literal
SELECT c.company_name, m.market_cap FROM company c, market_cap m
WHERE c.company_id = $quill AND m.company_id = $quill

-- proved: a share of a grand total
SELECT m.market_cap / t.total FROM market_cap m CROSS JOIN (SELECT SUM(market_cap) AS total FROM market_cap) t

-- proved: a rate into another currency
SELECT SUM(v.usd_value * r.price_close) FROM financial_value v
JOIN exchange_rate r ON r.price_date = v.period_end_date AND r.currency_id = $euro
WHERE v.data_item_id = $revenue

-- proved: the highest rate of a reporting currency
SELECT MAX(r.price_close) FROM fin_period p JOIN exchange_rate r USING (currency_id) WHERE p.company_id = $quill

-- proved: a sum through the primary listing
SELECT t.exchange_id, SUM(m.market_cap) FROM market_cap m
JOIN security s ON s.company_id = m.company_id AND s.primary_flag IS TRUE
JOIN trading_item t ON t.security_id = s.security_id AND t.primary_flag IN (1) GROUP BY 1

-- proved: a group's key fixes the other side
SELECT i.market_index_id AS member_of, SUM(m.market_cap) FROM market_cap m
JOIN index_member i USING (company_id) GROUP BY member_of

-- proved: GROUP BY ALL
-- dialect: duckdb
SELECT i.market_index_id, AVG(m.market_cap) FROM market_cap m JOIN index_member i USING (company_id) GROUP BY ALL

-- proved: MIN, MAX and DISTINCT do not mind repeats
SELECT MIN(m.market_cap), MAX(c.year_founded), COUNT(DISTINCT c.company_id) FROM company c
JOIN market_cap m USING (company_id) JOIN security s USING (company_id)

-- proved: each company's newest date, by a correlated subquery
SELECT SUM(v.usd_value) / SUM(m.market_cap) FROM financial_value v JOIN market_cap m USING (company_id)
WHERE v.data_item_id = $revenue AND v.period_type_id = $annual AND v.latest_period_flag = 1
  AND m.pricing_date = (SELECT MAX(pricing_date) FROM market_cap n WHERE n.company_id = m.company_id)

-- proved: each company's newest date, by a grouped table
WITH newest AS (SELECT company_id, MAX(pricing_date) AS day FROM market_cap GROUP BY company_id)
SELECT AVG(c.year_founded) FROM company c JOIN newest n USING (company_id)
JOIN market_cap m ON m.company_id = n.company_id AND m.pricing_date = n.day WHERE m.market_cap > 5

-- proved: each company's newest row, by its number
WITH ranked AS (SELECT *, ROW_NUMBER() OVER w AS n FROM market_cap
  WINDOW w AS (PARTITION BY company_id ORDER BY pricing_date DESC))
SELECT COUNT(*), AVG(c.year_founded) FROM company c JOIN ranked r USING (company_id) WHERE r.n = 1

-- proved: each company's newest row, by QUALIFY
-- dialect: snowflake
SELECT AVG(c.year_founded) FROM company c JOIN (SELECT company_id FROM market_cap
  QUALIFY ROW_NUMBER() OVER (PARTITION BY company_id ORDER BY pricing_date DESC) <= 1) r USING (company_id)

-- proved: each company's newest row, by DISTINCT ON
-- dialect: postgres
SELECT AVG(c.year_founded) FROM company c JOIN (SELECT DISTINCT ON (company_id) company_id, market_cap
  FROM market_cap ORDER BY company_id, pricing_date DESC) r USING (company_id)

-- proved: each company's newest row, by a lateral join
-- dialect: postgres
SELECT SUM(r.market_cap), COUNT(*) FROM company c, LATERAL (SELECT market_cap FROM market_cap m
  WHERE m.company_id = c.company_id ORDER BY pricing_date DESC LIMIT 1) r

-- proved: a semi join
-- dialect: duckdb
SELECT COUNT(*) FROM company c SEMI JOIN security s ON s.company_id = c.company_id

-- proved: a join to distinct keys, and to a union of them
SELECT COUNT(*) FROM company c JOIN (SELECT DISTINCT company_id FROM fin_period) f USING (company_id)
JOIN (SELECT company_id FROM index_member UNION SELECT company_id FROM security) u USING (company_id)

-- proved: a branch of CASE fixes the item
SELECT SUM(CASE WHEN d.data_item_id = $revenue THEN p.fiscal_year END) FROM fin_period p
JOIN financial_data d USING (financial_period_id)

-- proved: a period type by its label
SELECT SUM(m.market_cap) FROM market_cap m JOIN fin_period p USING (company_id)
JOIN period_type t USING (period_type_id) WHERE t.period_type_name = 'Annual' AND p.fiscal_year = 2024

-- proved: children counted for each parent
SELECT c.company_name, COUNT(*), COUNT(c.company_id), COUNT(s.security_id) FROM company c
LEFT JOIN security s USING (company_id) GROUP BY c.company_name

-- proved: a count from the top of a hierarchy
SELECT sector_name, COUNT(*) FROM sector JOIN industry USING (sector_id) JOIN company USING (industry_id) GROUP BY 1

-- proved: a count of the look-ups that found a row
SELECT COUNT(s.state_id) FROM company c LEFT JOIN state s USING (state_id)

-- proved: a running total of group totals
SELECT pricing_date, SUM(SUM(market_cap)) OVER (ORDER BY pricing_date) FROM market_cap
JOIN company USING (company_id) GROUP BY pricing_date

-- proved: a recursive CTE
WITH RECURSIVE years(y) AS (SELECT 2020 UNION ALL SELECT y + 1 FROM years WHERE y < 2025)
SELECT y, usd_value FROM years LEFT JOIN financial_value ON fiscal_year = y WHERE company_id = $quill

-- unknown fan_out: a month may hold one date
-- says: market_cap
SELECT SUM(v.usd_value) FROM financial_value v JOIN market_cap m USING (company_id)
WHERE m.pricing_date BETWEEN '2024-12-01' AND '2024-12-31'

-- unknown fan_out: a month by its name
SELECT AVG(c.year_founded) FROM company c JOIN market_cap m USING (company_id)
WHERE STRFTIME('%Y-%m', m.pricing_date) = '2024-12'

-- unknown fan_out: the row with no later one
SELECT AVG(c.year_founded) FROM company c JOIN market_cap m USING (company_id) WHERE NOT EXISTS
  (SELECT 1 FROM market_cap n WHERE n.company_id = m.company_id AND n.pricing_date > m.pricing_date)

-- unknown fan_out: the newest date as a pair
SELECT AVG(c.year_founded) FROM company c JOIN market_cap m USING (company_id)
WHERE (m.company_id, m.pricing_date) IN (SELECT company_id, MAX(pricing_date) FROM market_cap GROUP BY 1)

-- unknown fan_out: a flag spelt another way
SELECT SUM(m.market_cap) FROM market_cap m JOIN security s USING (company_id) WHERE s.primary_flag <> 0

-- unknown fan_out: a bare flag
SELECT SUM(m.market_cap) FROM market_cap m JOIN security s ON s.company_id = m.company_id AND s.primary_flag

-- unknown fan_out: a share class by its name
SELECT SUM(m.market_cap) FROM market_cap m JOIN security s USING (company_id) WHERE s.security_name LIKE '%Class C%'

-- unknown fan_out: a period type by a subquery
SELECT SUM(m.market_cap) FROM market_cap m JOIN fin_period p USING (company_id) WHERE p.fiscal_year = 2024
  AND p.period_type_id = (SELECT period_type_id FROM period_type WHERE period_type_name = 'Annual')

-- unknown fan_out: a rank may tie
SELECT AVG(c.year_founded) FROM company c JOIN (SELECT company_id,
  RANK() OVER (PARTITION BY company_id ORDER BY market_cap) AS n FROM market_cap) r USING (company_id) WHERE n = 1

-- unknown fan_out: a repeating join inside a branch of a union
SELECT SUM(worth) FROM (SELECT market_cap AS worth FROM market_cap JOIN security USING (company_id)
  UNION ALL SELECT 0) AS both_of

-- unknown joins: a self-join on a plain column
SELECT b.company_name FROM company a JOIN company b ON b.city = a.city WHERE a.industry_id = $semis

-- unknown joins: a grid of two tables
SELECT sector_name, period_type_name FROM sector CROSS JOIN period_type

-- unknown keys: keys compared by size
SELECT company_name FROM company WHERE industry_id > 0

-- unknown keys: a key that no look-up gives
SELECT price_close FROM price_equity WHERE trading_item_id = 17

-- unknown keys: a key inside a calculation
SELECT company_name FROM company WHERE industry_id + 0 = 17

-- unknown labels: one of two patterns matches
SELECT 1 FROM sector WHERE sector_name LIKE '%Health%' OR sector_name LIKE '%Medic%'

-- unknown entities: an entity on one side of OR
SELECT market_cap FROM market_cap WHERE company_id = $quill AND pricing_date > '2025' OR market_cap > 5

-- unknown entities: an entity in an outer join that is shown
SELECT c.company_name, m.market_cap FROM market_cap m
LEFT JOIN company c ON c.company_id = m.company_id AND c.company_id = $quill

-- disproved keys: another item
-- picked: $revenue
-- says: (Total Revenue)
SELECT data_item_value FROM financial_data WHERE data_item_id = $income

-- disproved keys: one stray key in a list
-- picked: $revenue
SELECT 1 FROM financial_data WHERE data_item_id NOT IN ($revenue, $income)

-- disproved keys: a stray key through two layers of renaming
-- picked: $revenue
WITH a AS (SELECT data_item_id AS what FROM financial_value), b AS (SELECT DISTINCT * FROM a)
SELECT 1 FROM (SELECT what AS item FROM b UNION SELECT what FROM a) AS c WHERE CAST(item AS TEXT) = '987654321'

-- disproved keys: a stray key in DECODE
-- dialect: snowflake
-- picked: $revenue
SELECT DECODE(data_item_id, $revenue, 1, $income, 2) FROM financial_data

-- disproved keys: a stray key inside EXISTS inside HAVING
-- picked:
-- says: join country and compare a stored label
SELECT sector_id FROM industry i GROUP BY 1 HAVING EXISTS (SELECT 1 FROM company WHERE country_id = $japan)

-- disproved keys: a default in place of the picked row
-- picked: $quarterly
-- says: (Quarterly)
SELECT fiscal_year FROM fin_period WHERE period_type_id = $annual

-- disproved keys: a label where a key belongs
SELECT 1 FROM company WHERE country_id = 'Japan'

-- disproved labels: a misspelt label
-- says: 'Information Technology'
SELECT 1 FROM sector WHERE sector_name IN ('Energy', 'Information Tech')

-- disproved labels: a label in the wrong case, behind a group
-- says: 'Energy'
SELECT n FROM (SELECT sector_name AS name, COUNT(*) AS n FROM sector GROUP BY 1) AS s WHERE name = 'energy'

-- disproved labels: a pattern that nothing matches
-- dialect: postgres
SELECT 1 FROM industry WHERE industry_name NOT ILIKE '%semicondutor%'

-- disproved labels: a text value, a code and a ticker
-- says: trading_item.ticker_symbol is 'QLFZ'
SELECT 1 FROM company, currency, trading_item WHERE city = 'O''ZZ' AND iso_code = 'EURO' AND ticker_symbol = 'QLFZ'

-- disproved entities: one of two entities is dropped
-- picked: $quill $brindle
-- says: Brindlewick
SELECT market_cap FROM market_cap WHERE company_id = $quill

-- disproved entities: an entity's key on the wrong column
SELECT company_name FROM company WHERE cik = $quill

-- disproved entities: an entity only in a CTE that is never read
WITH one AS (SELECT * FROM company WHERE company_id = $quill) SELECT market_cap FROM market_cap

-- disproved entities: an entity only in an unused outer join
SELECT m.market_cap FROM market_cap m LEFT JOIN company c ON c.company_id = m.company_id AND c.company_id = $quill

-- disproved entities: an entity or anything
SELECT market_cap FROM market_cap WHERE company_id = $quill OR 1 = 1

-- disproved entities: another entity's name
-- picked: $brindle
SELECT city FROM company WHERE company_name = 'Quillfeather Semiconductor Corp'

-- disproved joins: keys of different tables
-- says: sector.sector_id = industry.sector_id
SELECT 1 FROM industry i, sector s WHERE s.sector_id = i.industry_id

-- disproved joins: a table is skipped
-- says: trading_item.security_id = security.security_id
SELECT 1 FROM trading_item t JOIN company c ON c.company_id = t.security_id

-- disproved joins: the wrong column from a subquery
SELECT 1 FROM company WHERE company_id IN (SELECT MAX(security_id) FROM security GROUP BY company_id)

-- disproved joins: the wrong column in a correlation
SELECT 1 FROM company c WHERE EXISTS (SELECT 1 FROM security s WHERE s.company_id = c.cik)

-- disproved joins: the wrong column in an intersection
SELECT company_id FROM security INTERSECT SELECT market_index_id FROM index_member

-- disproved joins: a date joined to a year
SELECT 1 FROM market_cap m JOIN fin_period p ON p.company_id = m.company_id AND p.fiscal_year = m.pricing_date

-- disproved joins: a rate of any date
-- says: price_date
SELECT d.data_item_value / r.price_close FROM financial_data d JOIN fin_period p USING (financial_period_id)
JOIN exchange_rate r USING (currency_id)

-- disproved joins: a forgotten join
-- says: market_cap.company_id = company.company_id
SELECT m.market_cap FROM company c, market_cap m WHERE c.company_id = $quill

-- disproved fan_out: a summed parent
-- says: company_id where primary_flag = 1
SELECT SUM(m.market_cap) FROM market_cap m JOIN security s USING (company_id)

-- disproved fan_out: the condition of a unique key is not met
SELECT SUM(m.market_cap) FROM market_cap m JOIN security s USING (company_id) WHERE s.primary_flag = 0

-- disproved fan_out: a flag in another outer join fixes nothing
SELECT SUM(m.market_cap) FROM market_cap m JOIN security s USING (company_id)
LEFT JOIN trading_item t ON t.security_id = s.security_id AND s.primary_flag = 1 AND t.primary_flag = 1

-- disproved fan_out: years and quarters alike
SELECT SUM(m.market_cap) FROM market_cap m JOIN fin_period p USING (company_id) WHERE p.fiscal_year = 2024

-- disproved fan_out: several years
SELECT AVG(m.market_cap) FROM market_cap m JOIN fin_period p USING (company_id)
WHERE p.period_type_id = $annual AND p.fiscal_year BETWEEN 2020 AND 2024

-- disproved fan_out: a repeat hidden in a CTE
WITH wide AS (SELECT m.market_cap AS worth FROM market_cap m JOIN index_member USING (company_id))
SELECT TOTAL(worth) FROM wide

-- disproved fan_out: a grouped table joined on half its key
WITH yearly AS (SELECT company_id, fiscal_year FROM fin_period GROUP BY 1, 2)
SELECT SUM(m.market_cap) FROM market_cap m JOIN yearly USING (company_id)

-- disproved fan_out: a sum over a window
SELECT SUM(m.market_cap) OVER () FROM market_cap m JOIN security USING (company_id)

-- disproved fan_out: a count with an idle join
SELECT COUNT(*) FROM company c JOIN security s USING (company_id) WHERE c.industry_id = $semis

-- disproved fan_out: a count over two children
SELECT c.company_id, COUNT(*) FROM company c JOIN security s USING (company_id)
JOIN company_alias a USING (company_id) WHERE a.former_name_flag = 1 AND s.primary_flag = 0 GROUP BY 1

-- disproved fan_out: a counted parent
SELECT COUNT(i.industry_id) FROM industry i JOIN company c USING (industry_id) WHERE c.year_founded > 1990

-- unknown fan_out: the quarter before, by arithmetic
SELECT AVG(a.reported_value / b.reported_value) FROM financial_value a JOIN financial_value b
  ON b.company_id = a.company_id AND b.data_item_id = a.data_item_id
  AND b.fiscal_year * 4 + b.fiscal_quarter = a.fiscal_year * 4 + a.fiscal_quarter - 1

-- proved: a correlated count is not a key
SELECT company_name FROM company c
WHERE COALESCE((SELECT COUNT(*) FROM security s WHERE s.company_id = c.company_id), 0) * 2 > 3

-- proved: a return between trading years
SELECT y.calendar_year, AVG(100.0 * (b.price_close / a.price_close - 1)) FROM trading_year y
JOIN trading_year x ON x.calendar_year = y.calendar_year - 1
JOIN primary_price a ON a.pricing_date = x.last_trading_day
JOIN primary_price b ON b.pricing_date = y.last_trading_day AND b.company_id = a.company_id GROUP BY 1

-- proved: an average weighted by market value
SELECT SUM(m.market_cap * i.reported_value / r.reported_value) / SUM(m.market_cap)
FROM financial_value r JOIN financial_value i USING (financial_period_id)
JOIN market_cap m ON m.company_id = r.company_id AND m.pricing_date IN (SELECT MAX(pricing_date) FROM market_cap)
WHERE r.data_item_id = $revenue AND i.data_item_id = $income AND r.fiscal_year = 2024 AND r.fiscal_quarter IS NULL

-- proved: the newest four quarters of each company
WITH q AS (SELECT company_id, usd_value, ROW_NUMBER() OVER (PARTITION BY company_id ORDER BY period_end_date DESC) n
  FROM financial_value WHERE data_item_id = $revenue AND period_type_id = $quarterly),
ttm AS (SELECT company_id, SUM(usd_value) AS total FROM q WHERE n <= 4 GROUP BY 1 HAVING COUNT(*) = 4)
SELECT industry_id, AVG(total), COUNT(*) FROM ttm JOIN company USING (company_id) GROUP BY 1

-- proved: a count of companies joined to totals with HAVING
SELECT COUNT(*) FROM company c JOIN (SELECT company_id FROM security GROUP BY 1 HAVING COUNT(*) > 1) s USING (company_id)

-- proved: a right join
SELECT i.industry_name, COUNT(c.company_id) FROM company c RIGHT JOIN industry i USING (industry_id) GROUP BY 1

-- proved: two entities side by side
SELECT a.pricing_date, a.price_close / b.price_close FROM (SELECT * FROM primary_price WHERE company_id = $quill) a
FULL JOIN (SELECT * FROM primary_price WHERE company_id = $brindle) b ON a.pricing_date = b.pricing_date

-- proved: two entities in scalar subqueries
SELECT (SELECT MAX(market_cap) FROM market_cap WHERE company_id = $quill)
  - (SELECT MAX(market_cap) FROM market_cap WHERE company_id = $brindle)

-- proved: a correlation of two entities' prices
-- dialect: duckdb
SELECT CORR(a.price_close, b.price_close) FROM primary_price a JOIN primary_price b USING (pricing_date)
WHERE a.company_id = $quill AND b.company_id = $brindle

-- proved: a median by ordered set
-- dialect: postgres
SELECT PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY m.market_cap) FROM company c JOIN market_cap m USING (company_id)

-- proved: companies above their industry's average
SELECT COUNT(*) FROM market_cap m JOIN company c USING (company_id)
JOIN (SELECT industry_id, pricing_date, AVG(market_cap) AS usual FROM market_cap JOIN company USING (company_id)
  GROUP BY 1, 2) u ON u.industry_id = c.industry_id AND u.pricing_date = m.pricing_date WHERE m.market_cap > u.usual

-- proved: a rank by counting larger peers
SELECT COUNT(*) + 1 FROM market_cap a JOIN market_cap b ON b.pricing_date = a.pricing_date AND b.market_cap > a.market_cap
WHERE a.company_id = $quill AND a.pricing_date = '2024-12-31'

-- unknown fan_out: a moving average by a self-join
SELECT a.pricing_date, AVG(b.price_close) FROM primary_price a JOIN primary_price b
  ON b.company_id = a.company_id AND b.pricing_date BETWEEN DATE(a.pricing_date, '-30 day') AND a.pricing_date
JOIN security s ON s.company_id = a.company_id AND s.security_name = 'x' WHERE a.company_id = $quill GROUP BY 1
