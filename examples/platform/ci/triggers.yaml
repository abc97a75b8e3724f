apiVersion: argoproj.io/v1alpha1
kind: CronWorkflow
metadata:
  name: hourly
  namespace: ci
spec:
  schedules: ["0 * * * *"]
  workflowSpec:
    workflowTemplateRef:
      name: smoke-test
