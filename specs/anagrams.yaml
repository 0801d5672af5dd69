title: The anagrams of BANANA
source: 6! / (3! 2!)
kind: permutation
items: [B, A, N, A, N, A]
expect: {solutions: 60, distinct: 30}
