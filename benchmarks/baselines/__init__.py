"""What a user could run instead, on stock transformers. Each replays the steps that Treeward took."""
