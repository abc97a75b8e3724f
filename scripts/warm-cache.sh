#!/bin/sh
# Fills $DENO_DIR with precast's compiled code, for an image in which Deno can read it but not write.
set -eu

precast --help >/dev/null

# This loads the Kubernetes client, and stops at the missing key before it connects to anything.
kubeconfig=$(mktemp)
cat >"$kubeconfig" <<END
current-context: none
contexts: [{name: none, context: {cluster: none, user: none}}]
clusters: [{name: none, cluster: {server: "https://localhost"}}]
users: [{name: none, user: {client-key: missing.key}}]
END
precast prune --kubeconfig "$kubeconfig" 2>&1 | grep -q missing.key
rm "$kubeconfig"

# Last, since Deno keeps its own modules for one set of V8 flags, and these runs are the shortest.
echo '{"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList", "items": []}' |
  precast snapshot >/dev/null
