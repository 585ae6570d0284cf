apiVersion: apps/v1
kind: Deployment
metadata: {name: gateway}
spec:
  replicas: 2
  selector: {matchLabels: {role: gateway}}
  template:
    metadata: {labels: {role: gateway}}
    spec:
      containers:
        - name: main
          args: [gateway, --host=0.0.0.0, --port=8000]
          env:
            - name: PARAPH_API_TOKEN
              valueFrom: {secretKeyRef: {name: secrets, key: PARAPH_API_TOKEN}}
            - name: PARAPH_EVENT_TOKEN
              valueFrom: {secretKeyRef: {name: secrets, key: PARAPH_EVENT_TOKEN}}
            - name: PARAPH_METRICS_TOKEN
              valueFrom: {secretKeyRef: {name: secrets, key: PARAPH_METRICS_TOKEN}}
          livenessProbe: {httpGet: {path: /healthz, port: 8000}, initialDelaySeconds: 30}
          readinessProbe: {httpGet: {path: /readyz, port: 8000}, timeoutSeconds: 5}
          resources: {requests: {cpu: 200m, memory: 320Mi}, limits: {memory: 2Gi}}
---
apiVersion: v1
kind: Service
metadata: {name: gateway}
spec:
  selector: {role: gateway}
  ports: [{name: http, port: 8000}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: gateway}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {role: gateway}}
