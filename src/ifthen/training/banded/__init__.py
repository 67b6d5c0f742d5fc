"""Training the networks of release 0.1, whose folders still adapt and whose runs still resume."""
