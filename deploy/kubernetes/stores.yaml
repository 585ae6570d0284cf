# One node of each store. In production, point the settings at replicated ones and drop this file.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: redis}
spec:
  serviceName: redis
  selector: {matchLabels: {role: redis}}
  template:
    metadata: {labels: {role: redis}}
    spec:
      containers:
        - name: main
          image: redis
          command: [redis-server]
          args:
            - --port
            - "6379"
            - --requirepass
            - $(PARAPH_REDIS_PASSWORD)
            - --dir
            - /tmp
            - --appendonly
            - "no"  # signatures pass through Redis, and it holds no fact
            - --save
            - ""
            - --maxmemory-policy
            - noeviction
          env:
            - name: PARAPH_REDIS_PASSWORD
              valueFrom: {secretKeyRef: {name: secrets, key: PARAPH_REDIS_PASSWORD}}
          livenessProbe: {tcpSocket: {port: 6379}}
          readinessProbe: {tcpSocket: {port: 6379}}
          resources: {requests: {cpu: 250m, memory: 1Gi}, limits: {memory: 4Gi}}
---
apiVersion: v1
kind: Service
metadata: {name: redis}
spec:
  selector: {role: redis}
  ports: [{name: redis, port: 6379}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: postgres}
spec:
  serviceName: postgres
  selector: {matchLabels: {role: postgres}}
  template:
    metadata: {labels: {role: postgres}}
    spec:
      containers:
        - name: main
          image: postgres
          args: [-p, "5432"]
          env:
            - {name: PGDATA, value: /data/postgres}
            - {name: POSTGRES_USER, value: paraph}
            - name: POSTGRES_PASSWORD
              valueFrom: {secretKeyRef: {name: secrets, key: PARAPH_DATABASE_PASSWORD}}
          livenessProbe: {tcpSocket: {port: 5432}, initialDelaySeconds: 60}
          readinessProbe: {tcpSocket: {port: 5432}}
          resources: {requests: {cpu: 500m, memory: 1Gi}, limits: {memory: 4Gi}}
          volumeMounts: [{name: data, mountPath: /data}, {name: sockets, mountPath: /var/run/postgresql}]
      volumes: [{name: sockets, emptyDir: {}}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 100Gi}}}
---
apiVersion: v1
kind: Service
metadata: {name: postgres}
spec:
  selector: {role: postgres}
  ports: [{name: postgres, port: 5432}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: minio}
spec:
  serviceName: minio
  selector: {matchLabels: {role: minio}}
  template:
    metadata: {labels: {role: minio}}
    spec:
      containers:
        - name: main
          image: minio
          args: [server, --quiet, "--address=:9000", /data/objects]
          env:
            - {name: HOME, value: /tmp}
            - {name: MINIO_ROOT_USER, value: operator}
            - name: MINIO_ROOT_PASSWORD
              valueFrom: {secretKeyRef: {name: secrets, key: PARAPH_S3_SECRET_KEY}}
            - {name: MINIO_UPDATE, value: "off"}
            - {name: MINIO_BROWSER, value: "off"}
            - {name: MINIO_NOTIFY_WEBHOOK_ENABLE_PARAPH, value: "on"}
            - {name: MINIO_NOTIFY_WEBHOOK_ENDPOINT_PARAPH, value: "http://gateway:8000/events"}
            - name: MINIO_NOTIFY_WEBHOOK_AUTH_TOKEN_PARAPH
              valueFrom: {secretKeyRef: {name: secrets, key: PARAPH_EVENT_TOKEN}}
          livenessProbe: {httpGet: {path: /minio/health/live, port: 9000}, initialDelaySeconds: 30}
          readinessProbe: {httpGet: {path: /minio/health/ready, port: 9000}}
          resources: {requests: {cpu: 500m, memory: 1Gi}, limits: {memory: 4Gi}}
          volumeMounts: [{name: data, mountPath: /data}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 200Gi}}}
---
apiVersion: v1
kind: Service
metadata: {name: minio}
spec:
  selector: {role: minio}
  ports: [{name: s3, port: 9000}]
