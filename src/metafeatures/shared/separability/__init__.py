"""How well each pair of classes can be told apart. Pairs run (1, 2), (1, 3), ..., (K - 1, K)."""
