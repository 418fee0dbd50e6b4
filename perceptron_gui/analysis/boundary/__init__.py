"""What a network predicts across the plane of the data."""
