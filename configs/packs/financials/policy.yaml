max_rows: 10000
timeout_seconds: 30
max_joins: 64

roles:
  # Sees technology companies only, with their filings, securities and prices. It may not read
  # market capitalization, nor a company's SEC number.
  tech_analyst:
    deny_tables: [market_cap]
    deny_columns: [company.cik]
    row_filters:
      company: >-
        industry_id IN (
          SELECT industry_id FROM industry
          WHERE sector_id = KEY('sector', 'Information Technology'))
    cascade: true
