apiVersion: apps/v1
kind: Deployment
metadata: {name: sweeper}
spec:
  selector: {matchLabels: {role: sweeper}}
  template:
    metadata: {labels: {role: sweeper}}
    spec:
      initContainers:
        - name: setup
          image: paraph
          args: [setup]
          envFrom: [{configMapRef: {name: settings}}]
          env:
            - name: PARAPH_S3_SECRET_KEY
              valueFrom: {secretKeyRef: {name: secrets, key: PARAPH_S3_SECRET_KEY}}
            - name: PARAPH_SCANNER_SECRET_KEY
              valueFrom: {secretKeyRef: {name: secrets, key: PARAPH_SCANNER_SECRET_KEY}}
            - name: PARAPH_DATABASE_PASSWORD
              valueFrom: {secretKeyRef: {name: secrets, key: PARAPH_DATABASE_PASSWORD}}
            - name: PARAPH_DATABASE_URL
              value: postgresql://paraph:$(PARAPH_DATABASE_PASSWORD)@postgres:5432/paraph
            - {name: PARAPH_SCANNER_ACCESS_KEY, value: scanner}
            - {name: PARAPH_REDIS_URL, value: "redis://redis:6379/0"}  # required, but never used here
          resources: {requests: {cpu: 100m, memory: 128Mi}, limits: {memory: 2Gi}}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      containers:
        - name: main
          args: [sweeper]
          env:
            - name: PARAPH_WEBHOOK_SECRET
              valueFrom: {secretKeyRef: {name: secrets, key: PARAPH_WEBHOOK_SECRET, optional: true}}
          resources: {requests: {cpu: 200m, memory: 128Mi}, limits: {memory: 1Gi}}
