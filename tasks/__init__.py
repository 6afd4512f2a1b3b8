"""One thin task for each stage, and the canvas that joins them."""
