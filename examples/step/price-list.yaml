apiVersion: v1
kind: ConfigMap
metadata:
  name: price-list
  namespace: shop
data:
  # In cents, before tax.
  shipping.csv: |
    standard,490
    express,1290
