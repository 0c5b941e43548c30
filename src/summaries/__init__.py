"""Summary functions, a module each. They reduce the vector that a measure returns."""
