# One image: a container function for kpt and kustomize, and the Argo CD sidecar.
FROM golang:1.25 AS kustomize
RUN CGO_ENABLED=0 GOBIN=/out go install sigs.k8s.io/kustomize/kustomize/v5@v5.8.1

FROM denoland/deno:bin-2.9.6 AS deno

FROM debian:trixie-slim AS base
COPY --from=deno /deno /usr/local/bin/deno

FROM base AS build
WORKDIR /source
COPY . .
RUN deno task install /out

FROM base
# git, ssh and the certificates are only for kustomize's remote bases. ssh refuses a user with no
# account. When git needs credentials it runs "argocd", which Argo CD mounts under another name.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates git openssh-client \
  && rm -rf /var/lib/apt/lists/* \
  && useradd --system --uid 999 --gid nogroup --home-dir /nonexistent precast \
  && ln -s /var/run/argocd/argocd-cmp-server /usr/local/bin/argocd
COPY --from=kustomize /out/kustomize /usr/local/bin/kustomize
COPY --from=build /out /usr/local
USER 999
ENTRYPOINT ["precast"]
