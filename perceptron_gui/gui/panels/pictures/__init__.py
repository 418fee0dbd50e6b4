"""In the boundary's place, for pictures: a pad, what the network reads, and its mistakes."""
