-- Each question, or several that mean the same, then SQL that gives its answer.
-- <Label> is a company's key, [Label] a line item's. A final ORDER BY means that order counts.

-- ? Quillfeather revenue 2024
-- ? what were QLFS sales in FY24?
-- ? quillfether top line, fiscal 2024
-- ? how much revenue did quillfeather make in 2024
SELECT usd_value FROM annual WHERE company_id = <Quillfeather Semiconductor Corp>
AND data_item_id = [Total Revenue] AND fiscal_year = 2024;

-- ? Brindlewick's net income
-- ? brindlewicks latest annual earnings
SELECT usd_value FROM annual WHERE company_id = <Brindlewick Computer Inc.>
AND data_item_id = [Net Income] AND latest_period_flag = 1;

-- ? Pagefolk capex last 3 years
-- ? nimbrel capex 2023-25
-- ? nimbrel capex for 2023, 2024 and 2025
SELECT fiscal_year, usd_value FROM annual WHERE company_id = <Nimbrel Platforms, Inc.>
AND data_item_id = [Capital Expenditure] AND fiscal_year BETWEEN 2023 AND 2025;

-- ? tessaly revenue by quarter in 2025
-- ? tessaly quarterly revs 2025
-- ? tessaly revenue q1 to q4 2025
SELECT fiscal_quarter, usd_value FROM quarterly WHERE company_id = <Tessaly Software Corp>
AND data_item_id = [Total Revenue] AND fiscal_year = 2025;

-- ? tessaly ttm revenue
SELECT SUM(usd_value) FROM (SELECT usd_value FROM quarterly WHERE company_id = <Tessaly Software Corp>
AND data_item_id = [Total Revenue] ORDER BY period_end_date DESC LIMIT 4) AS newest;

-- ? tessaly op income, last 6 quarters
SELECT * FROM (SELECT period_end_date, usd_value FROM quarterly WHERE company_id = <Tessaly Software Corp>
AND data_item_id = [Operating Income] ORDER BY period_end_date DESC LIMIT 6) AS newest;

-- ? kazehana revenue 2024
SELECT usd_value FROM annual WHERE company_id = <Kazehana Motor Corp>
AND data_item_id = [Total Revenue] AND fiscal_year = 2024;

-- ? kazehana revenue 2024 in yen
-- ? kazehana revenue 2024 in reporting currency
SELECT reported_value FROM annual WHERE company_id = <Kazehana Motor Corp>
AND data_item_id = [Total Revenue] AND fiscal_year = 2024;

-- ? kazehana revenue 2024 in EUR
SELECT usd_value * price_close FROM annual JOIN exchange_rate ON price_date = period_end_date
WHERE company_id = <Kazehana Motor Corp> AND data_item_id = [Total Revenue] AND fiscal_year = 2024
AND exchange_rate.currency_id = KEY('currency', 'Euro');

-- ? kazehana revenue growth 2024
-- ? how fast did kazehana grow sales in 2024
SELECT 100 * (a.reported_value / b.reported_value - 1) FROM annual a
JOIN annual b USING (company_id, data_item_id) WHERE company_id = <Kazehana Motor Corp>
AND data_item_id = [Total Revenue] AND a.fiscal_year = 2024 AND b.fiscal_year = 2023;

-- ? quillfeather revenue cagr 2020-2025
SELECT 100 * (POWER(a.reported_value / b.reported_value, 0.2) - 1) FROM annual a
JOIN annual b USING (company_id, data_item_id) WHERE company_id = <Quillfeather Semiconductor Corp>
AND data_item_id = [Total Revenue] AND a.fiscal_year = 2025 AND b.fiscal_year = 2020;

-- ? jadecrane net margin 2024
-- ? jadecrane net income as a % of sales 2024
SELECT 100 * a.reported_value / b.reported_value FROM annual a JOIN annual b USING (financial_period_id)
WHERE a.company_id = <Jadecrane Foundry Co Ltd> AND a.data_item_id = [Net Income]
AND b.data_item_id = [Total Revenue] AND a.fiscal_year = 2024;

