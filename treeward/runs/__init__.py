"""What a run keeps on disk, and what identifies it."""
