# The storefront's database, and the cache in front of it.
apiVersion: eno.azure.io/v1
kind: Symphony
metadata:
  name: storefront
  namespace: shop
spec:
  synthesisEnv:
    - name: REGION
      value: westeurope
  variations:
    - synthesizer:
        name: postgres
      bindings:
        - key: sizing
          resource:
            name: db-sizing
            namespace: shop
    - synthesizer:
        name: redis
      dependsOn:
        - synthesizer: postgres # the cache warms itself from it
