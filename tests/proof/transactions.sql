-- proved: the computed join as SQLite spells it
SELECT SUM(d.transaction_size / r.price_close) FROM deal d JOIN exchange_rate r ON d.currency_id = r.currency_id
  AND PRINTF('%04d-%02d-%02d', d.announced_year, d.announced_month, d.announced_day) = r.price_date

-- proved: the computed join as Snowflake spells it
-- dialect: snowflake
SELECT SUM(d.transaction_size / r.price_close) FROM deal d JOIN exchange_rate r ON d.currency_id = r.currency_id
  AND r.price_date = DATE_FROM_PARTS(d.announced_year, d.announced_month, d.announced_day)

-- proved: the computed join by concatenation
-- dialect: postgres
SELECT AVG(d.transaction_size / r.price_close) FROM deal d, exchange_rate r WHERE d.currency_id = r.currency_id
  AND r.price_date = (d.announced_year || '-' || d.announced_month || '-' || d.announced_day)::date

-- proved: a deal has one buyer
SELECT SUM(size_usd) FROM deal_value JOIN deal_party USING (transaction_id)
JOIN company b ON b.company_id = party_company_id WHERE transaction_rel_type_id = $buyer AND b.country_id = $japan

-- proved: investors by EXISTS
SELECT SUM(size_usd) FROM deal_value d WHERE EXISTS (SELECT 1 FROM deal_party p
  WHERE p.transaction_id = d.transaction_id AND p.party_company_id IN ($foxglade, $tallowmere))

-- proved: a company goes public once
SELECT AVG(c.year_founded) FROM company c JOIN deal d USING (company_id) WHERE d.transaction_type_id = $ipo

-- proved: a count of rows by a sum of tests
SELECT SUM(c.country_id = $japan), SUM(IIF(c.year_founded > 2000, 1, 0)) FROM deal d JOIN company c USING (company_id)

-- proved: an anti-join
SELECT COUNT(DISTINCT d.transaction_id) FROM deal d LEFT JOIN transaction_company_rel t
  ON t.transaction_id = d.transaction_id AND t.transaction_rel_type_id = $investor WHERE t.transaction_id IS NULL

-- proved: a count over an anti-join
SELECT COUNT(*), AVG(c.year_founded) FROM company c LEFT JOIN deal d ON d.company_id = c.company_id
WHERE d.transaction_id IS NULL

-- proved: an entity in an outer join that a filter makes inner
SELECT d.size_usd FROM deal_value d LEFT JOIN deal_party p
  ON p.transaction_id = d.transaction_id AND p.party_company_id = $nimbrel WHERE p.transaction_id IS NOT NULL

-- unknown fan_out: the rounds of one investor
SELECT SUM(size_usd) FROM deal_value JOIN deal_party USING (transaction_id) WHERE party_company_id = $foxglade

-- unknown fan_out: rounds for each investor's name
SELECT p.company_name, SUM(size_usd) FROM deal_value JOIN deal_party USING (transaction_id)
JOIN company p ON p.company_id = party_company_id WHERE transaction_rel_type_id = $investor GROUP BY 1

-- unknown fan_out: a count that may mean either table
-- says: rows of deal
SELECT COUNT(*) FROM company c JOIN deal d USING (company_id) WHERE d.transaction_type_id = $merger

-- unknown joins: a rate at the year's end
SELECT d.transaction_size / r.price_close FROM deal d JOIN exchange_rate r
  ON r.currency_id = d.currency_id AND r.price_date = d.announced_year || '-12-31'

-- disproved joins: month and day change places
-- says: announced_month
SELECT d.transaction_size / r.price_close FROM deal d JOIN exchange_rate r ON r.currency_id = d.currency_id
  AND r.price_date = PRINTF('%04d-%02d-%02d', d.announced_year, d.announced_day, d.announced_month)

-- disproved fan_out: a round once for each investor
-- says: transaction_company_rel
SELECT SUM(size_usd) FROM deal_value JOIN deal_party USING (transaction_id)
WHERE transaction_type_id = $round AND transaction_rel_type_id = $investor

