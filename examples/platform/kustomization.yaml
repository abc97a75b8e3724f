apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- 00-namespaces.yaml
- ci/smoke-test.yaml
- ci/triggers.yaml
- data/orders-db.yaml
- shop/agent.yaml
- shop/checkout.yaml
- streams/large-orders.yaml
- streams/revenue.yaml
transformers:
- precast.yaml