-- ? tessaly vs brindlewick fcf 2024
-- ? compare free cash flow of TSLW and BRWK in 2024
-- ? tessaly, brindlewick: cash from ops minus capex 2024
SELECT company_name, a.usd_value - b.usd_value FROM annual a JOIN annual b USING (financial_period_id)
JOIN company c ON c.company_id = a.company_id
WHERE a.company_id IN (<Tessaly Software Corp>, <Brindlewick Computer Inc.>) AND a.fiscal_year = 2024
AND a.data_item_id = [Cash from Operations] AND b.data_item_id = [Capital Expenditure];

-- ? combined capex of TSLW BRWK NMBA by year, 2022-24
SELECT fiscal_year, SUM(usd_value) FROM annual WHERE data_item_id = [Capital Expenditure]
AND company_id IN (<Tessaly Software Corp>, <Brindlewick Computer Inc.>, <Nimbrel Platforms, Inc.>)
AND fiscal_year BETWEEN 2022 AND 2024 GROUP BY fiscal_year;

-- ? which years did ironquay lose money
SELECT fiscal_year FROM annual WHERE company_id = <Ironquay Aerospace Co>
AND data_item_id = [Net Income] AND usd_value < 0;

-- ? tessaly p/e
SELECT price_close / reported_value FROM primary_price JOIN annual USING (company_id)
WHERE company_id = <Tessaly Software Corp> AND data_item_id = [Diluted EPS] AND latest_period_flag = 1
AND pricing_date = '2026-06-30';

-- ? tessaly share price on July 4th 2025
-- ? tessaly close on independence day 2025
-- ? TSLW last close before 2025-07-04
-- ? where did tessaly close on the last trading day before july 4 2025
SELECT price_close FROM primary_price WHERE company_id = <Tessaly Software Corp> AND pricing_date = '2025-07-03';

-- ? NMBC close on 2025-03-14
SELECT price_close FROM price_equity JOIN trading_item USING (trading_item_id)
WHERE ticker_symbol = 'NMBC' AND pricing_date = '2025-03-14';

-- ? tessaly 52 week high and low
SELECT MAX(price_high), MIN(price_low) FROM primary_price
WHERE company_id = <Tessaly Software Corp> AND pricing_date >= '2025-07-01';

-- ? avg daily volume for tessaly in may 2026
SELECT AVG(volume) FROM primary_price WHERE company_id = <Tessaly Software Corp>
AND pricing_date BETWEEN '2026-05-01' AND '2026-05-31';

-- ? what day did tessaly have its heaviest volume in 2025
SELECT pricing_date FROM primary_price WHERE company_id = <Tessaly Software Corp>
AND pricing_date BETWEEN '2025-01-01' AND '2025-12-31' ORDER BY volume DESC LIMIT 1;

-- ? 3 worst performing dow stocks ytd
SELECT company_name, 100 * (a.price_close / b.price_close - 1) AS change FROM primary_price a
JOIN primary_price b USING (company_id) JOIN company USING (company_id) JOIN index_member USING (company_id)
WHERE market_index_id = KEY('market_index', 'Dow Jones Industrial Average')
AND a.pricing_date = '2026-06-30' AND b.pricing_date = '2025-12-31' ORDER BY change LIMIT 3;

-- ? stocks down more than 10% in 2025
SELECT company_name FROM primary_price a JOIN primary_price b USING (company_id) JOIN company USING (company_id)
WHERE a.pricing_date = '2025-12-31' AND b.pricing_date = '2024-12-31' AND a.price_close < 0.9 * b.price_close;

-- ? what was larkmoor worth at the end of 2024
-- ? larkmoor mcap dec 2024
-- ? larkmoor market cap 2024
SELECT market_cap FROM market_cap WHERE company_id = <Larkmoor Motors Co> AND pricing_date = '2024-12-31';

-- ? market cap of Larkmoor, the Miami one
SELECT market_cap FROM market_cap WHERE company_id = <Larkmoor Hospitality Trust> AND pricing_date = '2026-06-30';

-- ? top 5 companies by market cap
-- ? 5 largest companies
-- ? the five most valuable stocks
SELECT company_name, market_cap FROM market_cap JOIN company USING (company_id)
WHERE pricing_date = '2026-06-30' ORDER BY market_cap DESC LIMIT 5;

-- ? total market cap by sector
SELECT sector_name, SUM(market_cap) FROM market_cap JOIN company USING (company_id) JOIN industry USING (industry_id)
JOIN sector USING (sector_id) WHERE pricing_date = '2026-06-30' GROUP BY sector_name;

