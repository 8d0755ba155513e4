# A relay, for hosts that players run. It needs a secret:
#
#   kubectl create secret generic tickbase-relay --from-literal secret="$(openssl rand -hex 16)"
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tickbase-relay
spec:
  # A host and its guests must meet in one process, so there are never two.
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app: tickbase-relay
  template:
    metadata:
      labels:
        app: tickbase-relay
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9464"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      containers:
        - name: relay
          image: my-registry/tickbase:1
          command: [/usr/local/bin/relay]
          args:
            - --listen=:3478
            - --metrics=:9464
            - --json
          env:
            - name: TICKBASE_RELAY_SECRET
              valueFrom:
                secretKeyRef:
                  name: tickbase-relay
                  key: secret
          ports:
            - name: relay
              protocol: UDP
              containerPort: 3478
            - name: metrics
              containerPort: 9464
          livenessProbe:
            httpGet:
              path: /healthz
              port: metrics
          resources:
            requests:
              cpu: 250m
              memory: 64Mi
            limits:
              memory: 512Mi
          securityContext:
            runAsNonRoot: true
            runAsUser: 65532
            runAsGroup: 65532
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
            seccompProfile:
              type: RuntimeDefault
---
apiVersion: v1
kind: Service
metadata:
  name: tickbase-relay
spec:
  type: LoadBalancer
  # Peers learn their public addresses from the relay, so it must see those. Otherwise all would stay relayed.
  externalTrafficPolicy: Local
  selector:
    app: tickbase-relay
  ports:
    - name: relay
      protocol: UDP
      port: 3478
      targetPort: relay
