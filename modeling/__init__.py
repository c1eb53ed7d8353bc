"""What all models share: hardware, batching, adapters and model folders."""
