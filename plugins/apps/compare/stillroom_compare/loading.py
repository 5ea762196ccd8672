"""Reading files of cases, and telling their formats apart."""

import csv
import json
import zipfile
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from stillroom import InputError
from stillroom_compare import jsonl, published
from stillroom_compare.cases import Case, Data

SAMPLE = Path(__file__).with_name("sample.jsonl")

_Place = Path | zipfile.Path
_FORMATS = "a .jsonl file of cases, LoCoMo's or LongMemEval's .json, or a BEIR folder, .zip or qrels .tsv"


def load(files: Sequence[Path], first: int | None = None) -> Data:
    """Read these files, or else the sample, keeping only the `first` cases of each."""
    reader = _Reader()
    cases: list[Case] = []
    for file in files or [SAMPLE]:
        try:
            found = [case for case in reader.cases(file) if case.questions or case.pairs]
        except InputError as error:
            raise InputError(f"{file}: {error}") from None
        except OSError as error:
            raise InputError(f"Cannot read {error.filename or file}. Give {_FORMATS}.") from None
        except (
            KeyError,
            TypeError,
            ValueError,
            AttributeError,
            RecursionError,
            csv.Error,
            zipfile.BadZipFile,
        ) as error:
            fault = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
            raise InputError(f"{file} is not as expected: {fault}. Give {_FORMATS}, in UTF-8.") from None
        if not found:
            raise InputError(f"{file} holds no question and no labelled pair. See docs/comparing.md for the format.")
        cases += found[:first]
    names: set[str] = set()
    for case in cases:
        if case.name in names:
            raise InputError(f"Two cases are named {case.name!r}. Rename one, or compare them separately.")
        names.add(case.name)
    return Data(
        ", ".join(file.name for file in files) or "the sample", reader.hash.hexdigest(), cases, (*reader.remarks,)
    )


class _Reader:
    def __init__(self) -> None:
        self.hash = sha256()
        self.remarks: list[str] = []

    def cases(self, file: Path) -> list[Case]:
        suffix = file.suffix.lower()
        if file.is_dir():
            return self._beir(file.absolute(), "test.tsv")
        if suffix == ".tsv":
            return self._beir(file.absolute().parent.parent, file.name)
        if suffix == ".zip":
            with zipfile.ZipFile(file) as archive:
                corpus = {Path(name).name: name for name in archive.namelist()}["corpus.jsonl"]
                return self._beir(zipfile.Path(archive, corpus.removesuffix("corpus.jsonl")), "test.tsv")
        if suffix == ".jsonl":
            return jsonl.read(self._lines(file), file.stem, self.remarks)
        rows = json.loads(self._text(file))
        if not isinstance(rows, list) or not rows:
            raise ValueError("it is not a list")
        if "haystack_sessions" in rows[0]:
            return published.longmemeval(rows, self.remarks)
        if "qa" in rows[0]:
            return published.locomo(rows, self.remarks)
        return jsonl.read(enumerate(rows, 1), file.stem, self.remarks)

    def _beir(self, folder: _Place, split: str) -> list[Case]:
        corpus, queries = ([row for _, row in self._lines(folder / f"{name}.jsonl")] for name in ("corpus", "queries"))
        rows = list(csv.reader(self._text(folder / "qrels" / split).splitlines(), delimiter="\t"))
        return published.beir(folder.name or "corpus", corpus, queries, filter(None, rows[1:]), self.remarks)

    def _text(self, file: _Place) -> str:
        self.hash.update(content := file.read_bytes())
        return content.decode("utf-8-sig")

    def _lines(self, file: _Place) -> Iterator[tuple[int, Any]]:
        for number, line in enumerate(self._text(file).split("\n"), 1):
            try:
                if line.strip():
                    yield number, json.loads(line)
            except json.JSONDecodeError as error:
                raise InputError(f"line {number} of {file.name} is not JSON: {error.msg}.") from None
