entity:
  table: grower
  labels: [Nowhere Farm, O'Dell Orchards]
examples:
  - question: How many kilos of quince has {entity} picked?
    reasoning: Sum the harvests so far.
    sql: >-
      SELECT SUM(kilos) AS kilos FROM past_harvest
      WHERE grower_id = KEY('grower', '{entity}') AND fruit_id = KEY('fruit', 'Quince')
  - question: What subsidy was each farm paid?
    sql: SELECT grower_id, paid FROM paid_out
  - question: Which farms are in the Uplands?
    sql: SELECT grower_name FROM grower WHERE region_id = KEY('region', 'Uplands')
  - question: How many harvests were over 100 kilos?
    sql: SELECT COUNT(*) AS harvests FROM harvest WHERE kilos > 100
  - question: Who grows durian?
    sql: SELECT grower_id FROM harvest WHERE fruit_id = KEY('fruit', 'Durian')
