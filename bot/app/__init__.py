"""The engine: it routes and runs the features' commands, and announces what they did."""
