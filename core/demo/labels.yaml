# The reference rows of the demo. They carry the labels that the shipped packs use.

countries:  # two-letter code: name, three-letter code, region
  AU: [Australia, AUS, Oceania]
  BR: [Brazil, BRA, South America]
  CA: [Canada, CAN, North America]
  CH: [Switzerland, CHE, Europe]
  CN: [China, CHN, Asia]
  DE: [Germany, DEU, Europe]
  DK: [Denmark, DNK, Europe]
  ES: [Spain, ESP, Europe]
  FR: [France, FRA, Europe]
  GB: [United Kingdom, GBR, Europe]
  IE: [Ireland, IRL, Europe]
  IL: [Israel, ISR, Asia]
  IN: [India, IND, Asia]
  JP: [Japan, JPN, Asia]
  KR: [South Korea, KOR, Asia]
  MX: [Mexico, MEX, North America]
  NL: [Netherlands, NLD, Europe]
  "NO": [Norway, NOR, Europe]
  SE: [Sweden, SWE, Europe]
  TW: [Taiwan, TWN, Asia]
  US: [United States, USA, North America]
  ZA: [South Africa, ZAF, Africa]

states:
  AZ: Arizona
  CA: California
  CO: Colorado
  DC: District of Columbia
  DE: Delaware
  FL: Florida
  GA: Georgia
  IL: Illinois
  IN: Indiana
  MA: Massachusetts
  MI: Michigan
  MN: Minnesota
  NC: North Carolina
  NJ: New Jersey
  NV: Nevada
  NY: New York
  OH: Ohio
  OR: Oregon
  PA: Pennsylvania
  TX: Texas
  VA: Virginia
  WA: Washington

us_cities:
  Arlington: VA
  Atlanta: GA
  Austin: TX
  Boston: MA
  Charlotte: NC
  Chicago: IL
  Columbus: OH
  Dallas: TX
  Denver: CO
  Detroit: MI
  Houston: TX
  Los Angeles: CA
  Miami: FL
  Minneapolis: MN
  New York: NY
  Palo Alto: CA
  Philadelphia: PA
  Phoenix: AZ
  Portland: OR
  San Diego: CA
  San Francisco: CA
  San Jose: CA
  Seattle: WA

other_cities:  # country, currency
  Berlin: [DE, EUR]
  Copenhagen: [DK, DKK]
  Dublin: [IE, EUR]
  Eindhoven: [NL, EUR]
  Hsinchu: [TW, TWD]
  London: [GB, GBP]
  Osaka: [JP, JPY]
  Paris: [FR, EUR]
  Stockholm: [SE, SEK]
  Sydney: [AU, AUD]
  Tokyo: [JP, JPY]
  Toronto: [CA, CAD]
  Zurich: [CH, CHF]

currencies:  # name, and the level around which a dollar's price wanders
  AUD: [Australian Dollar, 1.45]
  BRL: [Brazilian Real, 5.2]
  CAD: [Canadian Dollar, 1.32]
  CHF: [Swiss Franc, 0.9]
  CNY: [Yuan Renminbi, 7]
  DKK: [Danish Krone, 6.7]
  EUR: [Euro, 0.9]
  GBP: [Pound Sterling, 0.77]
  ILS: [New Israeli Sheqel, 3.5]
  INR: [Indian Rupee, 80]
  JPY: [Yen, 135]
  KRW: [Won, 1280]
  NOK: [Norwegian Krone, 10]
  SEK: [Swedish Krona, 10]
  TWD: [New Taiwan Dollar, 31]
  USD: [US Dollar, 1]
  ZAR: [Rand, 17]

