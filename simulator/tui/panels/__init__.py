"""One file a panel. Each is a function from a scene and a size to a picture."""