-- disproved fan_out: a round that two named investors share
SELECT SUM(size_usd) FROM deal_value JOIN deal_party USING (transaction_id)
WHERE party_company_id IN ($foxglade, $tallowmere)

-- disproved fan_out: a total under ROLLUP
-- dialect: postgres
SELECT SUM(size_usd) FROM deal_value JOIN deal_party USING (transaction_id) GROUP BY ROLLUP (party_company_id)

-- disproved fan_out: companies counted once for each round
SELECT COUNT(c.company_name) FROM deal d JOIN company c USING (company_id) WHERE d.transaction_type_id = $round

-- unknown fan_out: the funding of one buyer's targets
SELECT SUM(r.size_usd) FROM deal_value r JOIN deal sale ON sale.company_id = r.company_id
JOIN deal_party p ON p.transaction_id = sale.transaction_id WHERE p.party_company_id = $nimbrel

-- unknown fan_out: an entity's funding before its sale
SELECT SUM(r.size_usd) FROM deal_value r JOIN deal_value sale ON sale.company_id = r.company_id
WHERE r.company_id = $nimbrel AND sale.transaction_type_id = $merger AND r.announced_date < sale.announced_date

-- unknown fan_out: rounds shared with each other investor
SELECT b.party_company_id, COUNT(*) FROM deal_party a JOIN deal_party b USING (transaction_id)
WHERE a.party_company_id = $foxglade AND b.party_company_id <> $foxglade GROUP BY 1

-- proved: rounds with both of two investors
SELECT COUNT(*) FROM (SELECT transaction_id FROM deal_party WHERE party_company_id = $foxglade
  INTERSECT SELECT transaction_id FROM deal_party WHERE party_company_id = $tallowmere) AS shared

-- proved: an entity on either side of a deal
SELECT COUNT(DISTINCT d.transaction_id) FROM deal d LEFT JOIN deal_party p USING (transaction_id)
WHERE $nimbrel IN (d.company_id, p.party_company_id)

-- proved: investors in each round
SELECT AVG(n) FROM (SELECT d.transaction_id, COUNT(p.party_company_id) AS n FROM deal d
  LEFT JOIN deal_party p ON p.transaction_id = d.transaction_id GROUP BY 1) AS counted

-- proved: a deal's subject through the pair of companies
SELECT SUM(d.transaction_size) FROM company_rel r JOIN transaction_company_rel t USING (company_rel_id)
JOIN deal d ON d.transaction_id = t.transaction_id AND d.company_id = r.company_id2
WHERE r.company_id = $nimbrel AND t.transaction_rel_type_id = $buyer

-- proved: a role by its label
SELECT SUM(size_usd) FROM deal_value JOIN deal_party USING (transaction_id)
JOIN transaction_rel_type USING (transaction_rel_type_id) WHERE transaction_rel_type_name = 'Buyer'

-- proved: a count of an outer join's matches among the groups
SELECT t.transaction_type_name, COUNT(d.transaction_id), SUM(d.transaction_size) FROM transaction_type t
LEFT JOIN deal d ON d.transaction_type_id = t.transaction_type_id AND d.announced_year = 2020 GROUP BY 1

-- disproved fan_out: the funding of all targets, once for each sale
SELECT SUM(r.size_usd) FROM deal_value r JOIN deal sale USING (company_id) WHERE sale.transaction_type_id = $merger

-- unknown fan_out: an unused look-up beside the table that is counted
SELECT COUNT(*) FROM company c JOIN deal d USING (company_id) LEFT JOIN currency USING (currency_id)
WHERE d.transaction_type_id = $merger

-- unknown fan_out: an unused look-up beside one investor's rounds
SELECT SUM(size_usd) FROM deal_value JOIN deal_party USING (transaction_id)
JOIN transaction_rel_type USING (transaction_rel_type_id) WHERE party_company_id = $foxglade
