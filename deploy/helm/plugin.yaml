# Helm 4 takes a post-renderer only as a plugin. This one runs the `precast` on your PATH.
apiVersion: v1
type: postrenderer/v1
name: precast
version: 0.2.0
runtime: subprocess
runtimeConfig:
  platformCommand:
    - command: sh
      args: ["${HELM_PLUGIN_DIR}/post-render.sh"]
