import os
import subprocess
import sys

import pytest
from support.programs import closed_port

from stillroom import Stillroom, calibration
from stillroom.errors import ConfigError, ModelError
from stillroom.records import Record
from stillroom.testing.embedder import EmbedderContract
from stillroom.testing.ranker import RankerContract
from stillroom.values import Pair, Verdict
from stillroom_transformers.embedder import TransformersEmbedder
from stillroom_transformers.ranker import CrossEncoderRanker
from stillroom_transformers.resolver import NliResolver

pytestmark = pytest.mark.torch


@pytest.fixture(scope="module")
def embedder():
    return TransformersEmbedder()


@pytest.fixture(scope="module")
def ranker():
    return CrossEncoderRanker(scripts=("latin", "han", "other"))


def pair(older, newer, closeness=0.8):
    return Pair(Record(id="a", text=older), Record(id="b", text=newer), closeness, closeness)


class TestContract(EmbedderContract):
    tolerance = 0

    @pytest.fixture
    def plugin(self, embedder):
        return embedder


class TestRankerContract(RankerContract):
    reranks = True

    @pytest.fixture
    def plugin(self, ranker):
        return ranker


def test_the_default_model_reads_every_script(embedder):
    assert calibration.measure(lambda texts: embedder.embed(texts, "document"))[1] == ("latin", "han", "other")


def test_once_cached_it_makes_no_request(embedder):
    embedder.embed(["tea"], "query")
    code = (
        "import sys; seen = []; sys.addaudithook(lambda event, _: event == 'socket.connect' and seen.append(1));"
        "from stillroom_transformers.embedder import TransformersEmbedder as E;"
        "E().embed(['tea'], 'query'); print(seen)"
    )
    with closed_port() as port:
        variables = os.environ | {"HF_ENDPOINT": f"http://127.0.0.1:{port}"}
        assert subprocess.run([sys.executable, "-c", code], env=variables, capture_output=True).stdout == b"[]\n"


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(ModelError, match=r"could not load .*absent"):
        TransformersEmbedder(model=str(tmp_path / "absent")).embed(["tea"], "query")


def test_the_cross_encoder_lifts_the_answer_over_a_look_alike(tmp_path):
    def first(ranker):
        with Stillroom(tmp_path, config={"ranker": ranker}) as room:
            room.remember("Many people ask how tall the lighthouse is.", id="echo")
            room.remember("Built in 1871 from local granite, the lighthouse stands 38 metres tall.", id="answer")
            return room.recall("How tall is the lighthouse?").hits[0].id

    assert first([{"use": "vector"}]) == "echo"
    assert first([{"use": "vector"}, {"use": "transformers", "weight": 1.0}]) == "answer"


def test_nli_links_contradictions_and_keeps_earlier_verdicts():
    settled = Verdict("replaces", "a changed value")
    pairs = [
        pair("Nadia eats meat every day.", "Nadia is a strict vegetarian."),
        pair("Nadia is a vegetarian.", "Nadia eats no meat."),
        pair("Teo lives in Porto.", "Teo lives in Ghent."),
        pair("The door is red.", "The cat is asleep.", closeness=0.1),
        pair("Locker 41 holds the spare keys.", "Locker 42 holds the spare keys."),
        pair("Farid eats meat every day.", "Nadia is a strict vegetarian."),
    ]
    verdicts = NliResolver(depth=6).resolve(pairs, [None, None, settled, None, None, None])
    assert verdicts[0].relation == "rivals"
    assert verdicts[1:] == [None, settled, None, None, None]


def test_a_model_of_the_wrong_kind_is_refused():
    with pytest.raises(ConfigError, match="NLI"):
        NliResolver(model=CrossEncoderRanker().model).resolve([pair("The soup is hot.", "It has gone cold.")], [None])
