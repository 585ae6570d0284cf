# For the roles that listen on no port.
apiVersion: apps/v1
kind: Deployment
metadata: {name: any}
spec:
  template:
    spec:
      containers:
        - name: main
          startupProbe:
            exec: {command: [paraph, probe]}
            periodSeconds: 3
            timeoutSeconds: 10
            failureThreshold: 60
          livenessProbe:
            exec: {command: [paraph, probe]}
            periodSeconds: 30
            timeoutSeconds: 10
          readinessProbe:
            exec: {command: [paraph, probe, --ready]}
            periodSeconds: 60
            timeoutSeconds: 30
