references:
  district:
    key: district_id
    label: A2
    description: Districts, each with its branch.
values:
  district.A3: {description: Regions.}
  account.frequency:
    description: When statements are issued. MESICNE is monthly, TYDNE weekly, PO OBRATU after each transaction.
  disp.type: {description: The owner of an account or another user of it.}
  card.type: {description: Classes of credit card.}
  order.k_symbol:
    description: What a standing order pays for. POJISTNE is insurance, SIPO the household, UVER a loan.
