"""Training and adapting the compact network."""
