-- Each question, or several that mean the same, then SQL that gives its answer.
-- <Label> is a company's key. A final ORDER BY means that order counts.

-- ? who bought snapwicket
-- ? snapwicket was acquired by whom
-- ? snapwicket acquirer
SELECT buyer FROM acquisitions WHERE company_id = <Snapwicket>;

-- ? when did nimbrel buy snapwicket
SELECT announced_year, announced_month, announced_day FROM acquisitions WHERE company_id = <Snapwicket>;

-- ? what did kettlequick sell for
-- ? how much did TSLW pay for kettlequick
-- ? what was the kettlequick deal worth
SELECT size_usd FROM acquisitions WHERE company_id = <Kettlequick>;

-- ? kettlequick takeover price in the original currency
SELECT transaction_size FROM acquisitions WHERE company_id = <Kettlequick>;

-- ? which companies did nimbrel buy in 2022
-- ? companies acquired by nimbrel in 2022
-- ? nimbrel's 2022 targets
-- ? what did nimbrel acquire in 2022
SELECT DISTINCT company_name FROM acquisitions WHERE buyer_id = <Nimbrel> AND announced_year = 2022;

-- ? number of acquisitions by tessaly per year since 2020
-- ? tessaly acquisitions per year, 2020 on
SELECT announced_year, COUNT(*) FROM acquisitions WHERE buyer_id = <Tessaly Software>
AND announced_year >= 2020 GROUP BY announced_year;

-- ? tessaly vs nimbrel, number of acquisitions each
SELECT buyer, COUNT(*) FROM acquisitions WHERE buyer_id IN (<Tessaly Software>, <Nimbrel>) GROUP BY buyer;

-- ? 5 biggest acquisitions of 2023
-- ? top 5 m&a deals by value in 2023
SELECT company_name, size_usd FROM acquisitions WHERE announced_year = 2023 AND size_usd IS NOT NULL
ORDER BY size_usd DESC LIMIT 5;

-- ? top 3 buyers by total spend
-- ? which 3 acquirers spent the most
SELECT buyer, SUM(size_usd) AS total FROM acquisitions WHERE size_usd IS NOT NULL AND buyer IS NOT NULL
GROUP BY buyer ORDER BY total DESC LIMIT 3;

-- ? how much did japanese buyers spend on acquisitions
SELECT SUM(size_usd) FROM acquisitions a JOIN company b ON b.company_id = a.buyer_id
WHERE b.country_id = KEY('country', 'Japan');

-- ? us companies bought by japanese companies
SELECT DISTINCT a.company_name FROM acquisitions a JOIN company b ON b.company_id = a.buyer_id
WHERE b.country_id = KEY('country', 'Japan') AND a.country_id = KEY('country', 'United States');

-- ? japanese companies that bought us companies
SELECT DISTINCT buyer FROM acquisitions a JOIN company b ON b.company_id = a.buyer_id
WHERE b.country_id = KEY('country', 'Japan') AND a.country_id = KEY('country', 'United States');

-- ? how many acquisitions outside california
SELECT COUNT(*) FROM acquisitions WHERE state_id <> KEY('state', 'California')
OR country_id <> KEY('country', 'United States');

-- ? number of acquisitions and total value in 2024
SELECT COUNT(*), SUM(size_usd) FROM acquisitions WHERE announced_year = 2024;

-- ? what % of 2024 acquisitions had a disclosed value
SELECT 100.0 * COUNT(transaction_size) / COUNT(*) FROM acquisitions WHERE announced_year = 2024;

-- ? m&a deal count last quarter
SELECT COUNT(*) FROM acquisitions WHERE announced_date BETWEEN '2026-04-01' AND '2026-06-30';

-- ? largest acquisition in each year 2022-2024
SELECT announced_year, company_name FROM acquisitions a WHERE announced_year BETWEEN 2022 AND 2024
AND size_usd = (SELECT MAX(size_usd) FROM acquisitions WHERE announced_year = a.announced_year);

