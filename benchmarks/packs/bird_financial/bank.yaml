examples:
  - question: Count the classic cards that men were given in each year.
    reasoning: A card reaches its holder through the disposition.
    sql: |
      SELECT EXTRACT(YEAR FROM k.issued) AS year, COUNT(k.card_id) AS cards
      FROM card k
      JOIN disp d ON d.disp_id = k.disp_id
      JOIN client c ON c.client_id = d.client_id
      WHERE k.type = 'classic' AND c.gender = 'M'
      GROUP BY EXTRACT(YEAR FROM k.issued)

  - question: What monthly instalments do the running loans of the Kolin branch bring in?
    reasoning: A loan's place is its account's. Running loans have the status C or D.
    sql: |
      SELECT SUM(l.payments) AS instalments
      FROM loan l
      JOIN account a ON a.account_id = l.account_id
      WHERE a.district_id = KEY('district', 'Kolin') AND l.status IN ('C', 'D')

  - question: When was the borrower with the heaviest monthly instalment born?
    reasoning: The borrower is the account's owner. Comparing with the maximum keeps ties.
    sql: |
      SELECT c.birth_date
      FROM loan l
      JOIN disp d ON d.account_id = l.account_id AND d.type = 'OWNER'
      JOIN client c ON c.client_id = d.client_id
      WHERE l.payments = (SELECT MAX(payments) FROM loan)

  - question: Name the two districts of west Bohemia with the most municipalities under 500 people.
    reasoning: The count is stored as text. RANK keeps a district that ties with the second.
    sql: |
      SELECT district
      FROM (
        SELECT A2 AS district, RANK() OVER (ORDER BY CAST(A5 AS INTEGER) DESC NULLS LAST) AS place
        FROM district
        WHERE A3 = 'west Bohemia'
      ) AS ranked
      WHERE place <= 2
      ORDER BY place

  - question: What share of accounts have a standing order for insurance?
    reasoning: An account can have several orders, so test for one and do not join them.
    sql: |
      SELECT 100.0 * SUM(CASE WHEN a.account_id IN (
        SELECT o.account_id FROM "order" o WHERE o.k_symbol = 'POJISTNE'
      ) THEN 1 ELSE 0 END) / COUNT(*) AS percent
      FROM account a

  - question: What is the mean urban ratio of the districts that have a five-year loan in arrears?
    reasoning: Each district counts once, however many such loans it has.
    sql: |
      SELECT AVG(t.A10) AS urban_percent
      FROM district t
      WHERE t.district_id IN (
        SELECT a.district_id
        FROM account a
        JOIN loan l ON l.account_id = a.account_id
        WHERE l.duration = 60 AND l.status = 'D'
      )

  - question: Which clients keep their account outside their own region?
    reasoning: The client and the account each have a district, so that table is joined twice.
    sql: |
      SELECT c.client_id
      FROM client c
      JOIN district home ON home.district_id = c.district_id
      JOIN disp d ON d.client_id = c.client_id
      JOIN account a ON a.account_id = d.account_id
      JOIN district branch ON branch.district_id = a.district_id
      WHERE home.A3 <> branch.A3

  - question: By what percentage did new accounts grow from 1994 to 1995?
    reasoning: Count both years in one pass.
    sql: |
      SELECT 100.0 * (later - earlier) / NULLIF(earlier, 0) AS growth_percent
      FROM (
        SELECT
          SUM(CASE WHEN a.date BETWEEN '1994-01-01' AND '1994-12-31' THEN 1 ELSE 0 END) AS earlier,
          SUM(CASE WHEN a.date BETWEEN '1995-01-01' AND '1995-12-31' THEN 1 ELSE 0 END) AS later
        FROM account a
      ) AS opened
