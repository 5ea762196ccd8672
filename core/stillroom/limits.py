"""The largest inputs that Stillroom takes. Lengths are in characters."""

TEXT = 200_000
DOCUMENT = 5_000_000
QUERY = 20_000
BATCH = 100_000
NAME = 256
PATH = 1024
DEPTH = 32
SOURCE = 2048
TAGS = 64
METADATA = 16_000
DIMENSIONS = 8192
HITS = 1000
