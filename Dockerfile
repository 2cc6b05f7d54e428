# Any Debian-like base will do that has python3, 3.11 or later, with its venv module.
ARG BASE=python:3.11-slim
FROM ${BASE}

COPY . /src
RUN python3 -m venv /opt/foosking \
    && /opt/foosking/bin/pip install --no-cache-dir /src \
    && useradd --uid 10001 --create-home foosking \
    && install -d -o foosking -g foosking /data

# matplotlib's cache goes where any user can write, and stays out of the volume.
ENV PATH=/opt/foosking/bin:$PATH MPLCONFIGDIR=/tmp/matplotlib
USER 10001
# The database is foosking.db in the working folder.
WORKDIR /data
VOLUME /data

ENTRYPOINT ["foosking"]
CMD ["run"]
