subjects:
  company:
    words: [company, co, cos, startup, firm, business, names, ones]
    age: year_founded
    dimensions:
      industry:
        words: [industry, sector, space, category]
        path: [company.industry_id]
      state:
        words: [state]
        path: [company.state_id]
        cues: &headquarters [based, headquartered, hq, hq'd, hqed, headquarters, located]
        elsewhere: country_id <> KEY('country', 'United States')
      country:
        words: [country]
        path: [company.country_id]
        cues: *headquarters
      region:
        words: [region, continent]
        path: [company.country_id, country.region_id]
      city:
        words: [city]
        column: city
        cues: *headquarters
      company_status:
        words: [company status, operating status]
        path: [company.company_status_id]
        rows: [Operating, Out of Business]
      year_founded:
        words: [year founded, founding year, founding date]
        column: year_founded
        type: year
        cues: [founded, established]
      ticker:
        words: [ticker, ticker symbol, symbol]
        column: ticker_symbol
    conditions:
      foreign:
        words: [foreign, overseas, abroad]
        sql: country_id <> KEY('country', 'United States')

events:
  deal:
    words: [deal, transaction]
    date:
      parts: [announced_year, announced_month, announced_day]
    size:
      column: transaction_size
      currency: currency_id
      words:
        [size, value, amount, amt, worth, dollar value, dollar amount]
      sums: [money, capital, dollar volume]
      most: [priciest, most expensive, costliest]
      least: [cheapest, least expensive]
      known: [disclosed, disclose, known, priced, we know]
      unknown: [undisclosed, unknown, undisclosed terms, unpriced]
    fillers:
      [announced, announce, happened, happen, took place, take place, occurred, recorded, found,
       league table, make, made, makes, done, activity]
    most: [most active, busiest, most prolific, hottest, most frequent]

    roles:
      company:
        path: [deal.company_id]
      buyer:
        words: [buyer, acquirer, acquiror, purchaser, acquiring company, spender]
        path: &party
          [transaction_company_rel.transaction_id, transaction_company_rel.company_rel_id,
           company_rel.company_id]
        where: >-
          transaction_company_rel.transaction_rel_type_id = KEY('transaction_rel_type', 'Buyer')
      investor:
        words: [investor, vc, vcs, vc firm, venture firm, backer, venture capital firm]
        path: *party
        where: >-
          transaction_company_rel.transaction_rel_type_id = KEY('transaction_rel_type', 'Investor')
        borrows: [industry]
      assuming_bank:
        words:
          [assuming institution, assuming bank, acquiring bank, acquiring institution, acquirer,
           buyer, successor]
        path: *party
        where: >-
          transaction_company_rel.transaction_rel_type_id
          = KEY('transaction_rel_type', 'Assuming Institution')

    kind: transaction_type_id
    kinds:
      acquisition:
        row: Merger/Acquisition
        words: [acquisition, takeover, m&a, merger, acq, bid, purchase, buyout, mergers and acquisitions]
        party: buyer
        doer: buyer
        size_words: [price, price tag, purchase price, sale price, exit value, exit price, valued, valued at, cost]
        most: [most acquisitive]
        role_words:
          company: [target, acquiree, acquisition target]
        verbs:
          - words:
              [buy, buys, bought, buying, acquire, acquires, acquired, acquiring, purchased,
               take over, took over, taken over, takes over, picked up, pick up, snapped up,
               snap up, scooped up, bought out, buy out, bought up, buying up, gobbled up,
               agree to buy, agreed to buy, agree to acquire, agreed to acquire]
            subject: buyer
            object: company
          - words: [pay, pays, paid, outlay, spend, spends, spent, spending, shell out, shelled out]
            subject: buyer
            object: company
            money: true
          - words: [sell, sells, sold, go for, went for, fetch, fetched]
            subject: company
            other: buyer
            money: true
      funding_round:
        row: Private Placement (Funding Round)
        words: [round, funding round, financing, financing round, fundraise, raises]
        party_words: [investment]
        sums: [funding, fundraising]
        party: investor
        doer: company
        accrues: true
        richest: [best funded, most heavily funded, top funded]
        role_words:
          company: [portfolio, portfolio company, portfolio co, portfolio cos, portco]
        verbs:
          - words: [raise, raised, raising, take in, took in, taken in, pulled in, secured]
            subject: company
            other: investor
            money: true
          - words:
              [back, backs, backed, fund, funded, invest, invests, invested, financed, participate,
               participated, participating, take part, took part, taken part, join, joined, part of,
               put money in, put money into]
            subject: investor
            object: company
      ipo:
        row: Initial Public Offering
        words: [ipo, initial public offering, listing, flotation]
        doer: company
        size_words: [proceeds]
        role_words:
          company: [issuer]
        verbs:
          - words:
              [go public, went public, gone public, going public, ipo'd, ipoed, floated, listed,
               debuted]
            subject: company
          - words: [raise, raised]
            subject: company
            money: true
            needs_noun: true
      bank_failure:
        row: Bank Failure (FDIC Receivership)
        words: [bank failure, failure, fdic failure, bank closure, bank closing]
        party: assuming_bank
        doer: company
        sized: false
        role_words:
          company: [failed bank]
        heads: [bank, institution]
        verbs:
          - words:
              [fail, fails, failed, collapse, collapsed, seized, go under, went under, shut down]
            subject: company
          - words:
              [take over, took over, taken over, takes over, take on, took on, assume, assumed, picked up, pick up,
               absorbed, buy, bought, acquire, acquired]
            subject: assuming_bank
            object: company

    dimensions:
      type:
        words: [type, deal type, transaction type, kind]
        path: [deal.transaction_type_id]
        cued: true
      status:
        words: [status, deal status]
        path: [deal.status_id]
        rows: [Closed, Cancelled]
      round_type:
        words: [round type, stage, type of round, type]
        path: [deal.round_type_id]
        kind: funding_round
        noun: true
      consideration:
        words: [consideration, consideration type, payment type, form of payment, payment method]
        path: [deal.consideration_type_id]
        kind: acquisition
      exchange:
        words: [exchange, stock exchange]
        path: [deal.stock_exchange_id]
        kind: ipo
      currency:
        words: [currency, ccy, iso code, currency code]
        path: [deal.currency_id]
        cues: [priced in, denominated, denominated in]
        cued: true

    conditions:
      cross_border:
        words: [cross border]
        sql: >-
          transaction_id IN (
            SELECT t.transaction_id
            FROM transaction_company_rel t
            JOIN company_rel r ON r.company_rel_id = t.company_rel_id
            JOIN company party ON party.company_id = r.company_id
            JOIN company subject ON subject.company_id = r.company_id2
            WHERE party.country_id <> subject.country_id)

currencies:
  table: currency
  default: US Dollar
  rates: {table: exchange_rate, currency: currency_id, date: price_date, rate: price_close}
  original: [original currency, original ccy, local currency, local ccy, deal currency]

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
