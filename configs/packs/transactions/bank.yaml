# Model-written examples. Each shows one pattern of SQL under the rules of rules.md.
entity:
  table: company
  labels: [Groupon, Ombrelle]

examples:
  - question: Give the funding history of {entity}, with the date, stage and size of each round.
    reasoning: The company is the subject of its rounds. A date is three columns, and sizes are dollars.
    sql: |
      SELECT d.announced_year, d.announced_month, d.announced_day, r.round_type_name, d.size_usd
      FROM deal_value d
      LEFT JOIN round_type r ON r.round_type_id = d.round_type_id
      WHERE d.company_id = KEY('company', '{entity}')
        AND d.transaction_type_id = KEY('transaction_type', 'Private Placement (Funding Round)')
      ORDER BY d.announced_date

  - question: On what exchange did {entity} list, and on what day?
    reasoning: The listing is the company's IPO deal, which holds both the exchange and the day.
    sql: |
      SELECT x.stock_exchange_name, d.announced_year, d.announced_month, d.announced_day
      FROM deal d
      LEFT JOIN stock_exchange x ON x.stock_exchange_id = d.stock_exchange_id
      WHERE d.company_id = KEY('company', '{entity}')
        AND d.transaction_type_id = KEY('transaction_type', 'Initial Public Offering')

  - question: Name the first three businesses that {entity} took over.
    reasoning: The company is the Buyer party. Each deal is shown by its subject, the target.
    sql: |
      SELECT company_name
      FROM (
        SELECT target.company_name,
               RANK() OVER (ORDER BY d.announced_year, d.announced_month, d.announced_day) AS place
        FROM deal d
        JOIN deal_party p ON p.transaction_id = d.transaction_id
        JOIN company target ON target.company_id = d.company_id
        WHERE p.party_company_id = KEY('company', '{entity}')
          AND p.transaction_rel_type_id = KEY('transaction_rel_type', 'Buyer')
          AND d.transaction_type_id = KEY('transaction_type', 'Merger/Acquisition')
      ) AS ranked
      WHERE place <= 3
      ORDER BY place

  - question: In how many of the rounds of {entity} did each of its investors take part?
    reasoning: The company is the subject, and the investors are parties. Group them by key.
    sql: |
      SELECT investor.company_name, COUNT(DISTINCT d.transaction_id) AS rounds
      FROM deal d
      JOIN deal_party p ON p.transaction_id = d.transaction_id
      JOIN company investor ON investor.company_id = p.party_company_id
      WHERE d.company_id = KEY('company', '{entity}')
        AND d.transaction_type_id = KEY('transaction_type', 'Private Placement (Funding Round)')
        AND p.transaction_rel_type_id = KEY('transaction_rel_type', 'Investor')
      GROUP BY investor.company_id, investor.company_name
      ORDER BY rounds DESC NULLS LAST

  - question: Split the purchases of {entity} by the target's country.
    reasoning: A deal's place is its subject's. Counting needs no rate, so undisclosed deals stay in.
    sql: |
      SELECT k.country_name, COUNT(*) AS acquisitions
      FROM deal d
      JOIN deal_party p ON p.transaction_id = d.transaction_id
      JOIN company target ON target.company_id = d.company_id
      JOIN country k ON k.country_id = target.country_id
      WHERE p.party_company_id = KEY('company', '{entity}')
        AND p.transaction_rel_type_id = KEY('transaction_rel_type', 'Buyer')
        AND d.transaction_type_id = KEY('transaction_type', 'Merger/Acquisition')
      GROUP BY k.country_name

  - question: How many years old was {entity} in the year that it went public?
    reasoning: Going public is read from the IPO deal, and not from the company's status.
    sql: |
      SELECT d.announced_year - c.year_founded AS age_in_years
      FROM deal d
      JOIN company c ON c.company_id = d.company_id
      WHERE d.company_id = KEY('company', '{entity}')
        AND d.transaction_type_id = KEY('transaction_type', 'Initial Public Offering')

  - question: Show the running total of the funding of {entity} at the end of each year that it raised.
    reasoning: Add up each year, then accumulate the years with a window.
    sql: |
      SELECT d.announced_year, SUM(SUM(d.size_usd)) OVER (ORDER BY d.announced_year) AS raised_usd
      FROM deal_value d
      WHERE d.company_id = KEY('company', '{entity}')
        AND d.transaction_type_id = KEY('transaction_type', 'Private Placement (Funding Round)')
      GROUP BY d.announced_year
      ORDER BY d.announced_year

  - question: Convert the Series A of {entity} into yen.
    reasoning: Multiply the dollar size by the yen's rate on the day of the deal.
    sql: |
      SELECT d.size_usd * r.price_close AS size_in_yen
      FROM deal_value d
      JOIN exchange_rate r
        ON r.price_date = d.announced_date AND r.currency_id = KEY('currency', 'Yen')
      WHERE d.company_id = KEY('company', '{entity}')
        AND d.transaction_type_id = KEY('transaction_type', 'Private Placement (Funding Round)')
        AND d.round_type_id = KEY('round_type', 'Series A')

  - question: Which semiconductor companies have an investor in common with {entity}?
    reasoning: Find the company's investors, then the other subjects of their rounds, each once.
    sql: |
      SELECT c.company_name
      FROM company c
      WHERE c.industry_id = KEY('industry', 'Semiconductors')
        AND c.company_id IN (
          SELECT d.company_id
          FROM deal d
          JOIN deal_party p ON p.transaction_id = d.transaction_id
          WHERE p.transaction_rel_type_id = KEY('transaction_rel_type', 'Investor')
            AND p.party_company_id IN (
              SELECT backer.party_company_id
              FROM deal own
              JOIN deal_party backer ON backer.transaction_id = own.transaction_id
              WHERE own.company_id = KEY('company', '{entity}')
                AND backer.transaction_rel_type_id = KEY('transaction_rel_type', 'Investor')
            )
        )

  - question: State the founding year, industry and home state of {entity}.
    reasoning: These are the company's own attributes. Any of them may be unknown, so join outward.
    sql: |
      SELECT c.year_founded, i.industry_name, s.state_name
      FROM company c
      LEFT JOIN industry i ON i.industry_id = c.industry_id
      LEFT JOIN state s ON s.state_id = c.state_id
      WHERE c.company_id = KEY('company', '{entity}')

  - question: Rank the six priciest sales of European companies after 2009, with the buyer of each.
    reasoning: >-
      Europe is the region of the target's country, and "after" leaves out 2009. Undisclosed prices
      stay out of a ranking.
    sql: |
      SELECT company_name, buyer_name, size_usd
      FROM (
        SELECT target.company_name, buyer.company_name AS buyer_name, d.size_usd,
               RANK() OVER (ORDER BY d.size_usd DESC NULLS LAST) AS place
        FROM deal_value d
        JOIN company target ON target.company_id = d.company_id
        JOIN country k ON k.country_id = target.country_id
        JOIN deal_party p
          ON p.transaction_id = d.transaction_id
          AND p.transaction_rel_type_id = KEY('transaction_rel_type', 'Buyer')
        JOIN company buyer ON buyer.company_id = p.party_company_id
        WHERE d.transaction_type_id = KEY('transaction_type', 'Merger/Acquisition')
          AND k.region_id = KEY('region', 'Europe')
          AND d.announced_year > 2009
          AND d.size_usd IS NOT NULL
      ) AS ranked
      WHERE place <= 6
      ORDER BY place

  - question: For each way of paying, what is the mean price of a completed takeover?
    reasoning: '"Completed" names the status Closed. AVG passes over undisclosed prices.'
    sql: |
      SELECT t.consideration_type_name, AVG(d.size_usd) AS average_usd
      FROM deal_value d
      JOIN consideration_type t ON t.consideration_type_id = d.consideration_type_id
      WHERE d.transaction_type_id = KEY('transaction_type', 'Merger/Acquisition')
        AND d.status_id = KEY('transaction_status', 'Closed')
      GROUP BY t.consideration_type_name

  - question: How much venture money went into healthcare in each quarter of 2011?
    reasoning: Healthcare is a set of three industries. A calendar quarter comes from the date.
    sql: |
      SELECT EXTRACT(QUARTER FROM d.announced_date) AS calendar_quarter, SUM(d.size_usd) AS raised_usd
      FROM deal_value d
      JOIN company c ON c.company_id = d.company_id
      WHERE d.transaction_type_id = KEY('transaction_type', 'Private Placement (Funding Round)')
        AND d.announced_year = 2011
        AND c.industry_id IN (KEY('industry', 'Biotechnology'), KEY('industry', 'Health and Wellness'),
                              KEY('industry', 'Medical Devices and Services'))
      GROUP BY EXTRACT(QUARTER FROM d.announced_date)
      ORDER BY calendar_quarter

  - question: Count the Series B rounds from the start of this year until today.
    reasoning: The span runs from 1 January to the question's date, that day included.
    sql: |
      SELECT COUNT(*) AS rounds
      FROM deal_value d
      WHERE d.transaction_type_id = KEY('transaction_type', 'Private Placement (Funding Round)')
        AND d.round_type_id = KEY('round_type', 'Series B')
        AND d.announced_year = EXTRACT(YEAR FROM :as_of)
        AND d.announced_date <= :as_of

  - question: Of all rounds raised by software companies, what percentage were raised in Seattle?
    reasoning: Software is the one industry. Rounds with an unknown city stay in the denominator.
    sql: |
      SELECT 100.0 * SUM(CASE WHEN c.city = 'Seattle' THEN 1 ELSE 0 END) / COUNT(*) AS percent
      FROM deal d
      JOIN company c ON c.company_id = d.company_id
      WHERE d.transaction_type_id = KEY('transaction_type', 'Private Placement (Funding Round)')
        AND c.industry_id = KEY('industry', 'Software')

  - question: Set the number of IPOs beside the number of bank failures, for 2009 to 2013.
    reasoning: Two types of deal are counted side by side, one row a year. The range includes its ends.
    sql: |
      SELECT d.announced_year,
             SUM(CASE WHEN d.transaction_type_id = KEY('transaction_type', 'Initial Public Offering')
                      THEN 1 ELSE 0 END) AS ipos,
             SUM(CASE WHEN d.transaction_type_id =
                           KEY('transaction_type', 'Bank Failure (FDIC Receivership)')
                      THEN 1 ELSE 0 END) AS bank_failures
      FROM deal d
      WHERE d.announced_year BETWEEN 2009 AND 2013
      GROUP BY d.announced_year
      ORDER BY d.announced_year

  - question: Which institutions have assumed at least four failed banks, and how many each?
    reasoning: This is the role Assuming Institution on a bank failure, and not an acquisition.
    sql: |
      SELECT successor.company_name, COUNT(*) AS banks
      FROM deal d
      JOIN deal_party p ON p.transaction_id = d.transaction_id
      JOIN company successor ON successor.company_id = p.party_company_id
      WHERE d.transaction_type_id = KEY('transaction_type', 'Bank Failure (FDIC Receivership)')
        AND p.transaction_rel_type_id = KEY('transaction_rel_type', 'Assuming Institution')
      GROUP BY successor.company_id, successor.company_name
      HAVING COUNT(*) >= 4
      ORDER BY banks DESC NULLS LAST

  - question: Count the mobile companies from outside New York that have been sold.
    reasoning: >-
      "Outside" means another state, or a known other country. Being sold is read from deals, and
      each company counts once.
    sql: |
      SELECT COUNT(DISTINCT c.company_id) AS companies
      FROM deal d
      JOIN company c ON c.company_id = d.company_id
      WHERE d.transaction_type_id = KEY('transaction_type', 'Merger/Acquisition')
        AND c.industry_id = KEY('industry', 'Mobile')
        AND (c.state_id <> KEY('state', 'New York') OR c.country_id <> KEY('country', 'United States'))

  - question: How many takeovers had a buyer and a target from different countries?
    reasoning: Company is joined twice, once for each side. An unknown country passes no comparison.
    sql: |
      SELECT COUNT(*) AS acquisitions
      FROM deal d
      JOIN deal_party p ON p.transaction_id = d.transaction_id
      JOIN company target ON target.company_id = d.company_id
      JOIN company buyer ON buyer.company_id = p.party_company_id
      WHERE d.transaction_type_id = KEY('transaction_type', 'Merger/Acquisition')
        AND p.transaction_rel_type_id = KEY('transaction_rel_type', 'Buyer')
        AND buyer.country_id <> target.country_id

  - question: Which advertising startups are still in business with nothing but seed money?
    reasoning: >-
      "Still in business" is the company's status. It has a Seed/Angel round, and no round of
      another type.
    sql: |
      SELECT c.company_name
      FROM company c
      WHERE c.industry_id = KEY('industry', 'Advertising')
        AND c.company_status_id = KEY('company_status', 'Operating')
        AND EXISTS (
          SELECT 1 FROM deal d
          WHERE d.company_id = c.company_id AND d.round_type_id = KEY('round_type', 'Seed/Angel')
        )
        AND NOT EXISTS (
          SELECT 1 FROM deal d
          WHERE d.company_id = c.company_id AND d.round_type_id <> KEY('round_type', 'Seed/Angel')
        )

  - question: For every stage of funding, which company holds the record for the size of a round?
    reasoning: Rank within each round type by a window, among disclosed sizes, and keep the first.
    sql: |
      SELECT ranked.round_type_name, ranked.company_name, ranked.size_usd
      FROM (
        SELECT r.round_type_name, c.company_name, d.size_usd,
               RANK() OVER (PARTITION BY d.round_type_id ORDER BY d.size_usd DESC NULLS LAST) AS place
        FROM deal_value d
        JOIN round_type r ON r.round_type_id = d.round_type_id
        JOIN company c ON c.company_id = d.company_id
        WHERE d.transaction_type_id = KEY('transaction_type', 'Private Placement (Funding Round)')
          AND d.size_usd IS NOT NULL
      ) AS ranked
      WHERE ranked.place = 1

  - question: Add up the 2012 rounds that had two or more investors.
    reasoning: Joining the investors would repeat each round's size, so they stay in a subquery.
    sql: |
      SELECT SUM(d.size_usd) AS raised_usd
      FROM deal_value d
      WHERE d.transaction_type_id = KEY('transaction_type', 'Private Placement (Funding Round)')
        AND d.announced_year = 2012
        AND d.transaction_id IN (
          SELECT p.transaction_id
          FROM deal_party p
          WHERE p.transaction_rel_type_id = KEY('transaction_rel_type', 'Investor')
          GROUP BY p.transaction_id
          HAVING COUNT(*) >= 2
        )

  - question: Which security companies sold for more than five times what they had raised?
    reasoning: Total the funding of each company first, then set it against the price.
    sql: |
      WITH funding AS (
        SELECT d.company_id, SUM(d.size_usd) AS raised_usd
        FROM deal_value d
        WHERE d.transaction_type_id = KEY('transaction_type', 'Private Placement (Funding Round)')
        GROUP BY d.company_id
      )
      SELECT c.company_name
      FROM deal_value sale
      JOIN funding f ON f.company_id = sale.company_id
      JOIN company c ON c.company_id = sale.company_id
      WHERE sale.transaction_type_id = KEY('transaction_type', 'Merger/Acquisition')
        AND c.industry_id = KEY('industry', 'Security')
        AND sale.size_usd > 5 * f.raised_usd
      GROUP BY c.company_id, c.company_name

  - question: What do deals struck in pounds come to in pounds, year by year?
    reasoning: The original currency is asked for, so nothing is converted. "Deals" are of all types.
    sql: |
      SELECT d.announced_year, SUM(d.transaction_size) AS size_in_pounds
      FROM deal d
      WHERE d.currency_id = KEY('currency', 'Pound Sterling')
      GROUP BY d.announced_year
      ORDER BY d.announced_year
