# Takes a host for one session. Use "kubectl create", once for each.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    - matchLabels:
        agones.dev/fleet: tickbase
      gameServerState: Ready
