examples:
  - question: Who has both a food allergy and a plan of care that is still running?
    reasoning: A patient can have several of each, so test for them and join neither.
    sql: |
      SELECT p.first, p.last
      FROM patients p
      WHERE p.id IN (SELECT a.patient FROM allergies a WHERE a.category = 'food')
        AND p.id IN (SELECT c.patient FROM careplans c WHERE c.stop IS NULL)

  - question: How much did Humana bear of emergency visits in 2021?
    reasoning: A visit names its payer, and holds what that payer bore.
    sql: |
      SELECT SUM(e.payer_coverage) AS covered
      FROM encounters e
      WHERE e.payer = KEY('payers', 'Humana')
        AND e.encounterclass = 'emergency'
        AND e.start >= '2021-01-01' AND e.start < '2022-01-01'

  - question: Which vaccines have been given at sites in Worcester?
    reasoning: A record reaches its organization through its encounter. Each vaccine is listed once.
    sql: |
      SELECT DISTINCT i.description
      FROM immunizations i
      JOIN encounters e ON e.id = i.encounter
      JOIN organizations o ON o.id = e.organization
      WHERE o.city = 'WORCESTER'

  - question: Which clinician has seen the most different patients?
    reasoning: Count patients once each. RANK keeps those who tie for first.
    sql: |
      SELECT name
      FROM (
        SELECT v.name, RANK() OVER (ORDER BY COUNT(DISTINCT e.patient) DESC NULLS LAST) AS place
        FROM providers v
        JOIN encounters e ON e.provider = v.id
        GROUP BY v.id, v.name
      ) AS ranked
      WHERE place = 1

  - question: What is the mean income of the patients who were ever under a government payer?
    reasoning: A patient has many spans of cover, and must count once in the mean.
    sql: |
      SELECT AVG(p.income) AS mean_income
      FROM patients p
      WHERE p.id IN (
        SELECT t.patient
        FROM payer_transitions t
        JOIN payers y ON y.id = t.payer
        WHERE y.ownership = 'GOVERNMENT'
      )

  - question: Break down the spending on drugs for anemia by the patient's gender.
    reasoning: What a drug is for is its reason, which is stored with its tag.
    sql: |
      SELECT p.gender, SUM(m.totalcost) AS spent
      FROM medications m
      JOIN patients p ON p.id = m.patient
      WHERE m.reasondescription = 'Anemia (disorder)'
      GROUP BY p.gender
