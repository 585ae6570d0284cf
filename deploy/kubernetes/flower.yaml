apiVersion: apps/v1
kind: Deployment
metadata: {name: flower}
spec:
  selector: {matchLabels: {role: flower}}
  template:
    metadata: {labels: {role: flower}}
    spec:
      containers:
        - name: main
          args: [flower, --host=0.0.0.0, --port=5555]
          env:
            - name: PARAPH_FLOWER_PASSWORD
              valueFrom: {secretKeyRef: {name: secrets, key: PARAPH_FLOWER_PASSWORD}}
          livenessProbe: {httpGet: {path: /healthcheck, port: 5555}, initialDelaySeconds: 30}
          readinessProbe: {httpGet: {path: /healthcheck, port: 5555}}
          resources: {requests: {cpu: 200m, memory: 192Mi}, limits: {memory: 512Mi}}
---
apiVersion: v1
kind: Service
metadata: {name: flower}
spec:
  selector: {role: flower}
  ports: [{name: http, port: 5555}]
