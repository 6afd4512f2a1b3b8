subjects:
  company:
    words:
      [company, co, cos, stock, firm, names, member, constituent, component, issuer, business,
       corporation, registrant, filer, player, ones]
    size: market_cap
    moves: price
    age: year_founded

    dimensions:
      sector:
        words: [sector, gics sector]
        path: [company.industry_id, industry.sector_id]
      industry:
        words: [industry, sub industry, space, gics industry, gics sub industry]
        path: [company.industry_id]
      sic_class:
        words: [sic, sic code, sic class, sic industry, sic description, sic code and description]
        path: [company.sic_class_id]
        cues: [file under, files under, classified under]
        cued: true
      state:
        words: [state, province, home state]
        path: [company.state_id]
        cues: &headquarters
          [based, headquartered, hq, hq'd, hqed, headquarters, located, head office, hqs]
        elsewhere: country_id NOT IN (SELECT country_id FROM state)
      country:
        words: [country, home country]
        path: [company.country_id]
        cues: *headquarters
      city:
        words: [city]
        column: city
        cues: *headquarters
      incorporation_state:
        words: [state, state of incorporation]
        path: [company.incorporation_state_id]
        cues: &incorporation [incorporated, incorporation]
        cued: true
      incorporation_country:
        words: [country, country of incorporation]
        path: [company.incorporation_country_id]
        cues: *incorporation
        cued: true
      index:
        words: [index, indices]
        path: [index_member.company_id, index_member.market_index_id]
      date_added:
        words: [date added, inclusion date]
        path: [index_member.company_id]
        column: date_added
        type: date
        cues: [added, added to, adds, joined, join, entered, additions, additions to]
      exchange:
        words: [exchange, stock exchange, listing venue]
        path: [security.company_id, trading_item.security_id, trading_item.exchange_id]
        where: &primary security.primary_flag = 1 AND trading_item.primary_flag = 1
        cues: [listed, trade, trades, traded]
      ticker:
        words: [ticker, symbol, ticker symbol, stock symbol, stock ticker]
        path: [security.company_id, trading_item.security_id]
        where: *primary
        column: ticker_symbol
        cues: [trade under, trades under, trade as, trades as]
      current_name:
        words:
          [current name, new name, legal name, registered name, full name, official name,
           called now, now called, called today, go by, goes by]
        column: company_name
      former_name:
        words:
          [former name, old name, previous name, prior name, past name, used to be called,
           use to be called, formerly called, previously called, formerly known as,
           previously known as, called before]
        path: [company_alias.company_id]
        where: company_alias.former_name_flag = 1
        column: alias_name
      year_founded:
        words: [year founded, founding year, founding date]
        column: year_founded
        type: year
        cues: [founded, established]
      filer_category:
        words: [filer category, filer status]
        path: [company.filer_category_id]
      cik:
        words: [cik, cik number]
        column: cik
      reporting_currency:
        words: [currency]
        path: [fin_period.company_id, fin_period.currency_id]
        where: >-
          fin_period.latest_period_flag = 1
          AND fin_period.period_type_id = KEY('period_type', 'Annual')
        cues:
          [report in, reports in, reporting in, report financials in, report their financials in,
           reports their financials in, reports its financials in, report results in,
           report their results in, keep their books in, keeps their books in]
        cued: true

    conditions:
      foreign:
        words: [foreign, overseas]
        sql: country_id <> KEY('country', 'United States')

    series:
      statements:
        path: [fin_period.company_id]
        currency: currency_id
        fiscal:
          year: fiscal_year
          quarter: fiscal_quarter
          end_date: period_end_date
          annual: period_type_id = KEY('period_type', 'Annual')
          quarterly: period_type_id = KEY('period_type', 'Quarterly')
          latest: latest_period_flag = 1
        items:
          path: financial_data.financial_period_id
          item: financial_data.data_item_id
          value: data_item_value
          unit: financial_data.unit_type_id
          is_money: unit_type_id IN (KEY('unit_type', 'Millions'), KEY('unit_type', 'Per Share'))
      prices:
        path: [security.company_id, trading_item.security_id, price_equity.trading_item_id]
        where: *primary
        date: pricing_date
        variants: {code: trading_item.ticker_symbol, where: trading_item.primary_flag = 1}
      market_caps:
        path: [market_cap.company_id]
        date: pricing_date
        every: month

    measures:
      revenue: &income
        {item: Total Revenue, series: statements, unit: money, scale: 1000000, flow: true,
         verbs: &earning
           [make, made, generate, generated, generates, earn, earned, report, reported, post,
            posted, book, booked, bring in, brought in, produce, produced]}
      net_income:
        <<: *income
        item: Net Income
        positive: [profitable, made money, make money, made a profit,
                   turn a profit, turned a profit]
        negative:
          [unprofitable, lose money, lost money, losing money, loses money, loss making,
           money losing, in the red, net loss, loss, losses, net losses, posted a loss, reported a loss, made a loss]
        most: [most profitable]
      operating_income: {<<: *income, item: Operating Income, negative: [operating loss]}
      gross_profit: {<<: *income, item: Gross Profit}
      operating_cash_flow: {<<: *income, item: Cash from Operations}
      cost_of_revenue: &outlay
        {<<: *income, item: Total Cost of Revenue,
         verbs: &spending
           [spend, spent, spends, spending, spenders, spender, pay, paid, pays, pay out, paid out,
            put, payers, expense, report, reported, book, booked]}
      research_expense: {<<: *outlay, item: R&D Expense, words: [R&D spend, R&D budget]}
      capital_expenditure: {<<: *outlay, item: Capital Expenditure}
      buybacks: {<<: *outlay, item: Repurchase of Common Stock}
      dividends_paid: {<<: *outlay, item: Dividends Paid}
      stock_compensation: {<<: *outlay, item: ShareBasedCompensation}
      total_assets: &balance
        {item: Total Assets, series: statements, unit: money, scale: 1000000,
         verbs:
           [hold, held, holds, carry, carried, carries, carrying, report, reported, balance sheet, books,
            sitting on]}
      total_liabilities: {<<: *balance, item: Total Liabilities}
      equity: {<<: *balance, item: Total Equity}
      cash: {<<: *balance, item: Cash and Equivalents}
      debt: {<<: *balance, item: Long-Term Debt, most: [most indebted]}
      inventory: {<<: *balance, item: InventoryNet}
      goodwill: {<<: *balance, item: Goodwill}
      current_liabilities: {<<: *balance, item: LiabilitiesCurrent}
      eps: {item: Diluted EPS, series: statements, unit: price, flow: true, verbs: *earning}
      dividends_per_share:
        {item: Dividends per Share, series: statements, unit: price, flow: true, verbs: *spending,
         words: [dividend per share]}
      diluted_shares:
        {item: Diluted Weighted Average Shares, series: statements, unit: quantity, scale: 1000000}

      free_cash_flow:
        {formula: operating_cash_flow - capital_expenditure, unit: money, scale: 1000000,
         flow: true, verbs: *earning, words: [free cash flow, FCF]}
      shareholder_returns:
        {formula: dividends_paid + buybacks, unit: money, scale: 1000000, flow: true,
         words: [cash returned to shareholders, capital returned to shareholders]}
      gross_margin: {formula: 100.0 * gross_profit / revenue, unit: percent, words: [gross margin, gross profit margin]}
      operating_margin:
        {formula: 100.0 * operating_income / revenue, unit: percent,
         words: [operating margin, op margin, operating profit margin, EBIT margin]}
      net_margin:
        {formula: 100.0 * net_income / revenue, unit: percent,
         words: [net margin, net profit margin, profit margin, net income margin]}
      free_cash_flow_margin:
        {formula: 100.0 * free_cash_flow / revenue, unit: percent,
         words: [free cash flow margin, FCF margin]}
      research_intensity:
        {formula: 100.0 * research_expense / revenue, unit: percent, words: [R&D intensity]}
      return_on_equity:
        {formula: 100.0 * net_income / equity, unit: percent, words: [return on equity, ROE]}
      return_on_assets:
        {formula: 100.0 * net_income / total_assets, unit: percent, words: [return on assets, ROA]}
      debt_to_equity:
        {formula: debt / equity, only_if: equity > 0, unit: ratio, words: [debt to equity, D/E]}
      price_to_earnings:
        {formula: price / eps, only_if: eps > 0, unit: ratio, verbs: &trading [trading, trade, trades, trading at],
         words: [P/E, PE, price to earnings, price/earnings, earnings multiple, multiple of earnings,
                 times earnings]}
      price_to_sales:
        {formula: market_cap / revenue, unit: ratio, verbs: *trading,
         words: [P/S, price to sales, price/sales, sales multiple, multiple of sales]}
      price_to_book:
        {formula: market_cap / equity, only_if: equity > 0, unit: ratio, verbs: *trading,
         words: [P/B, price to book, price/book]}
      dividend_yield:
        {formula: 100.0 * dividends_per_share / price, unit: percent,
         words: [dividend yield, div yield, yield, yielding]}
      free_cash_flow_yield:
        {formula: 100.0 * free_cash_flow / market_cap, unit: percent,
         words: [free cash flow yield, FCF yield]}

      market_cap:
        {column: market_cap, series: market_caps, unit: money, scale: 1000000,
         words:
           [market cap, mkt cap, mcap, market capitalization, market capitalisation, market value,
            worth, valued at],
         rises: [add, added], falls: [lose, lost, shed],
         most: [most valuable], least: [least valuable]}
      price:
        {column: price_close, series: prices, unit: price,
         words:
           [price, stock price, share price, close, closed, closing price, closing px, px, quote,
            closing stock price, closing share price, close price, last close, last price,
            trading at],
         verbs: [where, where's, trading, trade, trades, traded, stock, shares]}
      open:
        {column: price_open, series: prices, unit: price,
         words: [open, opened, opening price, open price], verbs: [where, stock, shares]}
      high:
        {column: price_high, series: prices, unit: price, over_time: max, verbs: [stock, shares],
         words:
           [high, intraday high, high price, highest price, highest stock price,
            highest share price, peak price, peak stock price]}
      low:
        {column: price_low, series: prices, unit: price, over_time: min, verbs: [stock, shares],
         words:
           [low, intraday low, low price, lowest price, lowest stock price, lowest share price]}
      volume:
        {column: volume, series: prices, unit: quantity, flow: true,
         words: [volume, trading volume, share volume, shares traded, traded volume],
         verbs: [trade, traded, stock]}
      price_return:
        {change_of: price, unit: percent, verbs: [stock, shares],
         words:
           [return, returned, stock return, price return, share price return, performance, perf,
            stock performance, price performance, share price performance, performer, performing,
            perform, performed, price performer]}

  currency:
    words: [currency pair]
    series:
      rates: {path: [exchange_rate.currency_id], date: price_date, currency: currency_id}
    measures:
      rate: {one: true, series: rates, unit: price, words: [rate, exchange rate, fx rate]}

abbreviations:
  {mgn: margin, marg: margin, yld: yield, px: price, perf: performance, op: operating,
   oper: operating, dil: diluted, div: dividend, divs: dividends, shs: shares, sh: share,
   rev: revenue, inc: income, exp: expense, ccy: currency, mkt: market, vol: volume, hi: high,
   lo: low, cf: cash flow, ret: return, tot: total}

currencies:
  table: currency
  default: US Dollar
  rates: {table: exchange_rate, currency: currency_id, date: price_date, rate: price_close}
  original:
    [reporting currency, reporting ccy, local currency, local ccy, home currency, native currency,
     own currency, reported currency, original currency]

calendar:
  whole_units: [year]
  same_day_start: true

ctes:
  financial_value:
    description: >-
      Each figure with its company, period and line item. `reported_value` is in the reporting
      currency; `usd_value` is in US dollars at the period's end, and NULL where there is no rate.
      Use `reported_value` for share counts, ratios and growth.
    sql: >-
      SELECT p.company_id, d.data_item_id, p.financial_period_id, p.period_type_id, p.fiscal_year,
             p.fiscal_quarter, p.period_end_date, p.latest_period_flag, p.currency_id,
             d.data_item_value AS reported_value, d.data_item_value / r.price_close AS usd_value
      FROM financial_data d
      JOIN fin_period p ON p.financial_period_id = d.financial_period_id
      LEFT JOIN exchange_rate r
        ON r.currency_id = p.currency_id AND r.price_date = p.period_end_date
  primary_price:
    description: Daily prices of the primary listing of each company's primary security.
    sql: >-
      SELECT s.company_id, e.pricing_date, e.price_open, e.price_high, e.price_low, e.price_close,
             e.volume
      FROM price_equity e
      JOIN trading_item t ON t.trading_item_id = e.trading_item_id AND t.primary_flag = 1
      JOIN security s ON s.security_id = t.security_id AND s.primary_flag = 1
  trading_year:
    description: >-
      Each calendar year up to the question's date, with its last trading day so far. A year's
      return runs from the last trading day of the year before.
    sql: >-
      SELECT EXTRACT(YEAR FROM pricing_date) AS calendar_year, MAX(pricing_date) AS last_trading_day
      FROM price_equity
      WHERE pricing_date <= :as_of
      GROUP BY EXTRACT(YEAR FROM pricing_date)
