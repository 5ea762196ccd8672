import asyncio
import random
import threading

import pytest
from langchain_core.documents import Document
from langgraph.graph import START, StateGraph
from langgraph.store.base import GetOp, PutOp
from langgraph.store.memory import InMemoryStore
from support.agents import examples
from support.fakes import HashEmbedder

from stillroom import InputError, NotFoundError, Stillroom
from stillroom.aio import Async
from stillroom.text import count_tokens
from stillroom_langgraph.compressor import StillroomCompressor
from stillroom_langgraph.retriever import StillroomRetriever
from stillroom_langgraph.store import StillroomStore


@pytest.fixture(autouse=True)
def no_tracing(monkeypatch):
    monkeypatch.setenv("LANGSMITH_TRACING", "false")


@pytest.fixture
def store(room):
    return StillroomStore(room)


def test_the_guide(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(examples("langgraph.md", "python")), names := {"__name__": __name__})
    assert names["graph"].store is names["store"]


@pytest.mark.parametrize("under", ["/langgraph", "/"])
def test_it_answers_as_langgraphs_own_store_does(room, under):
    draw, stores = random.Random(under), (StillroomStore(room, under=under), InMemoryStore())
    labels = ["a", "b", "a/b", "a%2Fb", "é", "e\u0301", "\\\n"]
    keys = ["a", "b", "", "..", "a.item", "x/y"]
    filters = [None, {"n": 1}, {"n": {"$gte": 1, "$ne": 2}}, {"deep": {"tags": ["x"]}}]

    def plain(item):
        return item and (item.namespace, item.key, item.value)

    for _ in range(120):
        namespace, key = tuple(draw.choices(labels, [4, 4, 1, 1, 1, 1, 1], k=draw.randint(1, 2))), draw.choice(keys)
        value = {"n": draw.choice([0, 1, 2]), "deep": {"tags": draw.choice([["x"], []]), "none": None}}
        index, wanted, deletes = draw.choice([None, False, ["n"]]), draw.choice(filters), draw.random() < 0.3
        for each in stores:
            each.delete(namespace, key) if deletes else each.put(namespace, key, value, index=index)
        ours, theirs = (
            (plain(each.get(namespace, key)), sorted(map(plain, each.search(namespace[:1], filter=wanted, limit=99))))
            for each in stores
        )
        assert ours == theirs
    held = InMemoryStore()
    for item in stores[1].search((), limit=999):
        held.put(item.namespace, item.key, item.value)
    for options in ({}, {"prefix": ("a",)}, {"suffix": ("*", "b")}, {"max_depth": 1, "offset": 1, "limit": 3}):
        assert stores[0].list_namespaces(**options) == held.list_namespaces(**options)


def test_search_ranks_current_values_within_the_namespace_and_the_filter(store):
    for n in range(30):
        store.put(("u",), f"tea{n}", {"note": f"oolong tea {n}", "mine": False})
    store.put(("u",), "mine", {"note": "A long note that names tea once, among bicycles and trains", "mine": True})
    store.put(("u",), "moved", {"note": "oolong oolong"})
    store.put(("u",), "moved", {"note": "bicycle"})
    store.put(("u2",), "other", {"note": "oolong tea"})
    assert [item.key for item in store.search(("u",), query="oolong tea", filter={"mine": True}, limit=1)] == ["mine"]
    pages = [store.search(("u",), query="oolong tea", limit=10, offset=offset) for offset in (0, 10, 20)]
    assert sorted(item.key for page in pages for item in page) == sorted(f"tea{n}" for n in range(30))


def test_times_history_and_deletion(store, room, clock):
    store.put(("u",), "k", {"city": "Porto"})
    first = store.get(("u",), "k")
    store.put(("u",), "k", {"city": "Ghent"})
    second = store.get(("u",), "k")
    assert (second.created_at, second.updated_at > first.updated_at) == (first.created_at, True)
    assert [memory.text for memory in room.memories()] == ["city: Porto", "city: Ghent"]
    assert store.batch([PutOp(("u",), "k", None), GetOp(("u",), "k")]) == [None, second]
    assert room.memories() == []


@pytest.mark.parametrize("value", [{"x": "a" * 20_000}, {"x": object()}, {"x": float("nan")}], ids=range(3))
def test_a_value_that_cannot_be_kept_is_refused(store, value):
    store.put(("u",), "k", {"x": 1})
    with pytest.raises(InputError):
        store.put(("u",), "k", value)
    assert store.get(("u",), "k").value == {"x": 1}


def test_all_three_work_in_an_async_graph(room, store):
    room.remember("The kettle is blue", path="/home")
    room.remember("The kettle at work is red", path="/work")
    retriever, compressor = StillroomRetriever(room=room), StillroomCompressor(room=room)

    async def answer(state, runtime):
        found = await retriever.ainvoke(state["question"], under="/home")
        [kept] = await compressor.acompress_documents([*found, *found, Document(" ")], state["question"])
        await runtime.store.aput(("answers",), "last", {"text": kept.page_content, "path": kept.metadata["path"]})

    graph = StateGraph(dict).add_node(answer).add_edge(START, "answer").compile(store=store)
    asyncio.run(graph.ainvoke({"question": "kettle"}))
    assert store.get(("answers",), "last").value == {"text": "The kettle is blue", "path": "/home"}


def test_a_misplaced_option_is_an_error(room):
    with pytest.raises(ValueError, match="under"):
        StillroomRetriever(room=room, under="/home")


def test_the_compressor_meets_its_budget_and_leaves_its_input_alone(room):
    documents = [Document(" ".join(f"Valve {n}{k} is shut." for k in range(40)), id=str(n)) for n in range(3)]
    kept = StillroomCompressor(room=room, options={"budget": 90}).compress_documents(documents, "valve")
    assert 0 < sum(count_tokens(each.page_content) for each in kept) <= 90
    assert all(len(documents[int(each.id)].page_content) > len(each.page_content) for each in kept)


def test_async_calls_leave_the_event_loop_free(tmp_path):
    threads = set()

    def counter(text):
        threads.add(threading.current_thread())
        return len(text)

    async def use():
        async with Async(Stillroom(tmp_path, config={"embedder": HashEmbedder()}, count_tokens=counter)) as memory:
            ines = await memory.within("ines")
            await ines.remember("The kettle is blue")
            assert (ines.space, "blue" in (await ines.recall("kettle")).text) == ("ines", True)
            assert isinstance(await ines.dump(), list)
            with pytest.raises(NotFoundError):
                await memory.get("missing")

    asyncio.run(use())
    assert threads
    assert threading.current_thread() not in threads
