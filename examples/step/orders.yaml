# The storefront posts each order to http://orders-intake.shop, and billing reads orders-priced.
# The Secrets dataflow-bearer-token and dataflow-kafka-default (the brokers) are not kept in Git.
apiVersion: dataflow.argoproj.io/v1alpha1
kind: Pipeline
metadata:
  name: orders
  namespace: shop
spec:
  steps:
    - name: intake
      # The storefront's monitoring places test orders, which nobody should be billed for.
      filter: not (string(msg) contains "synthetic")
      replicas: 2
      sources:
        - http: {}
      sinks:
        - kafka:
            topic: orders-received
    - name: price
      container:
        image: registry.example.com/shop/pricer:2.4.1
        in:
          http: {}
        volumeMounts:
          - name: price-list
            mountPath: /etc/pricer
            readOnly: true
      scale:
        minReplicas: 1
        maxReplicas: 6 # the topic has six partitions
        replicaRatio: 1000
      volumes:
        - name: price-list
          configMap:
            name: price-list
      sources:
        - kafka:
            topic: orders-received
      sinks:
        - kafka:
            topic: orders-priced
