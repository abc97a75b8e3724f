apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: precast
spec:
  discover:
    find:
      command: [precast, argocd, discover]
  generate:
    command: [precast, argocd, generate]
  # For remote bases: the credentials of the Application's own repository, as kustomize gets in Argo CD.
  provideGitCreds: true
  parameters:
    static:
      - name: functions
        title: Functions
        tooltip: Run these in place of those in the settings (step, flink, synthesis, agent, snapshot).
        collectionType: array
      - name: defaultNamespace
        title: Default namespace
        tooltip: Assumed for objects that have none. By default, the one in the settings, else the destination.
      - name: set
        title: Settings
        tooltip: Any settings, by dotted key, as for "precast render --set". For example snapshot.pin.
        collectionType: map
      - name: strict
        title: Fail on warnings
        tooltip: Argo CD shows no warnings. With "true" they fail the render, and are shown.
        itemType: boolean
        string: "false"
