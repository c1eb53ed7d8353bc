"""Role models behind gRPC: the contract, the batching server and the balancing client."""