-- ? buyers with 20 or more acquisitions
SELECT buyer FROM acquisitions WHERE buyer IS NOT NULL GROUP BY buyer HAVING COUNT(*) >= 20;

-- ? how much has parcelwren raised
-- ? parcelwren total funding
-- ? what did parcelwren raise
SELECT SUM(size_usd) FROM rounds WHERE company_id = <Parcelwren>;

-- ? size of parcelwren's latest round
SELECT size_usd FROM rounds WHERE company_id = <Parcelwren> ORDER BY announced_date DESC LIMIT 1;

-- ? texas startups that raised a round of 20mm or more
SELECT DISTINCT company_name FROM rounds WHERE state_id = KEY('state', 'Texas') AND size_usd >= 20000000;

-- ? texas startups that raised over $20m
SELECT company_name FROM rounds WHERE state_id = KEY('state', 'Texas') GROUP BY company_id, company_name
HAVING SUM(size_usd) > 20000000;

-- ? how many companies raised money in 2022
SELECT COUNT(DISTINCT company_id) FROM rounds WHERE announced_year = 2022;

-- ? $ raised by texas startups per year since 2020
SELECT announced_year, SUM(size_usd) FROM rounds WHERE state_id = KEY('state', 'Texas')
AND announced_year >= 2020 AND size_usd IS NOT NULL GROUP BY announced_year;

-- ? avg series A size in 2021
SELECT AVG(size_usd) FROM rounds WHERE round_type_id = KEY('round_type', 'Series A') AND announced_year = 2021;

-- ? number of rounds in NY state excluding seed
SELECT COUNT(*) FROM rounds WHERE state_id = KEY('state', 'New York')
AND round_type_id <> KEY('round_type', 'Seed/Angel');

-- ? which vcs backed ombrelle
-- ? ombrelle investors
SELECT DISTINCT company_name FROM company WHERE company_id IN (
  SELECT party_company_id FROM deal_party JOIN rounds USING (transaction_id) WHERE rounds.company_id = <Ombrelle>);

-- ? how many rounds did foxglade or tallowmere take part in
SELECT COUNT(DISTINCT transaction_id) FROM deal_party
WHERE party_company_id IN (<Foxglade Ventures>, <Tallowmere Capital>);

-- ? startups backed by both foxglade and bramblegate
SELECT company_name FROM rounds JOIN deal_party USING (transaction_id)
WHERE party_company_id IN (<Foxglade Ventures>, <Bramblegate Partners>)
GROUP BY company_id, company_name HAVING COUNT(DISTINCT party_company_id) = 2;

-- ? foxglade portfolio companies that were bought by nimbrel
-- ? foxglade-backed startups acquired by nimbrel
SELECT DISTINCT company_name FROM acquisitions WHERE buyer_id = <Nimbrel> AND company_id IN (
  SELECT company_id FROM rounds JOIN deal_party USING (transaction_id) WHERE party_company_id = <Foxglade Ventures>);

-- ? how many cos raised a series a in 2020 and never got to a series b
SELECT COUNT(DISTINCT company_id) FROM rounds WHERE round_type_id = KEY('round_type', 'Series A')
AND announced_year = 2020
AND company_id NOT IN (SELECT company_id FROM rounds WHERE round_type_id = KEY('round_type', 'Series B'));

-- ? total funding of companies that raised a series b
SELECT SUM(size_usd) FROM rounds
WHERE company_id IN (SELECT company_id FROM rounds WHERE round_type_id = KEY('round_type', 'Series B'));

-- ? which of the companies tessaly bought had raised a series a
SELECT DISTINCT company_name FROM acquisitions WHERE buyer_id = <Tessaly Software>
AND company_id IN (SELECT company_id FROM rounds WHERE round_type_id = KEY('round_type', 'Series A'));

-- ? how much did ombrelle raise in its ipo
SELECT size_usd FROM deal_value WHERE company_id = <Ombrelle>
AND transaction_type_id = KEY('transaction_type', 'Initial Public Offering');

