# For each of paraph's own roles.
apiVersion: apps/v1
kind: Deployment
metadata: {name: any}
spec:
  template:
    spec:
      containers:
        - name: main
          image: paraph
          envFrom: [{configMapRef: {name: settings}}]
          env:
            - name: PARAPH_S3_SECRET_KEY
              valueFrom: {secretKeyRef: {name: secrets, key: PARAPH_S3_SECRET_KEY}}
            - name: PARAPH_REDIS_PASSWORD
              valueFrom: {secretKeyRef: {name: secrets, key: PARAPH_REDIS_PASSWORD}}
            - name: PARAPH_REDIS_URL
              value: redis://:$(PARAPH_REDIS_PASSWORD)@redis:6379/0
            - name: PARAPH_DATABASE_PASSWORD
              valueFrom: {secretKeyRef: {name: secrets, key: PARAPH_DATABASE_PASSWORD}}
            - name: PARAPH_DATABASE_URL
              value: postgresql://paraph:$(PARAPH_DATABASE_PASSWORD)@postgres:5432/paraph
          volumeMounts: [{name: config, mountPath: /etc/paraph, readOnly: true}]
      volumes: [{name: config, configMap: {name: config}}]
