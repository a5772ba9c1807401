"""What the experts have decided, and what that means for an index."""
