FROM python:3.12-slim

RUN useradd --create-home --uid 10001 recount

WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY app app
COPY migrations migrations
COPY static static
COPY templates templates
RUN pip install --no-cache-dir --constraint constraints.txt .

USER recount
WORKDIR /home/recount
ENV RECOUNT_HOME=/home/recount/data
RUN recount fetch-pipelines

EXPOSE 8000
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz', timeout=5)"]
CMD ["recount", "serve", "--host", "0.0.0.0", "--port", "8000"]
