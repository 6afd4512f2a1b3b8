# The companies and deals of the transactions demo that questions can count on.
# Generated ones are added around them.

buyers:  # name, industry, city, founded, ticker; the first buys most
  - [Tessaly Software, Software, Seattle, 1981, TSLW]
  - [Nimbrel, Consumer Web, San Francisco, 2003, NMBA]
  - [Brindlewick Computer, Hardware, Palo Alto, 1979, BRWK]
  - [Quillfeather Semiconductor, Semiconductors, San Jose, 1994, QLFS]
  - [Marrowby Laboratories, Biotechnology, Philadelphia, 1891, MRWB]
  - [Fennimarsh Stores, E-Commerce, Minneapolis, 1958, FNMR]
  - [Tsukimoro Electronics, Hardware, Osaka, 1949, TSKM]
  - [Rheinfalk Systeme, Enterprise Software and Services, Berlin, 1976]
  - [Thamesquill Media, News and Publishing, London, 1962]
  - [Larkmoor, Automotive, Detroit, 1911, LKMR]

investors:
  - [Foxglade Ventures, Venture Capital Firms, Palo Alto, 1978]
  - [Tallowmere Capital, Venture Capital Firms, San Francisco, 1995]
  - [Bramblegate Partners, Venture Capital Firms, Boston, 1987]
  - [Ninefathom Ventures, Venture Capital Firms, New York, 2004]
  - [Copperwren Capital, Venture Capital Firms, Austin, 1999]
  - [Nimbrel Ventures, Venture Capital Firms, San Francisco, 2006]
  - [Heronstile Partners, Venture Capital Firms, London, 1996]
  - [Saltwhistle Fund, Venture Capital Firms, Seattle, 2001]

banks:
  - [Aldermoss Bank, Banks and Thrifts, New York, 1868, ALDMS]
  - [Wexcombe Bank, Banks and Thrifts, Charlotte, 1924, WXCB]
  - [Pinequarry Savings Bank, Banks and Thrifts, Atlanta, 1948]

others:
  - [Ombrelle, Enterprise Software and Services, San Francisco, 2008, OMBC]
  - [Snapwicket, Photo and Video, San Francisco, 2016]
  - [Parcelwren, E-Commerce, Chicago, 2017]
  - [Glimmerdock, Security, Austin, 2019]
  - [Voltmarrow, Clean Technology, San Jose, 2008]
  - [Kettlequick, Mobile, London, 2014]
  - [Vantorra Microdevices, Semiconductors, Austin, 1972, VNTM]
  # Namesakes: a little-known one of a busy buyer, and two banks with nothing to choose between.
  - [Larkmoor (Denver), Travel, Denver, 2021]
  - [Harrowdene Bank (Columbus), Banks and Thrifts, Columbus, 1931]
  - [Harrowdene Bank (Portland), Banks and Thrifts, Portland, 1952]

rounds:  # company, day, round type, dollars, investors
  - [Ombrelle, 2009-02-10, Seed/Angel, 1500000, [Saltwhistle Fund]]
  - [Ombrelle, 2010-05-18, Series A, 9000000, [Foxglade Ventures, Saltwhistle Fund]]
  - [Ombrelle, 2011-09-07, Series B, 32000000, [Foxglade Ventures, Tallowmere Capital]]
  - [Ombrelle, 2013-04-23, Series C or Later, 120000000, [Tallowmere Capital, Nimbrel Ventures]]
  - [Snapwicket, 2017-03-14, Seed/Angel, 750000, [Ninefathom Ventures]]
  - [Snapwicket, 2018-06-05, Series A, 7000000, [Foxglade Ventures]]
  - [Snapwicket, 2020-01-21, Series B, 50000000, [Foxglade Ventures, Tallowmere Capital]]
  - [Parcelwren, 2018-08-30, Seed/Angel, null, [Bramblegate Partners]]
  - [Parcelwren, 2020-02-11, Series A, 14000000, [Bramblegate Partners, Foxglade Ventures]]
  - [Parcelwren, 2022-10-04, Series B, 65000000, [Tallowmere Capital]]
  - [Parcelwren, 2025-05-13, Series C or Later, 210000000, [Foxglade Ventures, Nimbrel Ventures]]
  - [Glimmerdock, 2021-04-06, Series A, 11000000, [Copperwren Capital]]
  - [Voltmarrow, 2009-11-03, Series A, 40000000, [Bramblegate Partners]]
  - [Voltmarrow, 2011-06-28, Series B, 380000000, [Bramblegate Partners, Tallowmere Capital]]
  - [Larkmoor (Denver), 2023-07-12, Seed/Angel, 900000, []]

acquisitions:  # company, day, buyer, price, currency, status, paid with
  - [Snapwicket, 2022-04-11, Nimbrel, 1200000000, USD, Closed, Cash and Stock]
  - [Kettlequick, 2024-09-16, Tessaly Software, 340000000, GBP, Closed, Cash]
  - [Glimmerdock, 2025-03-03, Ombrelle, null, null, Closed, null]
  - [Vantorra Microdevices, 2023-02-06, Quillfeather Semiconductor, 41000000000, USD, Cancelled, Stock]

listings:  # company, day, dollars, exchange
  - [Ombrelle, 2015-10-08, 640000000, NASDAQ]
  - [Nimbrel, 2012-03-22, 5200000000, NASDAQ]

failures:  # bank, day, the bank that took over
  - [Harrowdene Bank (Columbus), 2009-08-14, Wexcombe Bank]
  - [Harrowdene Bank (Portland), 2010-04-30, Aldermoss Bank]

out_of_business: [Voltmarrow]
