# Model-written examples. Each shows one pattern of SQL under the rules of rules.md.
entity:
  table: company
  labels: [TEXAS INSTRUMENTS INC, Quillfeather Semiconductor Corp]

examples:
  - question: What gross profit did {entity} report for fiscal 2023?
    reasoning: One standardized item for one fiscal year, in dollars. The answer is the value alone.
    sql: |
      SELECT v.usd_value AS gross_profit
      FROM financial_value v
      WHERE v.company_id = KEY('company', '{entity}')
        AND v.data_item_id = KEY('data_item', 'Gross Profit')
        AND v.period_type_id = KEY('period_type', 'Annual')
        AND v.fiscal_year = 2023

  - question: How much cash does {entity} hold, in its reporting currency, and which is that?
    reasoning: No period is named, so take the latest annual one. Nothing is converted.
    sql: |
      SELECT v.reported_value AS cash, k.currency_name
      FROM financial_value v
      JOIN currency k ON k.currency_id = v.currency_id
      WHERE v.company_id = KEY('company', '{entity}')
        AND v.data_item_id = KEY('data_item', 'Cash and Equivalents')
        AND v.period_type_id = KEY('period_type', 'Annual')
        AND v.latest_period_flag = 1

  - question: Show how the diluted share count of {entity} moved over the past four years.
    reasoning: >-
      The four years end with the year before the question's date. A share count is not money, so it
      is not converted.
    sql: |
      SELECT v.fiscal_year, v.reported_value AS diluted_shares
      FROM financial_value v
      WHERE v.company_id = KEY('company', '{entity}')
        AND v.data_item_id = KEY('data_item', 'Diluted Weighted Average Shares')
        AND v.period_type_id = KEY('period_type', 'Annual')
        AND v.fiscal_year BETWEEN EXTRACT(YEAR FROM :as_of) - 4 AND EXTRACT(YEAR FROM :as_of) - 1
      ORDER BY v.fiscal_year

  - question: In which quarter since 2023 were the earnings of {entity} highest, and how high?
    reasoning: Quarterly periods, 2023 included. A quarter is shown as fiscal year and quarter.
    sql: |
      SELECT fiscal_year, fiscal_quarter, net_income
      FROM (
        SELECT v.fiscal_year, v.fiscal_quarter, v.usd_value AS net_income,
               RANK() OVER (ORDER BY v.usd_value DESC NULLS LAST) AS place
        FROM financial_value v
        WHERE v.company_id = KEY('company', '{entity}')
          AND v.data_item_id = KEY('data_item', 'Net Income')
          AND v.period_type_id = KEY('period_type', 'Quarterly')
          AND v.fiscal_year >= 2023
      ) AS ranked
      WHERE place = 1

  - question: What operating profit has {entity} made over the trailing twelve months?
    reasoning: Pick the newest four quarters first, then add them up.
    sql: |
      SELECT SUM(recent.usd_value) AS operating_income
      FROM (
        SELECT v.usd_value
        FROM financial_value v
        WHERE v.company_id = KEY('company', '{entity}')
          AND v.data_item_id = KEY('data_item', 'Operating Income')
          AND v.period_type_id = KEY('period_type', 'Quarterly')
        ORDER BY v.period_end_date DESC NULLS LAST
        LIMIT 4
      ) AS recent

  - question: Express the total equity of {entity} at the end of 2024 in Swiss francs.
    reasoning: >-
      "The end of 2024" is fiscal 2024. Multiply the dollar value by the franc's rate on the day
      that the period ended.
    sql: |
      SELECT v.usd_value * r.price_close AS total_equity
      FROM financial_value v
      JOIN exchange_rate r
        ON r.price_date = v.period_end_date AND r.currency_id = KEY('currency', 'Swiss Franc')
      WHERE v.company_id = KEY('company', '{entity}')
        AND v.data_item_id = KEY('data_item', 'Total Equity')
        AND v.period_type_id = KEY('period_type', 'Annual')
        AND v.fiscal_year = 2024

  - question: What share of its operating cash flow did {entity} put into capex, 2021 to 2024?
    reasoning: >-
      Two items of one period meet on financial_period_id. The ratio is in the reporting currency,
      as a percentage, one row a year.
    sql: |
      SELECT cash.fiscal_year, 100.0 * capex.reported_value / cash.reported_value AS capex_percent
      FROM financial_value cash
      JOIN financial_value capex
        ON capex.financial_period_id = cash.financial_period_id
        AND capex.data_item_id = KEY('data_item', 'Capital Expenditure')
      WHERE cash.company_id = KEY('company', '{entity}')
        AND cash.data_item_id = KEY('data_item', 'Cash from Operations')
        AND cash.period_type_id = KEY('period_type', 'Annual')
        AND cash.fiscal_year BETWEEN 2021 AND 2024
      ORDER BY cash.fiscal_year

  - question: By what percentage did {entity} change its research spending in fiscal 2024?
    reasoning: Growth joins the same item to the fiscal year before, in the reporting currency.
    sql: |
      SELECT 100.0 * v.reported_value / earlier.reported_value - 100 AS growth_percent
      FROM financial_value v
      JOIN financial_value earlier
        ON earlier.company_id = v.company_id
        AND earlier.data_item_id = v.data_item_id
        AND earlier.period_type_id = v.period_type_id
        AND earlier.fiscal_year = v.fiscal_year - 1
      WHERE v.company_id = KEY('company', '{entity}')
        AND v.data_item_id = KEY('data_item', 'R&D Expense')
        AND v.period_type_id = KEY('period_type', 'Annual')
        AND v.fiscal_year = 2024

  - question: At what compound annual rate did the assets of {entity} grow between 2021 and 2024?
    reasoning: From 2021 to 2024 there are three steps. The rate is a percentage.
    sql: |
      SELECT 100.0 * (POWER(1.0 * later.reported_value / earlier.reported_value, 1.0 / 3) - 1)
               AS cagr_percent
      FROM financial_value later
      JOIN financial_value earlier
        ON earlier.company_id = later.company_id
        AND earlier.data_item_id = later.data_item_id
        AND earlier.period_type_id = later.period_type_id
        AND earlier.fiscal_year = 2021
      WHERE later.company_id = KEY('company', '{entity}')
        AND later.data_item_id = KEY('data_item', 'Total Assets')
        AND later.period_type_id = KEY('period_type', 'Annual')
        AND later.fiscal_year = 2024

  - question: Which four chipmakers carried the most current liabilities in fiscal 2024?
    reasoning: >-
      No standardized item fits, so take the as-reported concept. Chipmakers are the industry
      Semiconductors. A ranking gives name and value, and RANK keeps a tie for the last place.
    sql: |
      SELECT company_name, current_liabilities
      FROM (
        SELECT c.company_name, v.usd_value AS current_liabilities,
               RANK() OVER (ORDER BY v.usd_value DESC NULLS LAST) AS place
        FROM financial_value v
        JOIN company c ON c.company_id = v.company_id
        WHERE c.industry_id = KEY('industry', 'Semiconductors')
          AND v.data_item_id = KEY('data_item', 'LiabilitiesCurrent')
          AND v.period_type_id = KEY('period_type', 'Annual')
          AND v.fiscal_year = 2024
          AND v.usd_value IS NOT NULL
      ) AS ranked
      WHERE place <= 4
      ORDER BY place

  - question: Which members of the Dow had free cash flow above $12 billion in fiscal 2023?
    reasoning: >-
      Free cash flow is operating cash flow less capex. Money is in millions, so the bar is 12000. A
      screen gives names alone.
    sql: |
      SELECT c.company_name
      FROM company c
      JOIN index_member m ON m.company_id = c.company_id
      JOIN financial_value cash
        ON cash.company_id = c.company_id
        AND cash.data_item_id = KEY('data_item', 'Cash from Operations')
      JOIN financial_value capex
        ON capex.financial_period_id = cash.financial_period_id
        AND capex.data_item_id = KEY('data_item', 'Capital Expenditure')
      WHERE m.market_index_id = KEY('market_index', 'Dow Jones Industrial Average')
        AND cash.period_type_id = KEY('period_type', 'Annual')
        AND cash.fiscal_year = 2023
        AND cash.usd_value - capex.usd_value > 12000

  - question: Give each sector's mean return on equity for fiscal 2024.
    reasoning: >-
      Work out each company's ratio, then take the plain mean. The sector is reached through the
      industry.
    sql: |
      SELECT s.sector_name, AVG(100.0 * income.reported_value / equity.reported_value) AS roe_percent
      FROM financial_value income
      JOIN financial_value equity
        ON equity.financial_period_id = income.financial_period_id
        AND equity.data_item_id = KEY('data_item', 'Total Equity')
      JOIN company c ON c.company_id = income.company_id
      JOIN industry i ON i.industry_id = c.industry_id
      JOIN sector s ON s.sector_id = i.sector_id
      WHERE income.data_item_id = KEY('data_item', 'Net Income')
        AND income.period_type_id = KEY('period_type', 'Annual')
        AND income.fiscal_year = 2024
      GROUP BY s.sector_name

  - question: Within every health care industry, who had the largest debt in fiscal 2024?
    reasoning: Rank within each group by a window, then keep the first. Debt is Long-Term Debt.
    sql: |
      SELECT ranked.industry_name, ranked.company_name, ranked.debt
      FROM (
        SELECT i.industry_name, c.company_name, v.usd_value AS debt,
               RANK() OVER (PARTITION BY i.industry_id ORDER BY v.usd_value DESC NULLS LAST) AS place
        FROM financial_value v
        JOIN company c ON c.company_id = v.company_id
        JOIN industry i ON i.industry_id = c.industry_id
        WHERE i.sector_id = KEY('sector', 'Health Care')
          AND v.data_item_id = KEY('data_item', 'Long-Term Debt')
          AND v.period_type_id = KEY('period_type', 'Annual')
          AND v.fiscal_year = 2024
          AND v.usd_value IS NOT NULL
      ) AS ranked
      WHERE ranked.place = 1

  - question: Which banks earned more than $2 billion in every year from 2022 through 2024?
    reasoning: Banks are two industries. "Every year" means that all three years pass the filter.
    sql: |
      SELECT c.company_name
      FROM financial_value v
      JOIN company c ON c.company_id = v.company_id
      WHERE c.industry_id IN (KEY('industry', 'Diversified Banks'), KEY('industry', 'Regional Banks'))
        AND v.data_item_id = KEY('data_item', 'Net Income')
        AND v.period_type_id = KEY('period_type', 'Annual')
        AND v.fiscal_year BETWEEN 2022 AND 2024
        AND v.usd_value > 2000
      GROUP BY c.company_id, c.company_name
      HAVING COUNT(*) = 3

  - question: What were shares of {entity} trading at on New Year's Day 2025?
    reasoning: That day had no trading, so take the last close on or before it.
    sql: |
      SELECT p.price_close
      FROM primary_price p
      WHERE p.company_id = KEY('company', '{entity}') AND p.pricing_date <= '2025-01-01'
      ORDER BY p.pricing_date DESC NULLS LAST
      LIMIT 1

  - question: Give the peak and the trough of the stock of {entity} in each month of Q1 2025.
    reasoning: For prices a quarter is a calendar one. Peaks use price_high, and troughs price_low.
    sql: |
      SELECT EXTRACT(MONTH FROM p.pricing_date) AS calendar_month, MAX(p.price_high) AS high,
             MIN(p.price_low) AS low
      FROM primary_price p
      WHERE p.company_id = KEY('company', '{entity}')
        AND p.pricing_date BETWEEN '2025-01-01' AND '2025-03-31'
      GROUP BY EXTRACT(MONTH FROM p.pricing_date)
      ORDER BY calendar_month

  - question: How did the stock of {entity} perform over the second half of 2024?
    reasoning: Compare the last close within the span with the last close before it began.
    sql: |
      SELECT 100.0 * finish.price_close / opening.price_close - 100 AS return_percent
      FROM primary_price finish
      JOIN primary_price opening ON opening.company_id = finish.company_id
      WHERE finish.company_id = KEY('company', '{entity}')
        AND opening.pricing_date =
          (SELECT MAX(pricing_date) FROM price_equity WHERE pricing_date < '2024-07-01')
        AND finish.pricing_date =
          (SELECT MAX(pricing_date) FROM price_equity WHERE pricing_date <= '2024-12-31')

  - question: What was the steepest one-day fall in the shares of {entity}, and on what date?
    reasoning: A window sets each close against the one before. The change is a percentage.
    sql: |
      WITH moves AS (
        SELECT p.pricing_date,
               100.0 * p.price_close / LAG(p.price_close) OVER (ORDER BY p.pricing_date) - 100
                 AS change_percent
        FROM primary_price p
        WHERE p.company_id = KEY('company', '{entity}')
      )
      SELECT pricing_date, change_percent
      FROM moves
      WHERE change_percent = (SELECT MIN(change_percent) FROM moves)

  - question: At what multiple of its book value is {entity} valued?
    reasoning: The newest market cap over the latest annual equity in dollars, as a plain ratio.
    sql: |
      SELECT 1.0 * m.market_cap / v.usd_value AS price_to_book
      FROM market_cap m
      JOIN financial_value v ON v.company_id = m.company_id
      WHERE m.company_id = KEY('company', '{entity}')
        AND m.pricing_date = (SELECT MAX(pricing_date) FROM market_cap)
        AND v.data_item_id = KEY('data_item', 'Total Equity')
        AND v.period_type_id = KEY('period_type', 'Annual')
        AND v.latest_period_flag = 1

  - question: What were California's companies worth together in August 2024?
    reasoning: >-
      The place is the headquarters. The month's one date is its last trading day, so select it by a
      range.
    sql: |
      SELECT SUM(m.market_cap) AS market_cap
      FROM market_cap m
      JOIN company c ON c.company_id = m.company_id
      WHERE c.state_id = KEY('state', 'California')
        AND m.pricing_date BETWEEN '2024-08-01' AND '2024-08-31'

  - question: Who else is in the industry of {entity}, and what is each worth?
    reasoning: Peers share the company's industry. "Worth" is the market cap on the newest date.
    sql: |
      SELECT peer.company_name, m.market_cap
      FROM company c
      JOIN company peer ON peer.industry_id = c.industry_id AND peer.company_id <> c.company_id
      JOIN market_cap m ON m.company_id = peer.company_id
      WHERE c.company_id = KEY('company', '{entity}')
        AND m.pricing_date = (SELECT MAX(pricing_date) FROM market_cap)
      ORDER BY m.market_cap DESC NULLS LAST

  - question: Name the state of incorporation of {entity}, with its ticker and its listing venue.
    reasoning: >-
      "Incorporation" picks the other of the two keys to state. Ticker and venue are those of the
      primary listing of the primary security.
    sql: |
      SELECT st.state_name, t.ticker_symbol, x.exchange_name
      FROM company c
      LEFT JOIN state st ON st.state_id = c.incorporation_state_id
      JOIN security s ON s.company_id = c.company_id AND s.primary_flag = 1
      JOIN trading_item t ON t.security_id = s.security_id AND t.primary_flag = 1
      LEFT JOIN exchange x ON x.exchange_id = t.exchange_id
      WHERE c.company_id = KEY('company', '{entity}')

  - question: Which Nasdaq-100 members are missing from the S&P 500?
    reasoning: Membership of one index, and no row for the other.
    sql: |
      SELECT c.company_name
      FROM company c
      JOIN index_member m ON m.company_id = c.company_id
      WHERE m.market_index_id = KEY('market_index', 'Nasdaq-100')
        AND NOT EXISTS (
          SELECT 1 FROM index_member other
          WHERE other.company_id = c.company_id
            AND other.market_index_id = KEY('market_index', 'S&P 500')
        )

  - question: Count the companies that have issued preferred stock.
    reasoning: A company can have several such securities, so count each company once.
    sql: |
      SELECT COUNT(DISTINCT s.company_id) AS companies
      FROM security s
      WHERE s.security_type_id = KEY('security_type', 'Preferred Stock')

  - question: How many Canadian dollars did a pound buy, on average, over 2024?
    reasoning: Both rates are against the US dollar, so divide one by the other on each day.
    sql: |
      SELECT AVG(bought.price_close / sold.price_close) AS rate
      FROM exchange_rate sold
      JOIN exchange_rate bought ON bought.price_date = sold.price_date
      WHERE sold.currency_id = KEY('currency', 'Pound Sterling')
        AND bought.currency_id = KEY('currency', 'Canadian Dollar')
        AND sold.price_date BETWEEN '2024-01-01' AND '2024-12-31'
