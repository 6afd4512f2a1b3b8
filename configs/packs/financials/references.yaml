references:
  data_item:
    key: data_item_id
    label: data_item_name
    description: Financial statement line items. Use a standardized item whenever one fits.
    aliases: [xbrl_tag]
    notes: definition
    curation: data_item_id IN (SELECT data_item_id FROM financial_data)
    prefer: standardized_flag = 1
    synonyms:
      Total Revenue:
        [revenue, rev, revs, sales, top line, topline, turnover, net sales, net revenue, total sales]
      Net Income:
        [earnings, profit, net profit, net earnings, bottom line, NI, net inc, profit after tax]
      Operating Income:
        [op income, op inc, operating profit, op profit, operating earnings, EBIT,
         income from operations]
      Total Cost of Revenue: [cost of revenue, cost of sales, cost of goods sold, COGS]
      R&D Expense:
        [R&D, RnD, research and development, research and development expense, research spending,
         research spend]
      Diluted EPS: [EPS, earnings per share, diluted earnings per share]
      Dividends per Share: [DPS, div per share, dividend/share, div/share, per share dividend]
      Dividends Paid: [dividends, divs, dividend payments, cash dividends, divs paid]
      Repurchase of Common Stock:
        [buybacks, buyback, buy backs, share buybacks, stock buybacks, repurchases, share repurchases,
         stock repurchases, buying back stock, buying back shares]
      Cash and Equivalents:
        [cash, cash and cash equivalents, cash on hand, cash balance, cash pile, cash position]
      Capital Expenditure: [capex, capital spending, cap ex]
      Cash from Operations:
        [operating cash flow, op cash flow, OCF, CFO, cash from ops, cash flow from operations,
         cash flow from ops, operating cashflow, cash from operating activities, op CF]
      Total Assets: [assets]
      Total Liabilities: [liabilities, liabs, total liabs]
      Total Equity:
        [equity, shareholders equity, stockholders equity, book value, book equity,
         total shareholders equity]
      Long-Term Debt: [debt, LT debt, LTD]
      Diluted Weighted Average Shares:
        [diluted shares, diluted share count, share count, weighted average shares,
         diluted shares outstanding, weighted average diluted shares]
      InventoryNet: [inventory, inventories]
      ShareBasedCompensation:
        [SBC, stock based compensation, share based compensation, stock comp, stock based comp,
         stock compensation]
      Goodwill: [goodwill]
      LiabilitiesCurrent: [current liabilities]
      AssetsCurrent: [current assets]
      AccountsReceivableNetCurrent: [accounts receivable, receivables]
      AccountsPayableCurrent: [accounts payable, payables]
      RetainedEarningsAccumulatedDeficit: [retained earnings, accumulated deficit]
      PropertyPlantAndEquipmentNet: [PP&E, PPE, net PP&E]
      IncomeTaxExpenseBenefit: [income tax expense, tax expense, tax provision]
      SellingGeneralAndAdministrativeExpense: [SG&A]
      GeneralAndAdministrativeExpense: [G&A]
      OperatingExpenses: [opex]
      EarningsPerShareBasic: [basic EPS]

  period_type:
    key: period_type_id
    label: period_type_name
    description: Whether figures are for years or for quarters.
    defaults: [Annual, Quarterly]

  currency:
    key: currency_id
    label: currency_name
    description: The currency of a report, or the one to answer in.
    codes: [iso_code]
    curation: >-
      currency_id IN (SELECT currency_id FROM exchange_rate)
      OR currency_id IN (SELECT currency_id FROM fin_period)
    defaults: [US Dollar]
    synonyms:
      US Dollar: [dollars, USD, $, US$, dollar terms]
      Pound Sterling: [pounds, sterling, British pounds, £]
      Euro: [€]
      Yen: [Japanese yen]
      Yuan Renminbi: [yuan, renminbi, RMB, Chinese yuan]
      Won: [Korean won, South Korean won]
      Indian Rupee: [rupees]
      Swiss Franc: [francs]
      Brazilian Real: [reais, Brazilian reais]
      Danish Krone: [Danish kroner]
      Norwegian Krone: [Norwegian kroner]
      Swedish Krona: [Swedish kronor]
      New Israeli Sheqel: [shekels, Israeli shekels]
      New Taiwan Dollar: [Taiwan dollars, Taiwanese dollars, NT dollars]
      Australian Dollar: [Aussie dollars]
      Rand: [South African rand]

  country:
    key: country_id
    label: country_name
    description: Where a company has its headquarters or is incorporated.
    codes: [iso_code]
    standard: countries

  state:
    key: state_id
    label: state_name
    description: The US state or Canadian province of a headquarters or of incorporation.
    codes: [state_code]
    synonyms:
      California: [Calif, Cali, Californian]
      Texas: [Texan]
      Massachusetts: [Mass]
      District of Columbia: [Washington DC]

  sector:
    key: sector_id
    label: sector_name
    description: The GICS sector, known for S&P 500 members.
    synonyms:
      Information Technology: [tech, technology, info tech, IT]
      Health Care: [healthcare]
      Financials: [finance, financial]
      Communication Services: [comm services, comms, communications, comm svcs]
      Consumer Staples: [staples]
      Consumer Discretionary: [discretionary, consumer disc]

  industry:
    key: industry_id
    label: industry_name
    description: The GICS sub-industry, known for S&P 500 members.
    synonyms:
      Aerospace & Defense: [defense, defence, aerospace, defense contractors, A&D]
      Air Freight & Logistics: [air freight, logistics, parcel carriers]
      Apparel Retail: [apparel retailers, clothing retailers]
      Asset Management & Custody Banks: [asset managers, asset management, custody banks]
      Automobile Manufacturers: [automakers, auto makers, carmakers, car makers, auto manufacturers]
      Automotive Retail: [auto parts retailers, auto retailers]
      Biotechnology: [biotech]
      Cable & Satellite: [cable]
      Cargo Ground Transportation: [trucking, truckers]
      Casinos & Gaming: [casinos, casino operators]
      Communications Equipment: [networking equipment, networking gear]
      Consumer Finance: [consumer lenders]
      Fertilizers & Agricultural Chemicals: [fertilizers, ag chemicals]
      Financial Exchanges & Data: [exchange operators, financial exchanges]
      Food Retail: [grocers, supermarkets]
      Gold: [gold miners]
      Copper: [copper miners]
      Health Care Distributors: [drug distributors, drug wholesalers]
      Health Care Equipment: [medical devices, medtech, medical equipment]
      Health Care Facilities: [hospitals, hospital operators]
      Home Improvement Retail: [home improvement, home improvement retailers]
      Homebuilding: [homebuilders, home builders]
      Hotel & Resort REITs: [hotel REITs, lodging REITs]
      Industrial Conglomerates: [conglomerates]
      Industrial REITs: [warehouse REITs]
      Integrated Oil & Gas: [oil majors, integrated oil]
      Interactive Home Entertainment: [video games, video game publishers, game publishers]
      Investment Banking & Brokerage: [investment banks]
      Life & Health Insurance: [life insurers, life insurance]
      Life Sciences Tools & Services: [life science tools]
      Managed Health Care: [managed care, health insurers, HMOs]
      Multi-Family Residential REITs: [apartment REITs, multifamily REITs]
      Oil & Gas Equipment & Services: [oilfield services, oil services]
      Oil & Gas Exploration & Production: [E&P, E&Ps, exploration and production]
      Oil & Gas Refining & Marketing: [refiners, oil refiners, refining]
      Oil & Gas Storage & Transportation: [midstream, pipelines, pipeline operators]
      Packaged Foods & Meats: [packaged foods]
      Passenger Airlines: [airlines]
      Passenger Ground Transportation: [ride hailing, rideshare]
      Pharmaceuticals: [pharma, drugmakers, drug makers]
      Property & Casualty Insurance: [P&C insurers, P&C insurance, property and casualty insurers]
      Rail Transportation: [railroads, railways, rails]
      Reinsurance: [reinsurers]
      Restaurants: [restaurant chains]
      Self-Storage REITs: [self storage, storage REITs]
      Semiconductor Materials & Equipment:
        [semicap, semi equipment, semiconductor equipment, chip equipment, semi cap equipment]
      Semiconductors: [semis, chipmakers, chip makers, chips]
      Soft Drinks & Non-alcoholic Beverages: [soft drinks, soda makers]
      Steel: [steelmakers]
      Telecom Tower REITs: [tower REITs, cell tower REITs]
      Transaction & Payment Processing Services: [payments, payment processors, payment processing]
    sets:
      - names: [banks, banking]
        rows: [Diversified Banks, Regional Banks]
      - names: [software]
        rows: [Application Software, Systems Software]
      - names: [REITs]
        rows:
          [Data Center REITs, Health Care REITs, Hotel & Resort REITs, Industrial REITs,
           Multi-Family Residential REITs, Office REITs, Other Specialized REITs, Retail REITs,
           Self-Storage REITs, Single-Family Residential REITs, Telecom Tower REITs, Timber REITs]

  sic_class:
    key: sic_class_id
    label: sic_description
    description: SIC classes. Use them only when the question says SIC.
    codes: [sic_code]

  filer_category:
    key: filer_category_id
    label: filer_category_name
    description: The SEC filer status.

  exchange:
    key: exchange_id
    label: exchange_name
    description: Where a security is listed.
    synonyms:
      New York Stock Exchange: [NYSE, Big Board]
      Nasdaq Stock Market: [Nasdaq]
      NYSE American: [AMEX, American Stock Exchange, NYSE MKT]
      Over the Counter: [OTC, pink sheets]

  security_type:
    key: security_type_id
    label: security_type_name
    description: The kind of a security.
    synonyms:
      Common Equity: [common stock, common shares, ordinary shares]
      Preferred Stock: [preferreds, preferred shares, prefs]
      Depositary Receipt: [ADR, ADRs, ADS, American depositary receipts]
      Exchange-Traded Debt: [baby bonds, listed notes, listed bonds]

  market_index:
    key: market_index_id
    label: index_name
    description: Stock indexes and their present members.
    synonyms:
      S&P 500: [S&P, SP500, SPX, SnP 500, S&P500]
      Dow Jones Industrial Average: [Dow, DJIA, Dow 30, Dow Jones, Dow industrials]
      Nasdaq-100: [NDX, NDX 100]

  unit_type:
    key: unit_type_id
    label: unit_type_name
    description: The unit of a figure. Questions seldom filter on it.

  data_source:
    key: data_source_id
    label: data_source_name
    description: The origin of a figure. Questions seldom filter on it.

