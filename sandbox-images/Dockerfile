# Built by set-up (scripts/setup/image.mjs), with the repository's root as its context.
ARG BASE=node:22-bookworm-slim

FROM ${BASE} AS packages
COPY sandbox-images/packages.txt /tmp/packages.txt
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      -o Dpkg::Options::=--force-unsafe-io $(sed 's/#.*//' /tmp/packages.txt) \
 && apt-get clean \
 && rm -rf /var/lib/apt/lists/* /tmp/packages.txt \
 && fc-cache --system-only
# Official Node images give uid 1000 to a user of their own.
RUN if taken=$(id -nu 1000 2>/dev/null); then userdel --remove "$taken"; fi \
 && useradd --uid 1000 --user-group --create-home --shell /bin/bash agent \
 && install -d -o agent -g agent /workspace
USER 1000:1000
ENV HOME=/home/agent LANG=C.UTF-8 PATH=/opt/handiwork/bin:$PATH
WORKDIR /workspace
# Otherwise the first chart in every sandbox waits for matplotlib to index the fonts.
RUN python3 -c "import matplotlib.font_manager"
ENTRYPOINT []
CMD ["/opt/handiwork/start"]

# The toolkit changes far more often than the packages, so it comes last.
FROM packages
COPY dist/toolkit /opt/handiwork
