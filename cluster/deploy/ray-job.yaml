# Trains on a Ray cluster of its own, with the servers of reward-servers.yaml. See docs/kubernetes.md.
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: treeward}
spec:
  entrypoint: >-
    python -m treeward train scale=cluster data=entailmentbank run_dir=/storage/runs/entailmentbank
    cluster.autoscale=true cluster.learner_threads=4 cluster.actor_threads=4 client.ready_seconds=1800
    client.addresses.chunker=treeward-chunker
    client.addresses.alignment=treeward-alignment
    client.addresses.relation=treeward-relation
    client.addresses.monotonicity=treeward-monotonicity
  jobId: train
  backoffLimit: 3  # each retry gets a new cluster, and resumes the run
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    rayVersion: 2.61.0
    authOptions: {mode: token}  # KubeRay makes the token and hands it to every Ray container
    enableInTreeAutoscaling: true
    autoscalerOptions: {version: v2, idleTimeoutSeconds: 300}
    headGroupSpec:
      rayStartParams: {}
      template:
        metadata: &metadata
          labels: {app: treeward-ray}
        spec:
          <<: &pod
            securityContext: {runAsNonRoot: true, fsGroup: 1000, fsGroupChangePolicy: OnRootMismatch}
            volumes: [{name: storage, persistentVolumeClaim: {claimName: treeward}}]
          containers:
            - <<: &container
                name: ray
                image: &image treeward:0.1.0
                env:
                  - {name: RAY_JOB_STOP_WAIT_TIME_S, value: "600"}  # to finish an update and save it
                  - {name: TREEWARD_REWARD_TOKEN, valueFrom: {secretKeyRef: {name: treeward-rewards, key: token}}}
                volumeMounts: [{name: storage, mountPath: /storage}]
              resources:
                limits: {cpu: 8, memory: 32Gi}
    workerGroupSpecs:
      - groupName: learners
        resources: {learner: "1"}
        rayStartParams: {}
        minReplicas: 0
        maxReplicas: 4
        template: &worker
          metadata: *metadata
          spec:
            <<: *pod
            tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
            containers:
              - <<: *container
                resources:
                  limits: {cpu: 4, memory: 32Gi, nvidia.com/gpu: 1}
      - groupName: actors
        resources: {actor: "1"}
        rayStartParams: {}
        minReplicas: 0
        maxReplicas: 2
        template: *worker
  submitterPodTemplate:  # for the label, with which the network policy lets it reach the head
    metadata: *metadata
    spec:
      restartPolicy: Never
      containers:
        - name: submitter
          image: *image
          resources:
            limits: {cpu: 500m, memory: 1Gi}
