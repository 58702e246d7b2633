# Keep both on one Debian release: the binary needs a glibc as new as its builder's.
ARG BUILDER=rust:1.95-trixie
ARG RUNTIME=gcr.io/distroless/cc-debian13:nonroot

FROM ${BUILDER} AS build
ARG CARGO_FLAGS
WORKDIR /source
COPY . .
RUN cargo install --locked --path . $CARGO_FLAGS --root /out && mkdir /out/data

FROM ${RUNTIME}
COPY --from=build /out/bin/melonpit /usr/local/bin/melonpit
# A new volume takes its owner from this folder.
COPY --from=build --chown=65532:65532 /out/data /data
USER 65532:65532
# With no database named, the server keeps a SQLite file in its working folder.
WORKDIR /data
VOLUME /data
ENV MELONPIT_LISTEN=0.0.0.0:8080 MELONPIT_PUBLISHED_AT=8080 MELONPIT_TABLES=/data/tables
# A backup of Postgres is drafted in the temporary folder, and compose makes all but /data read-only.
ENV TMPDIR=/data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["melonpit", "health"]
ENTRYPOINT ["melonpit"]
