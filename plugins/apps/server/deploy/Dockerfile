# Build from the repository's root:
#   docker build -f plugins/apps/server/deploy/Dockerfile -t stillroom .
FROM python:3.12-slim-bookworm AS build
ARG EXTRAS=server,qdrant,postgres
ENV HF_HOME=/opt/models ORT_DISABLE_TELEMETRY=1 PATH=/opt/stillroom/bin:$PATH
WORKDIR /source
COPY . .
# The one write fetches the default model, so that a container needs no download. The folder is thrown away.
RUN python -m venv /opt/stillroom \
    && pip install --no-cache-dir ".[${EXTRAS}]" \
    && stillroom remember "The model is in the image." --folder /tmp/first \
    && chmod -R a+rX /opt/models

FROM python:3.12-slim-bookworm
ENV HF_HOME=/opt/models PATH=/opt/stillroom/bin:$PATH STILLROOM_FOLDER=/data STILLROOM_KEYS=/run/secrets/keys.toml
RUN useradd --uid 10001 --no-create-home stillroom && install -d -o stillroom -m 700 /data
COPY --from=build /opt /opt
USER 10001
VOLUME /data
EXPOSE 8080
HEALTHCHECK CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8080/health', timeout=5)"]
ENTRYPOINT ["stillroom"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8080"]
