# One image: a container function for kpt and kustomize, the Argo CD sidecar, and the CronJobs.
# The base can be any Debian 13. Downloads trust the certificate authorities that it trusts.
ARG BASE=debian:trixie-slim

FROM $BASE AS build
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates python3-pip
ENV SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt DENO_TLS_CA_STORE=system
# Set these three to use mirrors.
ARG PIP_INDEX_URL
ARG NPM_CONFIG_REGISTRY
ARG CONDA_CHANNEL=conda-forge

# Debian has neither Deno nor Helm. kustomize and Helm are of the releases that Argo CD 3.5 ships.
COPY scripts/conda-install.py /opt/
RUN pip install --quiet --root-user-action=ignore --target /opt/python deno==2.9.6 py-rattler==0.30.0 \
  && PYTHONPATH=/opt/python python3 /opt/conda-install.py /opt/conda "$CONDA_CHANNEL" \
    kustomize=5.8.1 kubernetes-helm=4.2 \
  && install /opt/python/bin/deno /opt/conda/bin/kustomize /opt/conda/bin/helm /usr/local/bin

WORKDIR /source
COPY . .
RUN deno task install /usr/local && DENO_DIR=/var/cache/precast sh scripts/warm-cache.sh

FROM $BASE
# git, ssh and the certificates are for remote bases and charts. ssh refuses a user with no account.
# When git needs credentials it runs "argocd", which Argo CD mounts under another name.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates git openssh-client \
  && rm -rf /var/lib/apt/lists/* \
  && useradd --system --uid 999 --gid nogroup --home-dir /nonexistent precast \
  && ln -s /var/run/argocd/argocd-cmp-server /usr/local/bin/argocd
COPY --from=build /usr/local/bin /usr/local/bin
COPY --from=build /usr/local/lib/precast /usr/local/lib/precast
COPY --from=build /var/cache/precast /var/cache/precast
ENV DENO_DIR=/var/cache/precast
USER 999
ENTRYPOINT ["precast"]
