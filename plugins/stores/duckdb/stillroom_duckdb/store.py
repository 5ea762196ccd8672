"""Records in one DuckDB file, which processes take turns to open."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from attrs import define, field
from attrs.validators import gt

from stillroom import hookimpl, option
from stillroom.errors import StoreError
from stillroom.filters import Filter
from stillroom.folders import make_private
from stillroom.records import Entry, Vectors
from stillroom.remote.layout import SEARCHABLE, Row, to_json
from stillroom.remote.lease import Lease
from stillroom.remote.service import MARK, Guard, check_mark
from stillroom.remote.sql import COLUMNS, SqlStore, Values

FILE = "stillroom.duckdb"
SETTINGS: dict[str, Any] = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
TYPES = COLUMNS | {"vector": "FLOAT[]"}


@define(eq=False, slots=False, kw_only=True)
class DuckDBStore(SqlStore):
    """Every search is an exact scan, in the engine."""

    timeout: float = option(30.0, "Seconds to wait for another process to finish an operation.", validator=gt(0))

    placeholder = "${}"
    vector_out = "vector"
    relation = "records"

    _file: Path = field(init=False, repr=False)
    _lease: Lease = field(init=False, repr=False)
    _guard: Guard = field(init=False, repr=False)
    _connection: Any = field(init=False, repr=False)
    _is_writing: bool = field(init=False, repr=False, default=False)

    def open(self, folder: Path) -> None:
        self._file = make_private(make_private(folder) / "duckdb") / FILE
        self._guard = Guard(f"the duckdb store at {self._file}")
        self._lease = Lease(self._file, self.timeout, self._start, lambda: self._guard(self._connection.close))
        with self._lease.held():
            pass

    def _start(self) -> None:
        import duckdb

        self._connection = self._guard(lambda: duckdb.connect(self._file, config=SETTINGS))
        try:
            self._guard(self._prepare)
        except StoreError:
            self._connection.close()
            raise

    def _prepare(self) -> None:
        execute = self._connection.execute
        execute("SET enable_progress_bar = false")
        if marks := dict(execute("SELECT table_name, comment FROM duckdb_tables()").fetchall()):
            check_mark(str(self._file), marks.get("records"))
        else:
            columns = ", ".join(f'"{name}" {type}' for name, type in TYPES.items())
            execute(f"BEGIN; CREATE TABLE records ({columns}); COMMENT ON TABLE records IS '{MARK}'; COMMIT")

    @hookimpl
    def close(self) -> None:
        if hasattr(self, "_lease"):
            self._lease.release()

    def reading(self) -> AbstractContextManager[object]:
        return self._lease.held()

    @contextmanager
    def writing(self) -> Iterator[None]:
        with self._lease.held():
            if self._is_writing:
                yield
                return
            self.run("BEGIN", {})
            self._is_writing = True
            try:
                yield
                self.run("COMMIT", {})
            except BaseException:
                # A commit that fails has already rolled back.
                with suppress(StoreError):
                    self.run("ROLLBACK", {})
                raise
            finally:
                self._is_writing = False

    def run(self, statement: str, values: Values, space: str | None = None) -> list[tuple[Any, ...]]:
        with self._lease.held():
            return self._guard(lambda: list(self._connection.execute(statement, values).fetchall()))

    def among(self, column: str, name: str) -> str:
        # A join on the members, where ANY would search the list for every row.
        return f"{column} IN (SELECT unnest({self.array(name)}))"

    def replace(self, space: str, rows: Sequence[Row]) -> None:
        self.run(f"DELETE FROM records WHERE {self.among('id', 'ids')}", {"ids": ",".join(row["id"] for row in rows)})
        self.run(
            f"INSERT INTO records SELECT unnest(from_json($rows, '{to_json([TYPES])}'), max_depth := 2)",
            {"rows": to_json(rows)},
        )

    def to_vector(self, value: Any) -> Vectors:
        return np.array(value, np.float32)

    def nearest(self, space: str, where: Filter, vector: Vectors, limit: int) -> Sequence[Entry]:
        condition, values = self.condition(space, where, [SEARCHABLE])
        # CASE keeps vectors of other sizes from the product, in whatever order the plan filters.
        product = f"CASE WHEN size = {len(vector)} THEN list_inner_product(vector, $vector::FLOAT[]) END"
        best = f"SELECT rowid FROM records WHERE {condition} AND size = {len(vector)} ORDER BY {product} DESC, id"
        statement = f"SELECT body, vector FROM records WHERE rowid IN ({best} LIMIT {int(limit)})"
        return self.to_entries(self.run(statement, values | {"vector": to_json(vector.tolist())}))

    def tidy(self) -> None:
        """Copy the records to a new file, since deleted text outlives CHECKPOINT and VACUUM."""
        with self._lease.held():
            if not self._is_writing:
                try:
                    self._guard(self._rewrite)
                finally:
                    self._connection.close()
                    self._start()

    def _rewrite(self) -> None:
        fresh = self._file.with_name(f"{FILE}.new")
        for leftover in self._file.parent.glob(f"{fresh.name}*"):
            leftover.unlink()
        quoted = str(fresh).replace("'", "''")
        self._connection.execute(f"CHECKPOINT; ATTACH '{quoted}' AS fresh; COPY FROM DATABASE stillroom TO fresh")
        self._connection.execute("DETACH fresh")
        self._connection.close()
        fresh.replace(self._file)