-- ? largest company in each sector
SELECT sector_name, company_name FROM market_cap m JOIN company USING (company_id) JOIN industry i USING (industry_id)
JOIN sector USING (sector_id) WHERE pricing_date = '2026-06-30' AND market_cap = (
  SELECT MAX(market_cap) FROM market_cap JOIN company USING (company_id) JOIN industry USING (industry_id)
  WHERE pricing_date = '2026-06-30' AND sector_id = i.sector_id);

-- ? tech companies with 2024 revenue over $50bn
-- ? IT companies with 2024 revenue over $50bn
-- ? information technology cos w/ rev > 50B in fy24
SELECT company_name FROM annual JOIN company USING (company_id) JOIN industry USING (industry_id)
WHERE sector_id = KEY('sector', 'Information Technology') AND data_item_id = [Total Revenue]
AND fiscal_year = 2024 AND usd_value > 50000;

-- ? how many companies are worth between 10 and 100 billion
SELECT COUNT(*) FROM market_cap WHERE pricing_date = '2026-06-30' AND market_cap BETWEEN 10000 AND 100000;

-- ? companies whose buybacks exceeded dividends paid in 2024
SELECT company_name FROM annual a JOIN annual b USING (financial_period_id) JOIN company c ON c.company_id = a.company_id
WHERE a.data_item_id = [Repurchase of Common Stock] AND b.data_item_id = [Dividends Paid]
AND a.fiscal_year = 2024 AND a.usd_value > b.usd_value;

-- ? stocks in both the dow and the nasdaq 100
SELECT company_name FROM company JOIN index_member a USING (company_id) JOIN index_member b USING (company_id)
WHERE a.market_index_id = KEY('market_index', 'Dow Jones Industrial Average')
AND b.market_index_id = KEY('market_index', 'Nasdaq-100');

-- ? japanese companies not in the s&p 500
SELECT company_name FROM company WHERE country_id = KEY('country', 'Japan') AND company_id NOT IN (
  SELECT company_id FROM index_member WHERE market_index_id = KEY('market_index', 'S&P 500'));

-- ? number of companies incorporated in delaware
SELECT COUNT(*) FROM company WHERE incorporation_state_id = KEY('state', 'Delaware');

-- ? companies based in TX
-- ? texas companies
SELECT company_name FROM company WHERE state_id = KEY('state', 'Texas');

-- ? where is quillfeather headquartered
SELECT city, state_name FROM company JOIN state USING (state_id) WHERE company_id = <Quillfeather Semiconductor Corp>;

-- ? what did nimbrel used to be called
SELECT alias_name FROM company_alias WHERE company_id = <Nimbrel Platforms, Inc.> AND former_name_flag = 1;

-- ? yen per euro on 2025-06-30
-- ? eur/jpy rate on 30 june 2025
-- ? EURJPY 6/30/25
SELECT yen.price_close / euro.price_close FROM exchange_rate yen JOIN exchange_rate euro USING (price_date)
WHERE yen.currency_id = KEY('currency', 'Yen') AND euro.currency_id = KEY('currency', 'Euro')
AND price_date = '2025-06-30';

-- ? average usd/gbp in 2025
SELECT AVG(price_close) FROM exchange_rate WHERE currency_id = KEY('currency', 'Pound Sterling')
AND price_date BETWEEN '2025-01-01' AND '2025-12-31';

-- ? how many pounds to the dollar on 2025-06-30
SELECT price_close FROM exchange_rate WHERE currency_id = KEY('currency', 'Pound Sterling') AND price_date = '2025-06-30';

-- ? how did tessaly do in 2025
SELECT 100 * (a.price_close / b.price_close - 1) FROM primary_price a JOIN primary_price b USING (company_id)
WHERE company_id = <Tessaly Software Corp> AND a.pricing_date = '2025-12-31' AND b.pricing_date = '2024-12-31';

-- ? sum of tessaly revenue after 2020 and before 2024
SELECT SUM(usd_value) FROM annual WHERE company_id = <Tessaly Software Corp> AND data_item_id = [Total Revenue]
AND fiscal_year BETWEEN 2021 AND 2023;

