apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: precast
spec:
  discover:
    find:
      command: [precast, argocd, discover]
  generate:
    # Add --enable-helm to let kustomizations have helmCharts.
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
      # These stand for the fields of a source's `directory`.
      - name: recurse
        title: Read subdirectories
        tooltip: Must be "true" or "false" if a subdirectory has manifests.
        itemType: boolean
      - name: include
        title: Include
        tooltip: Read only the files that match this pattern, such as {*.yaml,apps/*}.
      - name: exclude
        title: Exclude
        tooltip: Leave out the files that match this pattern.
      # And these for those of its `helm`.
      - name: releaseName
        title: Release name
        tooltip: By default, the name of the Application.
      - name: valueFiles
        title: Values files
        tooltip: Paths from the chart, or with a leading slash, from the root of the repository.
        collectionType: array
      - name: ignoreMissingValueFiles
        title: Ignore missing values files
        itemType: boolean
      - name: values
        title: Values
        tooltip: YAML, which wins over the values files.
      - name: parameters
        title: Single values
        tooltip: Each is one --set of Helm's, such as image.tag.
        collectionType: map
      - name: stringParameters
        title: Single values that are strings
        tooltip: Each is one --set-string.
        collectionType: map
      - name: fileParameters
        title: Single values from files
        tooltip: Each is one --set-file, with a path as for the values files.
        collectionType: map
      - name: kubeVersion
        title: Kubernetes version
        tooltip: What the chart sees. By default, the destination's.
      - name: apiVersions
        title: API versions
        tooltip: What the chart sees. By default, the destination's.
        collectionType: array
      - name: skipCrds
        title: Skip CRDs
        itemType: boolean
      - name: skipTests
        title: Skip tests
        itemType: boolean
      - name: skipSchemaValidation
        title: Skip schema validation
        itemType: boolean
