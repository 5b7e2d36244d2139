# The plain recipe without any text about SemEval's domains or their neighbours.
repeat:
  restaurants: 0
  hotels: 0
  laptops: 0
  laptops_short: 0
  amazon_cell_phones_and_accessories: 0
  amazon_electronics: 0
  amazon_2007_electronics: 0
  # These model-written rows mix all domains.
  emoji_slang: 0
  pros_cons: 0
  requests: 0
  run_on: 0
  short_bare: 0
  short_judged: 0
