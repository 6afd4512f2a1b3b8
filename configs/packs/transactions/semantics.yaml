ctes:
  deal_value:
    description: >-
      Every deal, with its date as one column and its size in US dollars at that date's rate.
      `size_usd` is NULL where the size is undisclosed.
    sql: >-
      SELECT d.transaction_id, d.company_id, d.transaction_type_id, d.status_id, d.announced_year,
             d.announced_month, d.announced_day,
             MAKE_DATE(d.announced_year, d.announced_month, d.announced_day) AS announced_date,
             d.transaction_size, d.currency_id, d.transaction_size / r.price_close AS size_usd,
             d.round_type_id, d.consideration_type_id, d.stock_exchange_id
      FROM deal d
      LEFT JOIN exchange_rate r
        ON r.currency_id = d.currency_id
        AND r.price_date = MAKE_DATE(d.announced_year, d.announced_month, d.announced_day)
  deal_party:
    description: Each buyer, investor or assuming bank of a deal, with its role.
    sql: >-
      SELECT t.transaction_id, t.transaction_rel_type_id, r.company_id AS party_company_id
      FROM transaction_company_rel t
      JOIN company_rel r ON r.company_rel_id = t.company_rel_id
