# Exercism's three images. Its deploy workflow cannot name a target, so `--build-arg TOOL=analyzer` chooses one too.
#
# They run as root, because Exercism's verify scripts mount a folder that only its owner may enter, and name no user.
ARG TOOL=test-runner

# Both are Debian 12, so the binary finds the C library that it was linked with.
ARG BUILD_IMAGE=docker.io/library/rust:1.95.0-slim-bookworm
ARG RUN_IMAGE=docker.io/library/debian:12.12-slim


FROM ${BUILD_IMAGE} AS sources
WORKDIR /src
COPY Cargo.toml Cargo.lock ./
COPY host host
COPY plugins plugins
COPY sdk sdk


# Exercism's containers have no network, so no binary has the `http` feature.
FROM sources AS test-runner-build
RUN cargo build --release --locked --package greenflag --no-default-features


FROM test-runner-build AS analyzer-build
RUN cargo build --release --locked --package greenflag --no-default-features --features analyzer
RUN rustup target add wasm32-unknown-unknown && plugins/build.sh /plugins


FROM ${RUN_IMAGE} AS analyzer
COPY --from=analyzer-build /src/target/release/greenflag /usr/local/bin/greenflag
WORKDIR /opt/analyzer
# A derived image adds its own .wasm files to the first folder. docs/track.md shows how.
ENV GREENFLAG_PLUGIN_DIR=/opt/analyzer/plugins GREENFLAG_PLUGIN_CACHE=/opt/analyzer/cache
COPY bin/analyze.sh bin/run.sh
COPY --from=analyzer-build /plugins/ plugins/
RUN greenflag plugin cache
ENTRYPOINT ["/opt/analyzer/bin/run.sh"]


FROM ${RUN_IMAGE} AS test-runner
COPY --from=test-runner-build /src/target/release/greenflag /usr/local/bin/greenflag
WORKDIR /opt/test-runner
COPY bin/run.sh bin/run.sh
ENTRYPOINT ["/opt/test-runner/bin/run.sh"]


FROM ${RUN_IMAGE} AS representer
COPY --from=test-runner-build /src/target/release/greenflag /usr/local/bin/greenflag
WORKDIR /opt/representer
COPY bin/represent.sh bin/run.sh
ENTRYPOINT ["/opt/representer/bin/run.sh"]


FROM ${TOOL}
