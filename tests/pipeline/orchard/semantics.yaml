ctes:
  past_harvest:
    description: Harvests up to the question's date.
    sql: SELECT harvest_id, grower_id, fruit_id, kilos FROM harvest WHERE picked_on <= :as_of
  past_tonnes:
    description: The same in tonnes.
    sql: SELECT harvest_id, grower_id, fruit_id, kilos / 1000 AS tonnes FROM past_harvest
  paid_out:
    description: Money paid to each farm.
    sql: SELECT grower_id, SUM(amount) AS paid FROM subsidy GROUP BY grower_id
