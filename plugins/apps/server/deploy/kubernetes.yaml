# Stateless Stillroom on your PostgreSQL. Push the image, name it below, and then:
#   kubectl create secret generic stillroom --from-file=keys.toml --from-literal=database-url=postgresql://...
#   kubectl apply -f kubernetes.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: stillroom
data:
  stillroom.toml: |
    [store]
    use = "postgres"
    url = "${DATABASE_URL}"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: stillroom
spec:
  selector:
    matchLabels: { app: stillroom }
  template:
    metadata:
      labels: { app: stillroom }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: stillroom
          # A placeholder that no registry resolves.
          image: registry.example.com/stillroom:0.1.0
          # Add an --allow-host for each name by which clients reach it.
          args: [serve, --host=0.0.0.0, --port=8080, --threads=4, --allow-host=stillroom]
          ports:
            - { name: http, containerPort: 8080 }
          env:
            - { name: STILLROOM_CONFIG, value: /etc/stillroom/stillroom.toml }
            - { name: STILLROOM_KEYS, value: /etc/stillroom-keys/keys.toml }
            - name: DATABASE_URL
              valueFrom:
                secretKeyRef: { name: stillroom, key: database-url }
          resources:
            requests: { cpu: 500m, memory: 384Mi }
            limits: { memory: 1Gi }
          readinessProbe:
            httpGet: { path: /health, port: http }
            timeoutSeconds: 5
          # A store that is down is no reason to restart.
          livenessProbe:
            tcpSocket: { port: http }
            initialDelaySeconds: 15
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: config, mountPath: /etc/stillroom, readOnly: true }
            - { name: keys, mountPath: /etc/stillroom-keys, readOnly: true }
            - { name: scratch, mountPath: /tmp }
      volumes:
        - name: config
          configMap: { name: stillroom }
        - name: keys
          secret:
            secretName: stillroom
            defaultMode: 288 # 0440
            items: [{ key: keys.toml, path: keys.toml }]
        - name: scratch
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: stillroom
spec:
  selector: { app: stillroom }
  ports:
    - { name: http, port: 8080, targetPort: http }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: stillroom
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: stillroom }
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 70 }
