"""What operators see: a log line, Prometheus metrics and OpenTelemetry spans. None holds a memory's text."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from time import perf_counter, time_ns
from typing import TYPE_CHECKING

from attrs import frozen
from opentelemetry.trace import Span, SpanKind, StatusCode
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from stillroom import hookimpl
from stillroom.values import Event
from stillroom_server.failures import failure, log, log_without_message

if TYPE_CHECKING:
    from opentelemetry.sdk.trace import TracerProvider

_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
_STAGED = ("recalled", "remembered")
"""The events whose details are the milliseconds of each stage, in order."""
_METHODS = ("GET", "HEAD", "POST", "DELETE")
_CLIENT_LEFT = 499


def exporting_to(endpoint: str) -> TracerProvider:
    """Return a provider that sends its spans to an OTLP/HTTP collector."""
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.resources import OTELResourceDetector, Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    resource = Resource.create({"service.name": "stillroom"}).merge(OTELResourceDetector().detect())
    provider = TracerProvider(resource=resource)
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(f"{endpoint.rstrip('/')}/v1/traces")))
    return provider


class Monitor:
    """An observer plugin. No label names a space, so one tenant's key learns nothing of another."""

    def __init__(self, tracing: TracerProvider | None) -> None:
        self._tracing = tracing
        self._tracer = tracing.get_tracer("stillroom") if tracing else None
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter("stillroom_requests", "Requests answered.", ["route", "status"], registry=registry)
        self.active = Gauge("stillroom_active_requests", "Requests under way.", registry=registry)
        self.latency = Histogram(
            "stillroom_request_seconds", "Time to answer.", ["route"], buckets=_SECONDS, registry=registry
        )
        self._stages = Histogram(
            "stillroom_stage_seconds", "Time in each stage.", ["stage"], buckets=_SECONDS, registry=registry
        )
        self._memories = Counter("stillroom_memories", "Memories, by what befell them.", ["event"], registry=registry)

    @hookimpl
    def observe(self, events: Sequence[Event]) -> None:
        for event in events:
            self._memories.labels(event.name).inc(len(event.ids))
            if event.name in _STAGED:
                self.time({stage: ms for stage, ms in event.details.items() if isinstance(ms, float)})

    @hookimpl
    def close(self) -> None:
        if self._tracing:
            self._tracing.shutdown()

    def request_span(self, scope: Scope) -> AbstractContextManager[Span | None]:
        if self._tracer is None:
            return nullcontext()
        parent = TraceContextTextMapPropagator().extract(Headers(scope=scope))
        return self._tracer.start_as_current_span(
            "request", parent, SpanKind.SERVER, record_exception=False, set_status_on_exception=False
        )

    def time(self, stages: dict[str, float]) -> None:
        """Record stages, in milliseconds, that have just ended one after another."""
        start = time_ns() - int(sum(stages.values()) * 1e6)
        for stage, milliseconds in stages.items():
            self._stages.labels(stage).observe(milliseconds / 1e3)
            if self._tracer:
                end = start + int(milliseconds * 1e6)
                self._tracer.start_span(stage, start_time=start).end(end)
                start = end


@frozen
class Watch:
    """ASGI middleware that reports each request by its route, never by its URL, which may hold a query."""

    app: ASGIApp
    monitor: Monitor

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        status, start = _CLIENT_LEFT, perf_counter()

        async def note_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        with self.monitor.active.track_inprogress(), self.monitor.request_span(scope) as span:
            try:
                await self.app(scope, receive, note_status)
            except Exception as error:  # noqa: BLE001  (The ASGI server would log its message.)
                log_without_message(error)
                if status == _CLIENT_LEFT:
                    await failure(500, "A fault in Stillroom. The server's log says where.")(
                        scope, receive, note_status
                    )
            return self._report(scope, status, perf_counter() - start, span)

    def _report(self, scope: Scope, status: int, seconds: float, span: Span | None) -> None:
        route = getattr(scope.get("route"), "path", "other")
        method = scope["method"] if scope["method"] in _METHODS else "OTHER"
        self.monitor.requests.labels(route, status).inc()
        self.monitor.latency.labels(route).observe(seconds)
        key = scope["caller"].key.name if "caller" in scope else "-"
        log.info("%s %s %d %.1fms key=%s", method, route, status, seconds * 1e3, key)
        if span:
            span.update_name(f"{method} {route}")
            span.set_attributes(
                {"http.request.method": method, "http.route": route, "http.response.status_code": status}
            )
            if status >= 500:
                span.set_status(StatusCode.ERROR)
