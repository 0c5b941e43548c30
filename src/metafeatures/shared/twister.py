"""The Mersenne Twister (Matsumoto and Nishimura, 1998), for kernels that must draw as pymfe does.

numba's own generator is one for each thread, and seeding it would disturb the caller's code.
"""

from metafeatures.arrays import Integers
from metafeatures.shared.kernels import subroutine

N_WORDS = 624
STATE_SIZE = N_WORDS + 1
"""A state is an array of 64-bit integers: the words, and then how many of them are used."""
LOW_BITS = 0xFFFFFFFF


@subroutine
def seed_state(state: Integers, seed: int) -> None:
    """Start as `numpy.random.RandomState(seed)` does."""
    word = seed & LOW_BITS
    for i in range(N_WORDS):
        state[i] = word
        word = (1812433253 * (word ^ (word >> 30)) + i + 1) & LOW_BITS
    state[N_WORDS] = N_WORDS


@subroutine
def draw_word(state: Integers) -> int:
    """32 random bits."""
    if state[N_WORDS] == N_WORDS:
        _twist(state)
    word: int = state[state[N_WORDS]]
    state[N_WORDS] += 1
    word ^= word >> 11
    word ^= (word << 7) & 0x9D2C5680
    word ^= (word << 15) & 0xEFC60000
    return word ^ (word >> 18)


@subroutine
def draw_below(state: Integers, bound: int) -> int:
    """`RandomState.randint(bound)`."""
    if bound == 1:
        return 0
    mask = 1
    while mask < bound - 1:
        mask = 2 * mask + 1
    drawn = bound
    while drawn >= bound:
        drawn = draw_word(state) & mask
    return drawn


@subroutine
def draw_share(state: Integers) -> float:
    """`RandomState.random_sample()`."""
    high = draw_word(state) >> 5
    return ((high << 26) + (draw_word(state) >> 6)) / (1 << 53)


@subroutine
def _twist(state: Integers) -> None:
    for i in range(N_WORDS):
        following = i + 1 if i + 1 < N_WORDS else 0
        distant = i + 397 if i + 397 < N_WORDS else i + 397 - N_WORDS
        joined = (state[i] & 0x80000000) | (state[following] & 0x7FFFFFFF)
        state[i] = state[distant] ^ (joined >> 1) ^ ((joined & 1) * 0x9908B0DF)
    state[N_WORDS] = 0
