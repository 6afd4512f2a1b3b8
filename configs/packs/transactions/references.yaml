references:
  transaction_type:
    key: transaction_type_id
    label: transaction_type_name
    description: The kind of deal. Nearly every question implies one.

  transaction_rel_type:
    key: transaction_rel_type_id
    label: transaction_rel_type_name
    description: The role of the other party to a deal.
    defaults: [Buyer, Investor, Assuming Institution]

  company_rel_type:
    key: company_rel_type_id
    label: company_rel_type_name
    description: The kind of tie between two companies. The party's role usually says enough.
    defaults: [Acquirer - Target, Investor - Portfolio Company, Successor - Failed Bank]

  transaction_status:
    key: status_id
    label: status_name
    description: How far a deal got. Filter on it only when the question names a status.
    synonyms:
      Closed: [completed]
      Cancelled:
        [canceled, fell through, fall through, fell apart, called off, abandoned, terminated,
         withdrawn, scrapped]

  round_type:
    key: round_type_id
    label: round_type_name
    description: The stage of a funding round.
    synonyms:
      Seed/Angel: [seed, angel, seed stage, seed or angel, seed and angel]
      Series A: [ser A]
      Series B: [ser B, B round]
      Series C or Later:
        [series C+, series C and later, series C and beyond, series C or beyond, series C plus,
         late stage, later stage, C+]
      Private Equity: [PE]
      Crowdfunding: [crowdfunded]

  consideration_type:
    key: consideration_type_id
    label: consideration_type_name
    description: How an acquisition was paid for.
    synonyms:
      Cash: [all cash, cash only]
      Stock: [all stock, stock only, all share, stock for stock, stock swap]
      Cash and Stock: [cash+stock, cash/stock, cash plus stock, stock and cash, mix of cash and stock]

  stock_exchange:
    key: stock_exchange_id
    label: stock_exchange_name
    description: Where an IPO was listed.
    aliases: [exchange_symbol]
    synonyms:
      New York Stock Exchange: [Big Board]
      NYSE Amex: [American Stock Exchange, NYSE American]
      US Over-the-Counter Markets: [over the counter, pink sheets]
      Australian Securities Exchange: [Australian Stock Exchange]

  currency:
    key: currency_id
    label: currency_name
    description: The currency that a deal was priced in, or the one to answer in.
    codes: [iso_code]
    defaults: [US Dollar]
    synonyms:
      US Dollar: [dollars, USD, $, US$, dollar terms]
      Pound Sterling: [pounds, sterling, British pounds, £]
      Euro: [€]
      Yen: [Japanese yen]
      Swedish Krona: [Swedish kronor, kronor]
      Australian Dollar: [Aussie dollars]

  industry:
    key: industry_id
    label: industry_name
    description: A company's industry. A sector is a set of industries.
    synonyms:
      Advertising: [adtech, ad tech, ad]
      Analytics: [data analytics]
      Automotive: [auto]
      Banks and Thrifts: [thrifts]
      Biotechnology: [biotech]
      Clean Technology: [cleantech, greentech, green tech]
      Communications and Public Relations: [public relations, PR]
      Consumer Web: [consumer internet]
      E-Commerce: [ecommerce, ecom, online retail]
      Education: [edtech, ed tech]
      Enterprise Software and Services: [enterprise, enterprise software]
      Games, Video and Entertainment: [games, gaming, video games, entertainment]
      Medical Devices and Services: [medical devices, medtech, med devices, medical]
      Nanotechnology: [nanotech]
      Networking and Hosting: [hosting, web hosting, network hosting]
      News and Publishing: [news, publishing]
      Nonprofit: [non profit]
      Photo and Video: [photo, photo/video]
      Security: [cybersecurity, infosec]
      Semiconductors: [semis, chips, chipmakers, chip makers]
      Social Networking: [social, social networks, social media]
      Health and Wellness: [wellness]
      Transportation: [transport]
    sets:
      - names: [tech, technology]
        rows:
          [Software, Enterprise Software and Services, Consumer Web, Mobile, Hardware,
           Semiconductors, Networking and Hosting, Security, Analytics, Search, Messaging,
           Social Networking]
      - names: [healthcare, health care]
        rows: [Biotechnology, Health and Wellness, Medical Devices and Services]
      - names: [financials, financial]
        rows: [Financial Services, Banks and Thrifts, Venture Capital Firms]
      - names: [media]
        rows:
          [Advertising, "Games, Video and Entertainment", News and Publishing, Music,
           Photo and Video, Communications and Public Relations]

  company_status:
    key: company_status_id
    label: company_status_name
    description: Use it only for "still operating" and "out of business"; deals say the rest.
    synonyms:
      Operating: [still operating, still in business, still around, still running, still active]
      Out of Business:
        [defunct, shut down, closed down, went out of business, gone out of business, went bust,
         went under, folded, dead]

  region:
    key: region_id
    label: region_name
    description: The continent of a country.
    synonyms:
      Europe: [European]
      Asia: [Asian]
      Africa: [African]
      North America: [North American]
      South America: [South American]

  country:
    key: country_id
    label: country_name
    description: The country of a company's headquarters.
    codes: [iso_country2, iso_country3]
    standard: countries

  state:
    key: state_id
    label: state_name
    description: The US state of a company's headquarters.
    codes: [abbreviation]
    synonyms:
      California: [Calif, Cali, Californian]
      Texas: [Texan]
      Massachusetts: [Mass]
      District of Columbia: [Washington DC]

values:
  company.city:
    description: The city of a company's headquarters.
    synonyms:
      New York: [NYC, New York City]
      San Francisco: [SF]
      Los Angeles: [LA]
    ignore: [Silicon Valley, Bay Area]

entities:
  company:
    key: company_id
    label: company_name
    description: A company, venture firm or bank, by name or ticker.
    names:
      - kind: code
        sql: SELECT company_id, ticker_symbol FROM company
    traits: >-
      SELECT c.company_id, i.industry_name, c.city, s.state_name, k.country_name
      FROM company c
      LEFT JOIN industry i ON i.industry_id = c.industry_id
      LEFT JOIN state s ON s.state_id = c.state_id
      LEFT JOIN country k ON k.country_id = c.country_id
    prominence:
      # The number of deals that it had a part in.
      sql: >-
        SELECT company_id, COUNT(*)
        FROM (SELECT company_id FROM deal UNION ALL SELECT company_id FROM company_rel) AS parts
        GROUP BY company_id
      lead: 4
      known: 4
      well_known: 9
    synonyms:
      Andreessen Horowitz: [a16z]
      Blackberry: [RIM, Research In Motion]
      CA Technologies: [Computer Associates]
      Electronic Arts: [EA]
      Google Ventures: [GV]
      Hewlett-Packard: [HP]
      IBM: [Big Blue, International Business Machines]
      Johnson & Johnson: [J&J]
      Salesforce: [Salesforce.com]
      Space Exploration Technologies: [SpaceX]
      Y Combinator: [YC]
      Washington Mutual Bank (Including its subsidiary Washington Mutual Bank FSB): [WaMu]
