"""One panel a module. Panels draw frames, hold no training state and never import each other."""
