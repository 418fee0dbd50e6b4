"""One panel a module; a larger one is a package, with the panel itself in its `panel.py`."""
