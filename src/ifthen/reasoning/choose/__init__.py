"""`choose`: read a question, and weigh each of its choices."""
