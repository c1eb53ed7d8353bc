"""Natural logic, its models, and the gRPC servers and client that carry them."""
