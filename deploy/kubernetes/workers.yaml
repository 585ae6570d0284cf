# KEDA sets the replicas. On SIGTERM a worker finishes its step, which may take PARAPH_STEP_LIMIT_SECONDS.
# The memory limit allows for one page of PARAPH_MAX_PIXELS in colour.
apiVersion: apps/v1
kind: Deployment
metadata: {name: verify}
spec:
  selector: {matchLabels: {role: verify}}
  template:
    metadata: {labels: {role: verify}}
    spec:
      terminationGracePeriodSeconds: 130
      containers:
        - name: main
          args: [worker, --queue=verify]
          resources: {requests: {cpu: "1", memory: 320Mi}, limits: {memory: 2Gi}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: verify}
spec:
  maxUnavailable: 25%
  selector: {matchLabels: {role: verify}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: enroll}
spec:
  selector: {matchLabels: {role: enroll}}
  template:
    metadata: {labels: {role: enroll}}
    spec:
      terminationGracePeriodSeconds: 130
      containers:
        - name: main
          args: [worker, --queue=enroll]
          resources: {requests: {cpu: 500m, memory: 320Mi}, limits: {memory: 2Gi}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: enroll}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {role: enroll}}
