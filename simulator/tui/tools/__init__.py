"""What the keys do. Each function takes the stepper, and `actions` gives it its key."""
