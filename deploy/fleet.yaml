# Hosts that wait to be allocated, and the autoscaler that sets their number.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: tickbase
spec:
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          protocol: UDP
          containerPort: 7777
      health:
        initialDelaySeconds: 30 # pings begin once the world is loaded
        periodSeconds: 5
        failureThreshold: 3
      counters:
        players:
          count: 0
          capacity: 8 # as --max-players
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "9464"
        spec:
          containers:
            - name: host
              image: my-registry/tickbase:1
              args:
                - --agones
                - --game=sumo
                - --listen=:7777
                - --max-players=8
                - --control=host # or any player could pause, or ask for 64x
                - --max-world-mb=64
                - --metrics=:9464
                - --json
              ports:
                - name: metrics # not among the ports above, so only the cluster reaches it
                  containerPort: 9464
              resources:
                requests:
                  cpu: 150m # enough for this game with 8 players; measure your own with "check load"
                  memory: 64Mi
                limits:
                  memory: 512Mi # a host can take five times its world. A limit on CPU would hold up ticks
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
              volumeMounts:
                - name: data # for desync dumps and recordings
                  mountPath: /data
                - name: tmp
                  mountPath: /tmp
          volumes:
            - name: data
              emptyDir: {}
            - name: tmp
              emptyDir: {}
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: tickbase
spec:
  fleetName: tickbase
  policy:
    type: Buffer
    buffer:
      bufferSize: 4 # hosts that are ready
      minReplicas: 4
      maxReplicas: 100