-- ? when did Harrowdene Bank in Portland fail
SELECT announced_year, announced_month, announced_day FROM deal JOIN company USING (company_id)
WHERE company_name = 'Harrowdene Bank' AND city = 'Portland';

-- ? bank failures by year
SELECT announced_year, COUNT(*) FROM deal
WHERE transaction_type_id = KEY('transaction_type', 'Bank Failure (FDIC Receivership)') GROUP BY announced_year;

-- ? how many tech companies in seattle are still operating
SELECT COUNT(*) FROM company JOIN industry USING (industry_id) WHERE city = 'Seattle'
AND company_status_id = KEY('company_status', 'Operating')
AND industry_name IN ('Software', 'Enterprise Software and Services', 'Consumer Web', 'Mobile', 'Hardware',
  'Semiconductors', 'Networking and Hosting', 'Security', 'Analytics', 'Search', 'Messaging', 'Social Networking');

-- ? how many acquisitions did japanese companies make
SELECT COUNT(*) FROM acquisitions a JOIN company b ON b.company_id = a.buyer_id
WHERE b.country_id = KEY('country', 'Japan');

-- ? nimbrel spend on acquisitions 2020-2024
SELECT SUM(size_usd) FROM acquisitions WHERE buyer_id = <Nimbrel> AND announced_year BETWEEN 2020 AND 2024;

-- ? how many deals did ombrelle do as a buyer
SELECT COUNT(*) FROM acquisitions WHERE buyer_id = <Ombrelle>;

-- ? how many rounds did foxglade do without tallowmere
SELECT COUNT(*) FROM deal_party WHERE party_company_id = <Foxglade Ventures>
AND transaction_id NOT IN (SELECT transaction_id FROM deal_party WHERE party_company_id = <Tallowmere Capital>);

-- ? number of rounds with no amount disclosed
SELECT COUNT(*) FROM rounds WHERE transaction_size IS NULL;

-- ? avg round by type
SELECT round_type_name, AVG(size_usd) FROM rounds JOIN round_type USING (round_type_id) GROUP BY round_type_name;

-- ? nimbrel acquisitions sorted by size
SELECT company_name, size_usd FROM acquisitions WHERE buyer_id = <Nimbrel>;

-- ? which buyer spent the most and how many acquisitions
-- ? top buyer by total value and number of acquisitions
SELECT buyer, SUM(size_usd), COUNT(*) FROM acquisitions WHERE buyer_id IS NOT NULL
GROUP BY buyer ORDER BY 2 DESC LIMIT 1;

-- ? which buyer made the most acquisitions, and total value
-- ? most active buyer, with total value
SELECT buyer, COUNT(*), SUM(size_usd) FROM acquisitions WHERE buyer_id IS NOT NULL
GROUP BY buyer ORDER BY 2 DESC LIMIT 1;

-- ? top 3 buyers by total value of acquisitions over $1bn
-- ? which 3 buyers spent the most on acquisitions over $1bn
SELECT buyer, SUM(size_usd) FROM acquisitions WHERE buyer_id IS NOT NULL AND size_usd > 1e9
GROUP BY buyer ORDER BY 2 DESC LIMIT 3;

-- ? buyers with total value of acquisitions over $5bn
SELECT buyer, SUM(size_usd) FROM acquisitions WHERE buyer_id IS NOT NULL GROUP BY buyer HAVING SUM(size_usd) > 5e9;

-- ? how many companies raised rounds over $50m
SELECT COUNT(DISTINCT company_id) FROM rounds WHERE size_usd > 5e7;

-- ? how many companies and total raised in 2022
SELECT COUNT(DISTINCT company_id), SUM(size_usd) FROM rounds WHERE announced_year = 2022;

-- ? how many acquisitions from the end of 2020 to the end of 2022
SELECT COUNT(*) FROM acquisitions WHERE announced_year IN (2021, 2022);

-- ? how many rounds between 900 and 5000k
-- ? how many rounds between $900,000 and $5m
SELECT COUNT(*) FROM rounds WHERE size_usd BETWEEN 9e5 AND 5e6;
