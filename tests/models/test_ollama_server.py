"""A real Ollama server, with models imported from the hub."""

from pathlib import Path

import pytest
from support.programs import free_port, running

from stillroom import Stillroom
from stillroom.errors import ModelError
from stillroom.records import Record
from stillroom.testing.embedder import EmbedderContract
from stillroom.text import count_tokens
from stillroom_ollama.compressor import OllamaCompressor
from stillroom_ollama.embedder import OllamaEmbedder
from stillroom_ollama.extractor import OllamaExtractor
from stillroom_onnx.embedder import OnnxEmbedder
from stillroom_openai.embedder import OpenAIEmbedder

pytestmark = pytest.mark.services

FILES = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json"]
MODELS = {
    "minilm": ("sentence-transformers/all-MiniLM-L6-v2", [*FILES, "modules.json", "1_Pooling/config.json"]),
    "smol": ("HuggingFaceTB/SmolLM2-135M-Instruct", FILES),
}


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    from huggingface_hub import hf_hub_download
    from ollama import Client

    folder, port = tmp_path_factory.mktemp("ollama"), free_port()
    settings = {"HOME": str(folder), "OLLAMA_MODELS": str(folder), "OLLAMA_HOST": f"127.0.0.1:{port}"}
    with running(["ollama", "serve"], port, folder, OLLAMA_NO_CLOUD="1", **settings):
        with Client(f"http://127.0.0.1:{port}") as client:
            for name, (repository, files) in MODELS.items():
                blobs = {file: client.create_blob(Path(hf_hub_download(repository, file))) for file in files}
                client.create(name, files=blobs)
        yield f"http://127.0.0.1:{port}"


class TestOllama(EmbedderContract):
    @pytest.fixture
    def plugin(self, url):
        return OllamaEmbedder(url=url, model="minilm")


class TestOpenAI(EmbedderContract):
    @pytest.fixture
    def plugin(self, url):
        return OpenAIEmbedder(url=f"{url}/v1", model="minilm", window=1000)


def test_agrees_with_the_same_model_in_onnx(url):
    texts = ["Nadia is allergic to penicillin"]
    assert (
        OllamaEmbedder(url=url, model="minilm").embed(texts, "query")[0] @ OnnxEmbedder().embed(texts, "query")[0]
        > 0.99
    )


def test_a_missing_model_is_named_with_the_remedy(url):
    with pytest.raises(ModelError, match="ollama pull absent"):
        OllamaEmbedder(url=url, model="absent").embed(["tea"], "query")


def test_remembers_and_recalls(url, tmp_path):
    with Stillroom(tmp_path, config={"embedder": {"use": "ollama", "url": url, "model": "minilm"}}) as room:
        wanted = room.remember("Nadia is allergic to penicillin")
        room.remember("Teo rides a bicycle to work")
        assert room.recall("Which antibiotic must we avoid?").hits[0].id == wanted.id


def test_compresses_within_the_budget(url):
    text = "The ferry to Turku leaves at 9 from the north pier. " + "Tickets are sold on board. " * 12
    assert 0 < count_tokens(OllamaCompressor(url=url, model="smol").compress(text, 24, "ferry", count_tokens)) <= 24


def test_the_server_accepts_the_extractors_schema(url):
    """A model this small may find no fact, but whatever it gives must parse and cite the turn."""
    turn = Record(id="t", kind="turn", speaker="Lio", text="I moved to Turku last year.")
    assert {fact["source"] for fact in OllamaExtractor(url=url, model="smol").extract([turn])} <= {"t"}
