"""Starting workers: embedded in a program, or as the processes of a fleet."""
