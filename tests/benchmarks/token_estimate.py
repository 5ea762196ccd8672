"""Pack replies to the brim by `count_tokens`, and count them with o200k_base.

Usage: token_estimate.py FILE...  Each file has a sentence, turn or line of code per line. Needs tiktoken.
"""

import random
import sys
from pathlib import Path
from statistics import fmean

import tiktoken

from stillroom.text import count_tokens
from stillroom.text.clipping import clip

REPLIES = {150: 2000, 500: 500}


def reply(lines, budget, chance):
    """Join lines, each following the last or drawn at random, and cut the result to the budget."""
    row = chance.randrange(len(lines))
    text = lines[row]
    while count_tokens(text) < budget:
        row = chance.choice([(row + 1) % len(lines), chance.randrange(len(lines))])
        text += "\n" + lines[row]
    return clip(text, budget, count_tokens)


def main():
    vocabulary, chance = tiktoken.get_encoding("o200k_base"), random.Random(0)
    for file in map(Path, sys.argv[1:]):
        lines = [line for line in file.read_text("utf-8").splitlines() if line.strip()]
        for budget, count in REPLIES.items():
            replies = [reply(lines, budget, chance) for _ in range(count)]
            sizes = [(len(vocabulary.encode_ordinary(text)), count_tokens(text)) for text in replies]
            waste = 1 - sum(true for true, _ in sizes) / sum(estimate for _, estimate in sizes)
            over = fmean(true > budget for true, _ in sizes)
            print(f"{file.stem}, {budget} tokens: {waste:.1%} wasted, {over:.2%} over")


if __name__ == "__main__":
    main()
