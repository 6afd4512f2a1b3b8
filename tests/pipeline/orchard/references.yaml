references:
  region:
    key: region_id
    label: region_name
  fruit:
    key: fruit_id
    label: fruit_name
    notes: about
    curation: fruit_name <> 'Retired Plum'
    prefer: staple_flag = 1
    defaults: [Mixed Crate]
    synonyms:
      Quince: [golden pome]
values:
  grower.town: {}
entities:
  grower:
    key: grower_id
    label: grower_name
    traits: SELECT grower_id, town FROM grower
