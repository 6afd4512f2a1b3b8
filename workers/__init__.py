"""Starting workers, in a fleet or inside the calling process."""
