apiVersion: eno.azure.io/v1
kind: Synthesizer
metadata:
  name: tenant
spec:
  image: docker.io/library/busybox:1.37 # a local run does not use it
  refs:
    - key: plan
      resource:
        version: v1
        kind: ConfigMap
  # Inline, so that it works from whichever directory kpt, kustomize or precast runs it in.
  command:
    - sh
    - -euc
    - |
      input=$(cat)
      plan() { printf '%s\n' "$input" | sed -n "s/.*\"$1\":\"\([^\"]*\)\".*/\1/p"; }
      cpu=$(plan cpu)
      memory=$(plan memory)
      if [ -z "$cpu" ] || [ -z "$memory" ]; then
        echo '{"results": [{"severity": "error", "message": "the plan needs cpu and memory"}]}'
        exit
      fi

      cat <<JSON
      {
        "apiVersion": "config.kubernetes.io/v1",
        "kind": "ResourceList",
        "items": [
          {
            "apiVersion": "v1",
            "kind": "ResourceQuota",
            "metadata": {"name": "$COMPOSITION_NAME", "namespace": "$COMPOSITION_NAMESPACE"},
            "spec": {"hard": {"requests.cpu": "$cpu", "requests.memory": "$memory"}}
          },
          {
            "apiVersion": "rbac.authorization.k8s.io/v1",
            "kind": "RoleBinding",
            "metadata": {"name": "$COMPOSITION_NAME", "namespace": "$COMPOSITION_NAMESPACE"},
            "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "edit"},
            "subjects": [{"apiGroup": "rbac.authorization.k8s.io", "kind": "Group", "name": "$TEAM"}]
          }
        ]
      }
      JSON
