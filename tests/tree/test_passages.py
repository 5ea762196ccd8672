import random

import pytest

from stillroom.text import count_tokens
from stillroom.text.clipping import clip
from stillroom.text.passages import opening, passages
from stillroom.text.structure import blocks

MARKDOWN = """---
title: x
---
# The [kiln](http://example.org) guide

Intro.

## Firing

Run this:

```sh
# not a heading

fire --slow
```

Cooling
-------

Wait.

## Empty
"""
PYTHON = '''"""Drives a kiln."""

class Kiln:
    @property
    def heat(self):
        """This
        function returns degrees."""

        return 1

# Stops it.
def stop():
    pass

LIMIT = 3
'''


def split(text, name):
    return [(each.heading, each.text.strip()) for each in passages(text, name)]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_markdown_is_split_under_its_headings_with_code_whole(end):
    found = split(MARKDOWN.replace("\n", end), "a.md")
    assert [(heading, text.replace(end, "\n")) for heading, text in found] == [
        ("", "---\ntitle: x\n---"),
        ("The kiln guide", "Intro."),
        ("The kiln guide > Firing", "Run this:\n\n```sh\n# not a heading\n\nfire --slow\n```"),
        ("The kiln guide > Cooling", "Wait."),
        ("The kiln guide > Empty", "## Empty"),
    ]


def test_restructured_text_takes_its_levels_from_their_order():
    text = "=====\nGuide\n=====\n\nOne.\n\nUse\n~~~\n\nTwo.\n\nFlags\n-----\n\nThree.\n\nHelp\n~~~~\n\nFour.\n"
    assert [heading for heading, _ in split(text, "a.rst")] == [
        "Guide",
        "Guide > Use",
        "Guide > Use > Flags",
        "Guide > Help",
    ]


def test_code_is_split_at_definitions_with_their_comments():
    found = split(PYTHON, "kiln.py")
    assert [heading for heading, _ in found] == ["", "Kiln", "Kiln > heat", "stop", ""]
    assert found[2][1].startswith("@property")
    assert found[3][1].startswith("# Stops it.")
    assert opening(PYTHON, "kiln.py") == ("", "Drives a kiln.\nDefines Kiln, stop")
    assert opening('"""\nDrives a kiln.\n"""\nimport os\n', "kiln.py") == ("", "Drives a kiln.")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.go", "func (k *Kiln) fire(n int) error {\n}\n"),
        ("a.rs", "pub async fn fire<T>(n: T) {\n}\n"),
        ("a.ts", "export const fire = async (n) => {\n}\n"),
        ("a.java", "  public static void fire(int n) {\n    if (n > 0) {\n    }\n  }\n"),
        ("a.toml", "# a comment\n[fire]\nn = 1\n"),
    ],
)
def test_definitions_in_other_languages(name, text):
    assert [heading for heading, _ in split(text, name)] == ["fire"]


@pytest.mark.parametrize(
    "unit", ["Some words here. ", "茶", "x", "word ", "a\n", "| a | b |\n", "# h\n", "```\n", "[", " "]
)
def test_no_passage_is_too_long(unit):
    assert max(count_tokens(each.text) for each in passages(unit * 4000 + "end")) <= 450


@pytest.mark.parametrize("name", ["a.md", "a.py", "a.rst"])
def test_no_word_is_lost(name):
    rng = random.Random(name)
    marks = [
        "\n",
        "\n\n",
        "\r\n",
        "\n# ",
        "\n## ",
        "\n```\n",
        "\n---\n",
        "\n===\n",
        "\ndef ",
        "():\n",
        ". ",
        " ",
        "\n    ",
    ]
    for _ in range(150):
        words = [f"w{n}x" for n in range(rng.randint(1, 30))]
        text = rng.choice(["", "\ufeff", "# "]) + "".join(word + rng.choice(marks) for word in words)
        found = passages(text, name)
        assert "".join(block.text for block in blocks(text, name)) == text
        assert all(each.text.strip() and each.text in text for each in found)
        assert [word for word in words if word not in str(found)] == []


def test_a_cut_never_halves_a_word_or_a_number():
    for text in ("The fare is 12,500.75 crowns today", "票价是12,500.75元整今天"):
        for size in range(len(text)):
            cut = clip(text, size, len)
            assert len(cut) <= size
            assert ("12" in cut) == ("12,500.75" in cut)