# Each industry, with the word that ends the name of a generated company in it.
sectors:
  Communication Services:
    Cable & Satellite: Cable
    Integrated Telecommunication Services: Telecom
    Interactive Home Entertainment: Interactive
    Interactive Media & Services: Media
  Consumer Discretionary:
    Apparel Retail: Outfitters
    Automobile Manufacturers: Motors
    Automotive Retail: Auto Parts
    Broadline Retail: Stores
    Casinos & Gaming: Resorts
    Home Improvement Retail: Hardware
    Homebuilding: Homes
    Restaurants: Restaurants
  Consumer Staples:
    Food Retail: Markets
    Packaged Foods & Meats: Foods
    Soft Drinks & Non-alcoholic Beverages: Beverages
  Energy:
    Integrated Oil & Gas: Petroleum
    Oil & Gas Equipment & Services: Drilling
    Oil & Gas Exploration & Production: Resources
    Oil & Gas Refining & Marketing: Refining
    Oil & Gas Storage & Transportation: Pipeline
  Financials:
    Asset Management & Custody Banks: Capital
    Consumer Finance: Credit
    Diversified Banks: Financial
    Financial Exchanges & Data: Clearing
    Investment Banking & Brokerage: Securities
    Life & Health Insurance: Life
    Property & Casualty Insurance: Casualty
    Regional Banks: Bancshares
    Reinsurance: Re
    Transaction & Payment Processing Services: Payments
  Health Care:
    Biotechnology: Biosciences
    Health Care Distributors: Supply
    Health Care Equipment: Medical
    Health Care Facilities: Hospitals
    Life Sciences Tools & Services: Scientific
    Managed Health Care: Health
    Pharmaceuticals: Laboratories
  Industrials:
    Aerospace & Defense: Aerospace
    Air Freight & Logistics: Express
    Cargo Ground Transportation: Freight
    Industrial Conglomerates: Industries
    Passenger Airlines: Airways
    Passenger Ground Transportation: Mobility
    Rail Transportation: Railway
  Information Technology:
    Application Software: Software
    Communications Equipment: Networks
    Semiconductor Materials & Equipment: Instruments
    Semiconductors: Microdevices
    Systems Software: Systems
    Technology Hardware, Storage & Peripherals: Computer
  Materials:
    Copper: Copper
    Fertilizers & Agricultural Chemicals: Nutrients
    Gold: Mining
    Steel: Steel
  Real Estate:
    Data Center REITs: Datacenters
    Health Care REITs: Care Properties
    Hotel & Resort REITs: Lodging
    Industrial REITs: Warehousing
    Multi-Family Residential REITs: Communities
    Office REITs: Properties
    Other Specialized REITs: Land
    Retail REITs: Centers
    Self-Storage REITs: Storage
    Single-Family Residential REITs: Residential
    Telecom Tower REITs: Towers
    Timber REITs: Timber
  Utilities:
    Electric Utilities: Power
    Water Utilities: Water

sic_classes:  # by the industry that files under it
  Aerospace & Defense: ["3721", Aircraft]
  Application Software: ["7372", Services-Prepackaged Software]
  Automobile Manufacturers: ["3711", Motor Vehicles & Passenger Car Bodies]
  Diversified Banks: ["6021", National Commercial Banks]
  Electric Utilities: ["4911", Electric Services]
  Hotel & Resort REITs: ["6798", Real Estate Investment Trusts]
  Integrated Oil & Gas: ["2911", Petroleum Refining]
  Passenger Airlines: ["4512", "Air Transportation, Scheduled"]
  Pharmaceuticals: ["2834", Pharmaceutical Preparations]
  Regional Banks: ["6022", State Commercial Banks]
  Semiconductors: ["3674", Semiconductors & Related Devices]
  Soft Drinks & Non-alcoholic Beverages: ["2080", Beverages]

reported_items:  # by XBRL tag
  AccountsPayableCurrent: Accounts Payable, Current
  AccountsReceivableNetCurrent: Accounts Receivable, after Allowance for Credit Loss, Current
  AssetsCurrent: Assets, Current
  EarningsPerShareBasic: Earnings Per Share, Basic
  GeneralAndAdministrativeExpense: General and Administrative Expense
  Goodwill: Goodwill
  GrossProfit: Gross Profit
  IncomeTaxExpenseBenefit: Income Tax Expense (Benefit)
  InventoryNet: Inventory, Net
  LiabilitiesCurrent: Liabilities, Current
  OperatingExpenses: Operating Expenses
  PropertyPlantAndEquipmentNet: Property, Plant and Equipment, Net
  RetainedEarningsAccumulatedDeficit: Retained Earnings (Accumulated Deficit)
  Revenues: Revenues
  SellingGeneralAndAdministrativeExpense: Selling, General and Administrative Expense
  ShareBasedCompensation: Share-based Payment Arrangement, Noncash Expense

# Each industry of the deals warehouse, with its weight among generated startups.
deal_industries:
  Advertising: 4
  Analytics: 3
  Automotive: 1
  Banks and Thrifts: 0
  Biotechnology: 9
  Clean Technology: 4
  Communications and Public Relations: 1
  Consumer Web: 6
  E-Commerce: 5
  Education: 2
  Enterprise Software and Services: 6
  Financial Services: 3
  Games, Video and Entertainment: 3
  Hardware: 3
  Health and Wellness: 2
  Manufacturing: 1
  Medical Devices and Services: 3
  Messaging: 1
  Mobile: 5
  Music: 1
  Nanotechnology: 1
  Networking and Hosting: 2
  News and Publishing: 1
  Nonprofit: 0
  Photo and Video: 1
  Real Estate: 1
  Search: 1
  Security: 3
  Semiconductors: 3
  Social Networking: 2
  Software: 10
  Transportation: 1
  Travel: 1
  Venture Capital Firms: 0
