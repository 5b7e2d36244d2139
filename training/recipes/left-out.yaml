# As all-rows, without any text about SemEval's domains or their neighbours.
epochs: 3
swap: 0.4
validate_every: 10000
repeat:
  restaurants: 0
  dining: 0
  hotels: 0
  laptops: 0
  laptops_short: 0
  computer_facts: 0
  computer_use: 0
  amazon_cell_phones_and_accessories: 0
  amazon_electronics: 0
  amazon_2007_electronics: 0
  # These model-written rows mix all domains.
  adjacent: 0
  contrasts: 0
  emoji_slang: 0
  far_opinions: 0
  idioms: 0
  negation: 0
  neutral_mentions: 0
  plain_facts: 0
  pros_cons: 0
  requests: 0
  run_on: 0
  sarcasm: 0
  senses: 0
  short_bare: 0
  short_judged: 0
  slang_praise: 0
