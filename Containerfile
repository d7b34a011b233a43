# The GitHub App. This file has not been built: no container engine was at hand.
FROM docker.io/library/python:3.13-slim
RUN apt-get update && apt-get install --yes --no-install-recommends git && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml README.md LICENSE /src/
COPY viber_gh /src/viber_gh
COPY templates /src/templates
ARG EXTRAS=app
RUN pip install --no-cache-dir "/src[$EXTRAS]" && rm -rf /src

RUN useradd --uid 10001 --create-home viber && install -d -o viber -m 700 /data
USER viber
ENV VIBER_GH_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["viber-gh", "app"]
CMD ["serve", "--host", "0.0.0.0"]
