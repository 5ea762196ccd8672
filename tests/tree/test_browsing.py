"""Listing, searching by pattern, and tiers."""

import pytest

from stillroom import InputError, NotFoundError, to_json
from stillroom.text import count_tokens
from stillroom_sqlite import rows

TIERS = ("L0", "L1", "L2")


@pytest.fixture
def filled(room):
    room.write("/resources/guide.md", "# Guide\n\nFire the kiln slowly.\n\n## Cooling\n\nWait 12 hours.\n")
    room.write("/resources/src/kiln.py", '"""Drives the kiln."""\n\n\ndef fire(degrees):\n    return degrees\n')
    room.remember("I like oolong", path="viking://user/memories/preferences", id="tea/1")
    return room


def test_ls_lists_directories_documents_and_memories_with_abstracts(filled):
    assert [(node.path, node.kind, node.entries) for node in filled.ls()] == [
        ("/resources", "directory", 2),
        ("/user", "directory", 1),
    ]
    source, guide = filled.ls("/resources")
    assert guide.abstract.startswith("Guide: Fire the kiln slowly.")
    assert "Drives the kiln." in source.abstract
    assert filled.ls("/resources", offset=1, limit=1) == [guide]
    assert to_json(guide)["id"] == filled.get(guide.id).id


@pytest.mark.parametrize("id", ["plain", "a/b", "..", "50%2F", "茶 叶", "a\\b"])
def test_a_listed_path_works_in_read_and_rm(room, id):
    room.remember("I like oolong", path="/user/preferences", id=id)
    [node] = room.ls("/user/preferences")
    assert room.read(node.path) == "I like oolong"
    assert room.rm(node.path).ids == (id,)


def test_a_standard_directory_exists_while_empty_and_another_does_not(room):
    assert room.ls("viking://agent/memories/cases") == []
    assert room.read("/user", "L1") == ""
    with pytest.raises(NotFoundError, match="/nowhere"):
        room.ls("/nowhere")


def test_tree_stops_at_its_depth_and_limit(filled):
    drawn = str(filled.tree(depth=2, limit=1)).splitlines()
    assert [line.split()[0] for line in drawn] == ["/", "resources/", "src/", "…", "…"]


@pytest.mark.parametrize(
    ("pattern", "under", "found"),
    [
        ("**/*.md", "/", ["/resources/guide.md"]),
        ("*.md", "/", []),
        ("*.md", "/resources", ["/resources/guide.md"]),
        ("/resources/**/*.{py,md}", "/", ["/resources/src/kiln.py", "/resources/guide.md"]),
        ("viking://resources/[!g]??", "/", ["/resources/src"]),
        ("/user/*/tea*", "/", ["/user/preferences/tea%2F1"]),
        ("guide(md", "/resources", []),
    ],
)
def test_glob(filled, pattern, under, found):
    assert filled.glob(pattern, under) == found


def test_grep_finds_lines_of_documents_and_memories(filled):
    assert [str(match) for match in filled.grep(r"^wait \d+|OOLONG", ignore_case=True)] == [
        "/resources/guide.md:7: Wait 12 hours.",
        "/user/preferences/tea%2F1:1: I like oolong",
    ]
    assert [match.line for match in filled.grep("fire(", "/resources/src/kiln.py", literal=True)] == [4]
    assert len(filled.grep("kiln", limit=1)) == 1


def test_patterns_that_backtrack_elsewhere_finish(room):
    room.write("/" + "a" * 200, "茶" * 3000 + "a" * 5000 + "!")
    assert room.grep("(a+)+$") == room.glob("*a" * 40 + "b") == []
    [match] = room.grep("茶a")
    assert "茶a" in match.text
    assert len(match.text) < 250


@pytest.mark.parametrize("pattern", ["(", r"(a)\1", "(?=a)", "", "a" * 5000, "(.{0,900}x){1}" * 9, None], ids=range(7))
def test_a_bad_pattern_is_refused(room, pattern):
    with pytest.raises(InputError, match="pattern"):
        room.grep(pattern)


def test_tiers_hold_nothing_superseded_expired_forgotten_or_sensitive(room, clock):
    room.remember("The port is hunter", path="/p/a", key="port")
    room.remember("The port is badger", path="/p/a", key="port")
    room.write("/p/doc.md", "A walrus.")
    room.write("/p/doc.md", "An otter.")
    room.expire(room.remember("A passing heron", path="/p/gone").id)
    room.forget(room.remember("A forgotten ibis", path="/p/a").id)
    room.remember("A hidden jackal", path="/p/private", sensitivity="internal")
    room.remember("A coming lemur", path="/p/a", at="2031-01-01")
    seen = [room.read("/p", tier, max_sensitivity="personal") for tier in TIERS]
    limited = room.within(max_sensitivity="personal")
    seen += [str(limited.tree("/p")), str(limited.grep(".")), str(limited.ls("/p"))]
    for text in seen:
        assert "badger" in text
        assert "otter" in text
        assert not [w for w in ("hunter", "walrus", "heron", "gone", "ibis", "jackal", "private", "lemur") if w in text]
    assert "jackal" in room.read("/p", "L1")


def test_tiers_keep_to_their_sizes(room):
    turns = (
        {"text": f"Shelf {n} holds jar {n * 7}. " * 3, "kind": "turn", "path": f"/big/{n % 9}"} for n in range(500)
    )
    room.remember_many(turns)
    text = "".join(
        f"# Part {n}\n\n" + f"Step {n} takes care. It is never rushed at stage {n}. " * 9 + "\n\n" for n in range(40)
    )
    room.write("/big/manual.md", text)
    for path in ("/", "/big", "/big/3", "/big/manual.md"):
        assert 0 < count_tokens(room.read(path, "L0")) <= 100
        assert 500 < count_tokens(room.read(path, "L1")) <= 2000
        for budget in (0, 7, 60, 400):
            assert count_tokens(room.read(path, budget=budget)) <= budget
    assert "# Part 39\nStep 39" in room.read("/big/manual.md", "L1")
    with pytest.raises(InputError, match="L0, L1, L2"):
        room.read("/", "L3")


def test_decay_decides_a_memorys_room_in_an_overview(room, clock):
    text = "The van was parked in bay nine, behind the bakery. The attendant gave us a ticket for the whole afternoon."
    room.remember(text, path="/notes", kind="turn")
    assert text in room.read("/notes", "L1")
    clock.advance(days=60)
    assert "van" in room.read("/notes", "L1")
    assert "attendant" not in room.read("/notes", "L1")
    clock.advance(days=3000)
    assert room.read("/notes", "L1").startswith("… 1 more")
    assert text in room.read("/notes")


def test_a_write_reads_no_more_in_a_large_directory(room, monkeypatch):
    read, to_record = [], rows.to_record
    monkeypatch.setattr(rows, "to_record", lambda data: read.append(data) or to_record(data))

    def cost(name):
        read.clear()
        room.write(f"/d/{name}.md", "The kiln is new.")
        return len(read)

    cost("first")
    small = cost("second")
    room.remember_many({"text": f"Jar {n}", "kind": "turn", "path": "/d"} for n in range(300))
    assert cost("third") == small > 0
