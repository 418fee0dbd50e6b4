"""What each neuron computes, and whether it still learns."""
