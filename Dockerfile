# This has never been built; see docs/operations.md.
FROM node:22-bookworm AS build
COPY --from=golang:1.27-bookworm /usr/local/go /usr/local/go
ENV PATH=/usr/local/go/bin:$PATH
WORKDIR /src
COPY . .
RUN make

FROM debian:bookworm-slim
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/* \
    && useradd --system cmend && install -d -o cmend -m 700 /data /cache
COPY --from=build /src/bin/cmend /usr/local/bin/
USER cmend
# clang's machine code depends on the CPU, so it is compiled at the first start and kept in a volume.
ENV XDG_CACHE_HOME=/cache
VOLUME /data /cache
EXPOSE 8080
ENTRYPOINT ["cmend"]
CMD ["serve", "--addr", ":8080", "--data", "/data"]