-- ? how many companies had losses over $10m in 2024
SELECT COUNT(*) FROM annual WHERE data_item_id = [Net Income] AND fiscal_year = 2024 AND usd_value < -10;

-- ? tessaly average close 2024 vs 2025
SELECT AVG(price_close) FROM primary_price WHERE company_id = <Tessaly Software Corp>
AND pricing_date BETWEEN '2024-01-01' AND '2025-12-31' GROUP BY pricing_date < '2025-01-01';

-- ? tessaly and nimbrel combined revenue 2024 vs 2022
SELECT fiscal_year, SUM(usd_value) FROM annual WHERE data_item_id = [Total Revenue] AND fiscal_year IN (2022, 2024)
AND company_id IN (<Tessaly Software Corp>, <Nimbrel Platforms, Inc.>) GROUP BY fiscal_year;

-- ? sum of tessaly vs nimbrel revenue 2020-2024
SELECT SUM(usd_value) FROM annual WHERE data_item_id = [Total Revenue] AND fiscal_year BETWEEN 2020 AND 2024
AND company_id IN (<Tessaly Software Corp>, <Nimbrel Platforms, Inc.>) GROUP BY company_id;

-- ? tessaly revenue by quarter for each of the last 2 years
SELECT fiscal_quarter, usd_value FROM quarterly WHERE company_id = <Tessaly Software Corp>
AND data_item_id = [Total Revenue] AND fiscal_year IN (2024, 2025);

-- ? how many companies had net income between -$5000 and $2bn in 2024
SELECT COUNT(*) FROM annual WHERE data_item_id = [Net Income] AND fiscal_year = 2024 AND usd_value BETWEEN -0.005 AND 2000;

-- ? largest company in texas vs california
SELECT MAX(market_cap) FROM market_cap JOIN company USING (company_id) WHERE pricing_date = '2026-06-30'
AND state_id IN (KEY('state', 'Texas'), KEY('state', 'California')) GROUP BY state_id;

-- ? how many companies had revenue between 5000 and 20000 million in 2024
-- ? how many companies had revenue between $5,000,000,000 and $20bn in 2024
SELECT COUNT(*) FROM annual WHERE data_item_id = [Total Revenue] AND fiscal_year = 2024 AND usd_value BETWEEN 5000 AND 20000;

-- ? tessaly average close from the end of 2024 to the end of 2025
SELECT AVG(price_close) FROM primary_price WHERE company_id = <Tessaly Software Corp>
AND pricing_date BETWEEN '2025-01-01' AND '2025-12-31';

-- ? sum of tessaly revenue from the end of 2022 to the end of 2024
SELECT SUM(usd_value) FROM annual WHERE company_id = <Tessaly Software Corp>
AND data_item_id = [Total Revenue] AND fiscal_year IN (2023, 2024);

-- ? tessaly market cap by month from the end of 2023 to the end of 2024
SELECT market_cap FROM market_cap WHERE company_id = <Tessaly Software Corp>
AND pricing_date BETWEEN '2023-12-01' AND '2024-12-31';

-- ? how many companies had net income rise in 2024
SELECT COUNT(*) FROM annual a JOIN annual b USING (company_id, data_item_id) WHERE data_item_id = [Net Income]
AND a.fiscal_year = 2023 AND b.fiscal_year = 2024 AND b.reported_value > a.reported_value;

-- ? which years did ironquay net income rise
SELECT b.fiscal_year FROM annual a JOIN annual b USING (company_id, data_item_id) WHERE data_item_id = [Net Income]
AND company_id IN (SELECT company_id FROM company WHERE company_name LIKE 'Ironquay%')
AND b.fiscal_year = a.fiscal_year + 1 AND b.usd_value > a.usd_value;

-- ? top 10 companies by revenue 2024 with their r&d
-- ? top 10 companies by revenue 2024 and their r&d growth
SELECT company_name FROM annual JOIN company USING (company_id) WHERE data_item_id = [Total Revenue]
AND fiscal_year = 2024 AND usd_value IS NOT NULL ORDER BY usd_value DESC LIMIT 10;

-- ? companies with revenue over $1bn in 2024, and their p/e
SELECT usd_value FROM annual WHERE data_item_id = [Total Revenue] AND fiscal_year = 2024 AND usd_value > 1000;
