FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY . .
# Options of `npm run bundle`; see docs/install.md.
ARG BUNDLE_OPTIONS=
RUN npm run bundle -- --out bundle.tar $BUNDLE_OPTIONS \
  && mkdir bundle && tar -xf bundle.tar -C bundle --strip-components=1 \
  && bundle/install /opt/milbench

FROM debian:bookworm-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends curl openssh-client procps \
  && rm -rf /var/lib/apt/lists/* \
  && useradd --uid 10001 --home-dir /var/lib/milbench --create-home milbench
COPY --from=build /opt/milbench /opt/milbench
ENV PATH=/opt/milbench/bin:$PATH MILBENCH_HOME=/var/lib/milbench MILBENCH_HOST=0.0.0.0
USER 10001
WORKDIR /var/lib/milbench
RUN milbench --version
VOLUME /var/lib/milbench
EXPOSE 3000
HEALTHCHECK --start-period=60s CMD curl --fail --silent --noproxy '*' "http://127.0.0.1:${PORT:-3000}/api/health"
CMD ["milbench", "serve"]
