max_rows: 10000
timeout_seconds: 30
max_joins: 64

roles:
  # Sees US companies only, their deals, and the parties that are US companies too. It may not
  # read how a buyer paid.
  us_analyst:
    deny_tables: [consideration_type]
    deny_columns: [deal.consideration_type_id]
    row_filters:
      company: country_id = KEY('country', 'United States')
    cascade: true
