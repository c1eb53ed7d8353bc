# The learners' rendezvous and NCCL ports have no authentication, so Ray's pods accept only each other.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: treeward-ray}
spec:
  podSelector: {matchLabels: {app: treeward-ray}}
  policyTypes: [Ingress]
  ingress:
    - from: [{podSelector: {matchLabels: {app: treeward-ray}}}]
    - from:  # KubeRay's operator, in any namespace, asks the dashboard for the job's status
        - namespaceSelector: {}
          podSelector: {matchLabels: {app.kubernetes.io/component: kuberay-operator}}
      ports: [{port: 8265}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: treeward-rewards}
spec:
  podSelector: {matchLabels: {app: treeward-rewards}}
  policyTypes: [Ingress]
  ingress:
    - from: [{podSelector: {matchLabels: {app: treeward-ray}}}]
      ports: [{port: 50051}]
