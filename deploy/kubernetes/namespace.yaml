apiVersion: v1
kind: Namespace
metadata:
  name: paraph
  labels: {pod-security.kubernetes.io/enforce: restricted}
