# The plain recipe with aspects swapped between domains, to compare left-out with.
epochs: 3
swap: 0.4
validate_every: 10000 # only at the end
