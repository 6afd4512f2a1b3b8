max_rows: 50
roles:
  valley_agent:
    deny_tables: [subsidy]
    deny_columns: [grower.tax_number]
    row_filters:
      region: region_name = 'Valley'
    cascade: true