values:
  company.city:
    description: The city of a company's headquarters.
    synonyms:
      New York: [NYC, New York City]
      San Francisco: [SF]
      Los Angeles: [LA]

entities:
  company:
    key: company_id
    label: company_name
    description: A listed company, by name, former name or ticker.
    names:
      - kind: everyday
        sql: SELECT company_id, alias_name FROM company_alias WHERE former_name_flag = 0
      - kind: former
        sql: SELECT company_id, alias_name FROM company_alias WHERE former_name_flag = 1
      - kind: code
        sql: >-
          SELECT s.company_id, t.ticker_symbol
          FROM trading_item t JOIN security s ON s.security_id = t.security_id
    traits: >-
      SELECT c.company_id, i.industry_name, sic.sic_description, c.city, s.state_name,
             k.country_name
      FROM company c
      LEFT JOIN industry i ON i.industry_id = c.industry_id
      LEFT JOIN sic_class sic ON sic.sic_class_id = c.sic_class_id
      LEFT JOIN state s ON s.state_id = c.state_id
      LEFT JOIN country k ON k.country_id = c.country_id
    prominence:
      # Size, in millions of dollars; a company with financial statements counts as large.
      sql: >-
        SELECT c.company_id,
               COALESCE(MAX(m.market_cap), 0)
               + CASE WHEN c.company_id IN (SELECT company_id FROM fin_period) THEN 40000 ELSE 0 END
        FROM company c LEFT JOIN market_cap m ON m.company_id = c.company_id
        GROUP BY c.company_id
      lead: 8
      known: 3000
      well_known: 40000
    synonyms:
      Alphabet Inc.: [Google]
      AMERICAN EXPRESS CO: [Amex]
      BANK OF AMERICA CORP /DE/: [BofA]
      BRISTOL MYERS SQUIBB CO: [BMS]
      CITIGROUP INC: [Citi]
      COCA COLA CO: [Coke]
      FEDERAL HOME LOAN MORTGAGE CORP: [Freddie Mac]
      FEDERAL NATIONAL MORTGAGE ASSOCIATION FANNIE MAE: [Fannie Mae]
      INTERNATIONAL BUSINESS MACHINES CORP: [Big Blue]
      JOHNSON & JOHNSON: [J&J]
      JPMORGAN CHASE & CO: [Chase]
      NOVO NORDISK A S: [Novo]
      PEPSICO INC: [Pepsi]
      PROCTER & GAMBLE Co: [P&G]
      ROYAL BANK OF CANADA: [RBC]
      TEXAS INSTRUMENTS INC: [TI]
      TORONTO DOMINION BANK: [TD Bank]
      UNITEDHEALTH GROUP INC: [United Healthcare]
