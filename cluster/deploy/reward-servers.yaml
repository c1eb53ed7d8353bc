# A Deployment, a headless Service and an autoscaler for each role of the default reward.
# They form one List so that the other roles can repeat the chunker's parts. See docs/kubernetes.md.
apiVersion: v1
kind: List
items:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: treeward-chunker}
    spec:
      selector: {matchLabels: &chunker {app: treeward-rewards, role: chunker}}
      template:
        metadata: {labels: *chunker}
        spec:
          <<: &pod
            automountServiceAccountToken: false
            terminationGracePeriodSeconds: 35  # outlasts server.drain_seconds
            securityContext: {runAsNonRoot: true, fsGroup: 1000, fsGroupChangePolicy: OnRootMismatch}
            volumes: [{name: storage, persistentVolumeClaim: {claimName: treeward}}]
          tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
          containers:
            - <<: &container
                name: server
                image: treeward:0.1.0
                env:
                  - {name: TREEWARD_REWARD_TOKEN, valueFrom: {secretKeyRef: {name: treeward-rewards, key: token}}}
                volumeMounts: [{name: storage, mountPath: /storage}]
                # The port opens once the model has been downloaded and loaded.
                startupProbe: {grpc: {port: 50051}, timeoutSeconds: 5, periodSeconds: 10, failureThreshold: 180}
                readinessProbe: {grpc: {port: 50051}, timeoutSeconds: 5}
                livenessProbe: {grpc: {port: 50051}, timeoutSeconds: 5, failureThreshold: 6}
              command: [treeward, serve, chunker, scale=cluster, server.host=0.0.0.0, models.device=cuda]
              resources:
                requests: {cpu: 1}
                limits: {memory: 32Gi, nvidia.com/gpu: 1}
  - apiVersion: v1
    kind: Service
    metadata: {name: treeward-chunker}
    spec: {clusterIP: None, selector: *chunker, ports: &ports [{name: grpc, port: 50051}]}
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: treeward-chunker}
    spec:
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: treeward-chunker}
      maxReplicas: 4
      # The model runs on one thread, so the use of one core stands for the share of time that it is busy.
      metrics: &busy [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}]

  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: treeward-alignment}
    spec:
      selector: {matchLabels: &alignment {app: treeward-rewards, role: alignment}}
      template:
        metadata: {labels: *alignment}
        spec:
          <<: *pod
          containers:
            - <<: *container
              command: [treeward, serve, alignment, scale=cluster, server.host=0.0.0.0]
              resources: &small {requests: {cpu: 1}, limits: {memory: 4Gi}}
  - apiVersion: v1
    kind: Service
    metadata: {name: treeward-alignment}
    spec: {clusterIP: None, selector: *alignment, ports: *ports}
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: treeward-alignment}
    spec:
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: treeward-alignment}
      maxReplicas: 8
      metrics: *busy

  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: treeward-relation}
    spec:
      selector: {matchLabels: &relation {app: treeward-rewards, role: relation}}
      template:
        metadata: {labels: *relation}
        spec:
          <<: *pod
          containers:
            - <<: *container
              command: [treeward, serve, relation, scale=cluster, server.host=0.0.0.0]
              resources: *small
  - apiVersion: v1
    kind: Service
    metadata: {name: treeward-relation}
    spec: {clusterIP: None, selector: *relation, ports: *ports}
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: treeward-relation}
    spec:
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: treeward-relation}
      maxReplicas: 8
      metrics: *busy

  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: treeward-monotonicity}
    spec:
      selector: {matchLabels: &monotonicity {app: treeward-rewards, role: monotonicity}}
      template:
        metadata: {labels: *monotonicity}
        spec:
          <<: *pod
          containers:
            - <<: *container
              command: [treeward, serve, monotonicity, scale=cluster, server.host=0.0.0.0]
              resources: *small
  - apiVersion: v1
    kind: Service
    metadata: {name: treeward-monotonicity}
    spec: {clusterIP: None, selector: *monotonicity, ports: *ports}
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: treeward-monotonicity}
    spec:
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: treeward-monotonicity}
      maxReplicas: 8
      metrics: *busy
