# Nothing gets in or out but what is listed here. Give a namespace the label paraph/client=true to let it reach
# the buckets, the API and Flower. A webhook or a store elsewhere needs an egress rule of your own.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: stores-and-dns-only}
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  egress:
    - to: [{podSelector: {matchExpressions: [{key: role, operator: In, values: [postgres, redis, minio]}]}}]
    - to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kube-system}}}]
      ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: redis}
spec:
  podSelector: {matchLabels: {role: redis}}
  ingress:
    - from: [{podSelector: {}}, {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: keda}}}]
      ports: [{port: 6379}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: postgres}
spec:
  podSelector: {matchLabels: {role: postgres}}
  ingress:
    - from: [{podSelector: {}}]
      ports: [{port: 5432}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: minio}
spec:
  podSelector: {matchLabels: {role: minio}}
  policyTypes: [Ingress, Egress]
  ingress:
    - from: [{podSelector: {}}, {namespaceSelector: {matchLabels: {paraph/client: "true"}}}]
      ports: [{port: 9000}]
  egress:
    - to: [{podSelector: {matchLabels: {role: gateway}}}]
      ports: [{port: 8000}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: gateway-and-flower}
spec:
  podSelector: {matchExpressions: [{key: role, operator: In, values: [gateway, flower]}]}
  ingress:
    - from: [{podSelector: {matchLabels: {role: minio}}}, {namespaceSelector: {matchLabels: {paraph/client: "true"}}}]
      ports: [{port: 8000}, {port: 5555}]
