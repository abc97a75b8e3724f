apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
spec:
  template:
    spec:
      containers:
        - name: argocd-repo-server
          # The socket on which git, in the sidecar, asks for a repository's credentials.
          env:
            - { name: ARGOCD_ASK_PASS_SOCK, value: /var/run/askpass/askpass.sock }
          volumeMounts:
            - { name: precast-askpass, mountPath: /var/run/askpass }
        - name: precast
          image: precast # set your own under "images"
          command: [/var/run/argocd/argocd-cmp-server]
          env:
            - { name: ARGOCD_ASK_PASS_SOCK, value: /var/run/askpass/askpass.sock }
          # Enough for the server and one render of 10,000 objects. Each render adds its own, so no limit.
          resources:
            requests: { cpu: 100m, memory: 320Mi }
          securityContext:
            runAsNonRoot: true
            runAsUser: 999
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
            seccompProfile: { type: RuntimeDefault }
          volumeMounts:
            - { name: var-files, mountPath: /var/run/argocd }
            - { name: plugins, mountPath: /home/argocd/cmp-server/plugins }
            - name: precast-plugin
              mountPath: /home/argocd/cmp-server/config/plugin.yaml
              subPath: plugin.yaml
            - { name: precast-askpass, mountPath: /var/run/askpass }
            - { name: ssh-known-hosts, mountPath: /app/config/ssh }
            # Never the repo server's own /tmp, which holds every repository.
            - { name: precast-tmp, mountPath: /tmp }
      volumes:
        - name: precast-plugin
          configMap: { name: precast-plugin }
        - name: precast-tmp
          emptyDir: {}
        - name: precast-askpass
          emptyDir: {}
