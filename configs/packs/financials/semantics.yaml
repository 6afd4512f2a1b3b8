ctes:
  financial_value:
    description: >-
      Each figure with its company, period and line item. `reported_value` is in the reporting
      currency; `usd_value` is in US dollars at the period's end, and NULL where there is no rate.
      Use `reported_value` for share counts, ratios and growth.
    sql: >-
      SELECT p.company_id, d.data_item_id, p.financial_period_id, p.period_type_id, p.fiscal_year,
             p.fiscal_quarter, p.period_end_date, p.latest_period_flag, p.currency_id,
             d.data_item_value AS reported_value, d.data_item_value / r.price_close AS usd_value
      FROM financial_data d
      JOIN fin_period p ON p.financial_period_id = d.financial_period_id
      LEFT JOIN exchange_rate r
        ON r.currency_id = p.currency_id AND r.price_date = p.period_end_date
  primary_price:
    description: Daily prices of the primary listing of each company's primary security.
    sql: >-
      SELECT s.company_id, e.pricing_date, e.price_open, e.price_high, e.price_low, e.price_close,
             e.volume
      FROM price_equity e
      JOIN trading_item t ON t.trading_item_id = e.trading_item_id AND t.primary_flag = 1
      JOIN security s ON s.security_id = t.security_id AND s.primary_flag = 1
  trading_year:
    description: >-
      Each calendar year up to the question's date, with its last trading day so far. A year's
      return runs from the last trading day of the year before.
    sql: >-
      SELECT EXTRACT(YEAR FROM pricing_date) AS calendar_year, MAX(pricing_date) AS last_trading_day
      FROM price_equity
      WHERE pricing_date <= :as_of
      GROUP BY EXTRACT(YEAR FROM pricing_date)
